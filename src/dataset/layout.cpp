#include "dataset/layout.hpp"

#include <algorithm>

namespace tokenloom {
namespace {

/// Returns the end of what it wrote.
template <typename T>
T* write_content(Content content, const Example& example, T* out) {
  const auto copy = [out](const Buffer<std::uint32_t>& values) {
    return std::transform(values.begin(), values.end(), out,
                          [](std::uint32_t value) { return static_cast<T>(value); });
  };
  switch (content) {
    case Content::ids:
      return copy(example.ids);
    case Content::segment_numbers: {
      T* end = out;
      for (std::size_t segment = 0; segment < example.segment_ends.size(); ++segment) {
        end = std::fill_n(end, out + example.segment_ends[segment] - end, static_cast<T>(segment));
      }
      return end;
    }
    case Content::masked_positions:
      return copy(example.masked_positions);
    case Content::masked_ids:
      return copy(example.masked_ids);
    case Content::masked_weights:
      return std::fill_n(out, example.masked_ids.size(), T{1});
    case Content::label:
      return std::fill_n(out, 1, static_cast<T>(example.label));
    case Content::length:
      return std::fill_n(out, 1, static_cast<T>(example.ids.size()));
  }
  return out;
}

}  // namespace

std::size_t Field::row_bytes() const {
  return with_type(type, [&](auto zero) { return sizeof zero * width; });
}

std::string_view name_of(DataType type) { return type == DataType::float32 ? "float32" : "int32"; }

std::uint64_t row_bytes(const Layout& layout) {
  std::uint64_t total = 0;
  for (const Field& field : layout) total += field.row_bytes();
  return total;
}

void fill_field(const Field& field, const Example& example, char* row) {
  with_type(field.type, [&]<typename T>(T /*zero*/) {
    T* values = reinterpret_cast<T*>(row);
    std::fill(write_content(field.content, example, values), values + field.width,
              static_cast<T>(field.padding));
  });
}

}  // namespace tokenloom
