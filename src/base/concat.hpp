#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace tokenloom {
namespace detail {
inline void append_part(std::string& out, std::string_view part) { out += part; }
inline void append_part(std::string& out, char part) { out += part; }
template <std::integral Integer>
void append_part(std::string& out, Integer part) {
  out += std::to_string(part);
}
}  // namespace detail

/// Joins strings, characters and integers.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (detail::append_part(out, parts), ...);
  return out;
}

template <typename Strings>
std::string join(const Strings& parts, std::string_view separator) {
  std::string out;
  std::string_view before;
  for (const auto& part : parts) {
    out += before;
    out += part;
    before = separator;
  }
  return out;
}

/// Lower-case hexadecimal, padded with zeros to `digits`.
inline std::string to_hex(std::uint64_t value, int digits) {
  std::string out;
  while (digits-- > 0) out += "0123456789abcdef"[(value >> (4 * digits)) & 15];
  return out;
}

}  // namespace tokenloom
