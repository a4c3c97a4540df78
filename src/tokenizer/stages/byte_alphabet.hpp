#pragma once

// Byte-level vocabularies spell each byte as a visible character: itself if it is one in Latin-1, else the
// next free code point from U+0100. So a space is "Ġ".

#include <algorithm>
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
  static constexpr auto encoded = [] {
    std::array<std::array<char, 2>, 256> table{};
    for (std::size_t byte = 0; byte < 256; ++byte) unicode::encode(byte_spellings[byte], table[byte].data());
    return table;
  }();
  char* end = out.room(bytes.size() * 2);
  for (const char byte : bytes) {
    const std::array<char, 2> spelling = encoded[static_cast<std::uint8_t>(byte)];
    std::memcpy(end, spelling.data(), spelling.size());
    end += 1 + (spelling[1] != 0);
  }
  out.set_end(end);
}

/// The byte that a character spells, or -1.
inline int spelled_byte(char32_t code_point) {
  static constexpr auto bytes = [] {
    std::array<std::int16_t, 0x145> table{};
    table.fill(-1);
    for (std::int16_t byte = 0; byte < 256; ++byte) table[byte_spellings[byte]] = byte;
    return table;
  }();
  return bytes[std::min<std::size_t>(code_point, bytes.size() - 1)];
}

/// `spelled_byte` of the character that is `lead` alone, or with `tail`. There is no branch.
inline int spelled_byte(std::uint8_t lead, std::uint8_t tail) {
  const char32_t wide = (lead & 0x3FU) << 6 | (tail & 0x3FU);
  return spelled_byte(lead ^ ((lead ^ wide) & -(lead >> 7)));
}

/// For a token of a Vocabulary that is not empty.
inline int first_spelled_byte(std::string_view token) {
  return spelled_byte(token[0], *(&token.front() + 1));
}
inline int last_spelled_byte(std::string_view token) {
  const char* const last = &token.back();

  const auto lead = static_cast<std::uint8_t>(last[-int{unicode::is_continuation(*last)}]);
  return unicode::is_continuation(static_cast<char>(lead)) ? -1 : spelled_byte(lead, *last);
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
