#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace tokenloom {

/// False unless `text` is padded base64.
inline bool append_from_base64(Bytes& bytes, std::string_view text) {
  static constexpr auto values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::int16_t, 256> table{};
    table.fill(-1);
    for (std::int16_t value = 0; value < 64; ++value) table[static_cast<std::uint8_t>(digits[value])] = value;
    return table;
  }();
  if (text.size() % 4 != 0) return false;
  if (text.empty()) return true;
  // The bytes that padding would give are left out. Only the end of the loop is hard to predict.
  const int last_pads = text.back() == '=';
  const int padding = last_pads + (last_pads & (text[text.size() - 2] == '='));
  char* out = bytes.room(text.size() / 4 * 3);
  int bad_digits = 0;
  for (std::size_t at = 0; at < text.size(); at += 4, out += 3) {
    std::uint32_t bits = 0;
    for (std::size_t digit = 0; digit < 4; ++digit) {
      const int value = values[static_cast<std::uint8_t>(text[at + digit])];
      bad_digits += value < 0;
      bits = bits << 6 | static_cast<std::uint32_t>(value & 63);
    }
    for (int byte = 0; byte < 3; ++byte) out[byte] = static_cast<char>(bits >> (16 - (8 * byte)));
  }
  bytes.set_end(out - padding);
  return bad_digits == padding;
}

}  // namespace tokenloom
