#pragma once

// Byte-level vocabularies spell each byte as a visible character: itself if it is one in Latin-1, else the
// next free code point from U+0100. So a space is "Ġ".

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

inline constexpr std::array<char32_t, 256> byte_spellings = [] {
  std::array<char32_t, 256> spellings{};
  char32_t next_free = 0x100;
  for (char32_t byte = 0; byte < 256; ++byte) {
    const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    spellings[byte] = visible ? byte : next_free++;
  }
  return spellings;
}();

inline void append_spelling(Bytes& out, std::string_view bytes) {
  char* end = out.room(bytes.size() * 2);
  for (const char byte : bytes) end = unicode::encode(byte_spellings[static_cast<std::uint8_t>(byte)], end);
  out.set_end(end);
}

/// The byte that a character spells, or -1.
inline int spelled_byte(char32_t code_point) {
  static constexpr auto bytes = [] {
    std::array<std::int16_t, 0x144> table{};
    table.fill(-1);
    for (std::int16_t byte = 0; byte < 256; ++byte) table[byte_spellings[byte]] = byte;
    return table;
  }();
  return code_point < bytes.size() ? bytes[code_point] : -1;
}

/// Appends the bytes that `token` spells. As in Hugging Face, a token with other characters stands for
/// itself.
inline void append_spelled_bytes(std::string& out, std::string_view token) {
  const std::size_t start = out.size();
  for (std::size_t offset = 0; offset < token.size();) {
    const unicode::Decoded character = unicode::decode(token.data() + offset);
    const int byte = spelled_byte(character.code_point);
    if (byte < 0) {
      out.resize(start);
      out += token;
      return;
    }
    out += static_cast<char>(byte);
    offset += character.size;
  }
}

}  // namespace tokenloom
