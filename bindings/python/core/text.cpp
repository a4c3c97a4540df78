#include "core/text.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom::python {
namespace {

constexpr std::size_t no_surrogate = SIZE_MAX;

/// Returns the place of the first surrogate. One curly quote makes a whole string wide, so runs of ASCII are
/// narrowed a block at a time, in loops that the compiler turns into vector code.
template <typename Unit>
std::size_t transcode(const Unit* units, std::size_t length, Bytes& bytes) {
  constexpr std::size_t block = 16;
  constexpr std::size_t stretch = 4096;
  for (std::size_t at = 0; at < length;) {
    const std::size_t end = std::min(length, at + stretch);
    char* out = bytes.room(stretch * unicode::max_utf8_size);
    while (at < end) {
      if (at + block <= end) {
        std::array<char, block> narrow;
        std::array<std::uint64_t, block * sizeof(Unit) / 8> words;
        std::memcpy(words.data(), units + at, sizeof words);
        for (std::size_t lane = 0; lane < block; ++lane) narrow[lane] = static_cast<char>(units[at + lane]);
        std::uint64_t bits = 0;
        for (const std::uint64_t word : words) bits |= word;
        constexpr std::uint64_t ascii = UINT64_MAX / std::numeric_limits<Unit>::max() * 0x7F;
        if ((bits & ~ascii) == 0) {
          out = std::ranges::copy(narrow, out).out;
          at += block;
          continue;
        }
      }
      for (const std::size_t stop = std::min(end, at + block); at < stop; ++at) {
        const char32_t code_point = units[at];
        if (code_point >> 11 == 0xD800 >> 11) return at;
        out = unicode::encode(code_point, out);
      }
    }
    bytes.set_end(out);
  }
  return no_surrogate;
}

}  // namespace

Text::Text(nb::handle string) {
  PyObject* object = string.ptr();
  if (!PyUnicode_Check(object))
    throw nb::type_error(concat("a text must be a str, not ", Py_TYPE(object)->tp_name).c_str());
#if PY_VERSION_HEX < 0x030C0000
  if (PyUnicode_READY(object) != 0) throw nb::python_error();
#endif
  data_ = PyUnicode_DATA(object);
  length_ = static_cast<std::size_t>(PyUnicode_GET_LENGTH(object));
  unit_bytes_ = PyUnicode_IS_ASCII(object) ? 0 : PyUnicode_KIND(object);
}

void Text::append_utf8(Bytes& out, std::optional<std::size_t> number) const {
  const auto name = [&] { return number ? concat("text ", *number) : "the text"; };
  const auto check_size = [&](std::size_t byte_count) {
    if (byte_count > max_document_bytes)
      throw Error(ErrorCode::limit, concat(name(), " passes the limit of 1 GiB; cut it into documents"));
  };
  check_size(length_);
  if (unit_bytes_ == 0) return out.append({static_cast<const char*>(data_), length_});
  const std::size_t start = out.size();
  const std::size_t surrogate = unit_bytes_ == 1 ? transcode(static_cast<const Py_UCS1*>(data_), length_, out)
                                : unit_bytes_ == 2
                                    ? transcode(static_cast<const Py_UCS2*>(data_), length_, out)
                                    : transcode(static_cast<const Py_UCS4*>(data_), length_, out);
  if (surrogate != no_surrogate) {
    throw Error(ErrorCode::bad_input,
                concat(name(), " has half of a surrogate pair at index ", surrogate,
                       ", which is no character; text.encode(errors='replace').decode() replaces it"));
  }
  check_size(out.size() - start);
}

}  // namespace tokenloom::python
