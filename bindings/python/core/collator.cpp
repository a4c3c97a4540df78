#include "dataset/collator.hpp"

#include "base/error.hpp"
#include "core/tokenizer.hpp"

namespace tokenloom::python {
namespace {

/// Stacks rows as int64, padded on the right to the longest, rounded up. Also gives their lengths.
nb::tuple pad_rows(nb::handle rows, std::int64_t padding, std::size_t multiple) {
  const nb::tuple given(rows);
  const Array lengths(DataType::int64, given.size());
  std::size_t width = 0;
  for (std::size_t row = 0; row < given.size(); ++row) {
    const std::size_t length = nb::len(nb::object(given[row]));
    lengths.as<std::uint64_t>()[row] = length;
    width = std::max(width, length);
  }
  width = (width + multiple - 1) / multiple * multiple;
  const Array padded(DataType::int64, given.size(), width);
  for (std::size_t row = 0; row < given.size(); ++row) {
    const std::span out(padded.as<std::int64_t>() + row * width, width);
    const std::size_t length = lengths.as<std::uint64_t>()[row];
    read_integers(given[row], out.first(length), true);
    std::ranges::fill(out.subspan(length), padding);
  }
  return nb::make_tuple(padded.object, lengths.object);
}

class CollatorHandle {
 public:
  CollatorHandle(const TokenizerHandle& handle, nb::handle arguments) : tokenizer_(handle.tokenizer) {
    options_.table().set(arguments_from(arguments));
    collators_.give_back(std::make_unique<Collator>(tokenizer_, options_));
  }

  /// Takes arrays from `pad_rows`, or None for `special`. It masks `ids` in place, and gives the labels.
  nb::object mask(nb::handle ids, nb::handle attention, nb::handle special, std::uint64_t round) {
    const Rows id_rows(ids);
    const Rows attention_rows(attention);
    const Rows special_rows(special);
    for (const Rows* rows : {&attention_rows, &special_rows}) {
      if (rows->values != nullptr && (rows->count != id_rows.count || rows->width != id_rows.width))
        throw Error(ErrorCode::bad_input,
                    "attention_mask and special_tokens_mask must be as long as input_ids");
    }
    const Array labels(DataType::int64, id_rows.count, id_rows.width);
    std::unique_ptr<Collator> collator = collators_.take();
    {
      const nb::gil_scoped_release release;
      if (!collator) collator = std::make_unique<Collator>(tokenizer_, options_);
      for (std::size_t row = 0; row < id_rows.count; ++row) {
        const std::span row_labels(labels.as<std::int64_t>() + row * id_rows.width, id_rows.width);
        collator->mask({id_rows[row], row_labels, attention_rows[row], special_rows[row]}, round);
      }
    }
    collators_.give_back(std::move(collator));
    return labels.object;
  }

 private:
  std::shared_ptr<const Tokenizer> tokenizer_;
  CollatorOptions options_;
  Pool<Collator> collators_;
};

}  // namespace

void bind_collator(nb::module_& module) {
  nb::class_<CollatorHandle>(module, "Collator")
      .def(nb::init<const TokenizerHandle&, nb::handle>())
      .def("mask", &CollatorHandle::mask, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("pad_rows", pad_rows);
}

}  // namespace tokenloom::python
