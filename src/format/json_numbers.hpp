#pragma once

#include <charconv>
#include <span>
#include <type_traits>

#include "base/buffer.hpp"
#include "base/json.hpp"

namespace tokenloom {

/// Appends numbers with commas between them.
template <typename T>
void append_json_numbers(std::span<const T> values, Bytes& out) {
  if (values.empty()) return;
  if constexpr (std::is_integral_v<T>) {
    constexpr std::size_t longest = sizeof(T) * 3 + 1;
    for (const T value : values) {
      char* start = out.room(longest);
      char* end = std::to_chars(start, start + longest, value).ptr;
      *end = ',';
      out.set_end(end + 1);
    }
  } else {
    // Weights come in long runs of one value.
    std::string text;
    for (std::size_t index = 0; index < values.size(); ++index) {
      if (index == 0 || values[index] != values[index - 1]) text = format_number(values[index]) + ',';
      out.append(text);
    }
  }
  out.resize(out.size() - 1);
}

}  // namespace tokenloom
