#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dataset/example.hpp"

namespace tokenloom {

enum class DataType : std::uint8_t { int32, float32 };

/// Which part of an example a field holds.
enum class Content : std::uint8_t {
  ids,
  segment_numbers,
  masked_positions,
  masked_ids,
  masked_weights,
  label,
  length
};

struct Field {
  std::string name;
  Content content = Content::ids;
  DataType type = DataType::int32;
  std::uint32_t width = 1;  ///< Values in each row.
  bool scalar = false;      ///< Whether a row is a lone value and not an array.
  std::int32_t padding = 0;

  std::size_t row_bytes() const;
};

/// The names and types of an example's fields. Objectives choose one, and formats store any.
using Layout = std::vector<Field>;

/// As NumPy names it.
std::string_view name_of(DataType type);
std::uint64_t row_bytes(const Layout& layout);

/// Writes the field's padded row of `example` to `row`, which must be aligned for its type.
void fill_field(const Field& field, const Example& example, char* row);

/// Calls `visit` with a zero of the C++ type that `type` stands for.
template <typename Visit>
auto with_type(DataType type, const Visit& visit) {
  if (type == DataType::float32) return visit(float{});
  return visit(std::int32_t{});
}

}  // namespace tokenloom
