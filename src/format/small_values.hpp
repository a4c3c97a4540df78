#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

/// Short cuts for formats in which a small integer is one byte. Masks, segment numbers and padding are most
/// of a row, and these loops take them a vector at a time.
namespace tokenloom {

template <typename T>
bool all_fit_seven_bits(std::span<const T> values) {
  T all_bits = 0;
  for (const T value : values) all_bits |= value;
  return all_bits >= 0 && all_bits < 0x80;
}

template <typename T>
char* write_as_bytes(std::span<const T> values, char* out) {
  return std::transform(values.begin(), values.end(), out, [](T value) { return static_cast<char>(value); });
}

template <typename T>
std::size_t size_less_zero_padding(std::span<const T> values) {
  std::size_t size = values.size();
  while (size >= 4 && (values[size - 1] | values[size - 2] | values[size - 3] | values[size - 4]) == 0)
    size -= 4;
  return size;
}

}  // namespace tokenloom
