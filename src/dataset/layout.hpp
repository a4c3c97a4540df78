#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dataset/example.hpp"

namespace tokenloom {

enum class DataType : std::uint8_t { int32, float32, int64 };
/// As NumPy names them.
inline constexpr auto data_type_names = std::to_array<std::string_view>({"int32", "float32", "int64"});

/// Which part of an example a field holds.
enum class Content : std::uint8_t {
  // A value for each token.
  ids,
  ones,
  segment_types,
  positions,
  segment_positions,  ///< From 0 again in each segment.
  frame_flags,
  masked_flags,
  masked_labels,  ///< The original id where a token was chosen; elsewhere the padding.
  labels,         ///< The id where its segment has a weight; elsewhere the padding.
  next_labels,    ///< Likewise, of the id that follows.
  weights,
  // A value for each chosen token.
  masked_positions,
  masked_ids,
  masked_weights,
  // One value.
  label,
  length,
  number,
};
inline constexpr auto content_names = std::to_array<std::string_view>(
    {"ids", "ones", "segment_types", "positions", "segment_positions", "frame_flags", "masked_flags",
     "masked_labels", "labels", "next_labels", "weights", "masked_positions", "masked_ids", "masked_weights",
     "label", "length", "number"});

enum class Shape : std::uint8_t {
  padded,  ///< An array of `width` values.
  padded_on_the_left,
  ragged,  ///< An array of up to `width` values.
  scalar,
};

struct Field {
  std::string name;
  Content content = Content::ids;
  DataType type = DataType::int32;
  std::uint32_t width = 1;
  Shape shape = Shape::padded;
  std::int32_t padding = 0;

  bool is_scalar() const { return shape == Shape::scalar; }
  bool is_ragged() const { return shape == Shape::ragged; }
  std::size_t value_bytes() const { return type == DataType::int64 ? 8 : 4; }
  /// For a ragged field, the most.
  std::size_t row_bytes() const { return value_bytes() * width; }
};

/// The names and types of an example's fields. Objectives choose one, and formats store any.
using Layout = std::vector<Field>;

/// Makes a layout whose integers have one type and whose arrays have one shape.
class LayoutBuilder {
 public:
  LayoutBuilder(DataType integers, std::uint32_t length, std::uint32_t predictions = 0,
                Shape shape = Shape::padded)
      : integers_(integers), length_(length), predictions_(predictions), shape_(shape) {}

  /// The content decides the field's width, and whether it holds floats.
  LayoutBuilder& add(std::string name, Content content, std::int64_t padding = 0);
  const Layout& layout() const { return layout_; }

 private:
  DataType integers_;
  std::uint32_t length_;
  std::uint32_t predictions_;
  Shape shape_;
  Layout layout_;
};

/// What PyTorch's losses pass over.
inline constexpr std::int32_t ignored_label = -100;

inline std::string_view name_of(DataType type) { return data_type_names.at(static_cast<std::size_t>(type)); }
inline std::string_view name_of(Content content) {
  return content_names.at(static_cast<std::size_t>(content));
}
std::uint64_t row_bytes(const Layout& layout);

/// Writes the field's row of `example` and returns how many values that is. `row` must be aligned for its
/// type, with room for `row_bytes`.
std::uint32_t fill_field(const Field& field, const Example& example, char* row);

/// One field of some examples.
struct Column {
  Bytes values;                    ///< The rows, end to end.
  Buffer<std::uint32_t> row_ends;  ///< In values. Empty unless the field is ragged.

  void clear() {
    values.clear();
    row_ends.clear();
  }
  void append(const Field& field, const Example& example);

  /// `T` must be the field's type.
  template <typename T>
  std::span<const T> row(const Field& field, std::size_t index) const {
    const T* first = reinterpret_cast<const T*>(values.data());
    if (!field.is_ragged()) return {first + index * field.width, field.width};
    return {first + (index == 0 ? 0 : row_ends[index - 1]), first + row_ends[index]};
  }
};

/// Examples, with a column for each field of a layout.
using Columns = std::vector<Column>;

/// Calls `visit` with a zero of the C++ type that `type` stands for.
template <typename Visit>
auto with_type(DataType type, const Visit& visit) {
  if (type == DataType::float32) return visit(float{});
  if (type == DataType::int64) return visit(std::int64_t{});
  return visit(std::int32_t{});
}

/// Calls `visit` with a row of a column, as a span of its own type.
template <typename Visit>
void with_row(const Field& field, const Column& column, std::size_t index, const Visit& visit) {
  with_type(field.type, [&]<typename T>(T /*zero*/) { visit(column.row<T>(field, index)); });
}

}  // namespace tokenloom
