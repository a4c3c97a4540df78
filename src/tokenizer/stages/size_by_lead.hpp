#pragma once

#include <cstdint>
#include <string_view>

namespace tokenloom {

/// The size of the UTF-8 character whose first byte is the lowest of `bytes`, without a branch. The constant
/// has two bits for each high nibble.
constexpr unsigned size_by_lead(std::uint32_t bytes) { return (0xE5000000U >> (bytes >> 3 & 0x1E) & 3) + 1; }

/// `text` is valid UTF-8.
inline bool is_one_character(std::string_view text) {
  return !text.empty() && size_by_lead(static_cast<std::uint8_t>(text[0])) == text.size();
}

}  // namespace tokenloom
