#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tokenloom::unicode {

inline constexpr char32_t code_point_limit = 0x110000;
inline constexpr unsigned max_utf8_size = 4;

struct Decoded {
  char32_t code_point;
  unsigned size;  ///< In bytes.
};

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The character that starts at `text`, which must be valid UTF-8. Reads no other bytes.
constexpr Decoded decode(const char* text) {
  const char32_t lead = static_cast<unsigned char>(text[0]);
  const auto tail = [text](int index) -> char32_t { return static_cast<unsigned char>(text[index]) & 0x3F; };
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xE0) return {(lead & 0x1F) << 6 | tail(1), 2};
  if (lead < 0xF0) return {(lead & 0x0F) << 12 | tail(1) << 6 | tail(2), 3};
  return {(lead & 0x07) << 18 | tail(1) << 12 | tail(2) << 6 | tail(3), 4};
}

/// The character that ends just before `end`, which must be valid UTF-8.
constexpr Decoded decode_before(const char* end) {
  --end;
  while (is_continuation(*end)) --end;
  return decode(end);
}

/// Writes one to four bytes and returns their end.
constexpr char* encode(char32_t code_point, char* out) {
  if (code_point < 0x80) {
    *out++ = static_cast<char>(code_point);
    return out;
  }
  const auto tail = [code_point](int shift) {
    return static_cast<char>(0x80 | (code_point >> shift & 0x3F));
  };
  if (code_point < 0x800) {
    *out++ = static_cast<char>(0xC0 | code_point >> 6);
  } else if (code_point < 0x10000) {
    *out++ = static_cast<char>(0xE0 | code_point >> 12);
    *out++ = tail(6);
  } else {
    *out++ = static_cast<char>(0xF0 | code_point >> 18);
    *out++ = tail(12);
    *out++ = tail(6);
  }
  *out++ = tail(0);
  return out;
}

inline void append(std::string& out, char32_t code_point) {
  char bytes[max_utf8_size];
  out.append(bytes, static_cast<std::size_t>(encode(code_point, bytes) - bytes));
}

/// The byte offset of the first sequence that is not UTF-8, or `npos` if there is none.
std::size_t find_invalid_utf8(std::string_view bytes);

/// Appends `bytes` with U+FFFD in place of each maximal invalid subpart, as Rust's `from_utf8_lossy` does.
void append_lossy(std::string& out, std::string_view bytes);

}  // namespace tokenloom::unicode
