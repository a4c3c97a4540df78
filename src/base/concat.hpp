#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace tokenloom {
namespace detail {
inline void append_part(std::string& out, std::string_view part) { out += part; }
inline void append_part(std::string& out, char part) { out += part; }
template <std::integral Integer>
void append_part(std::string& out, Integer part) {
  out += std::to_string(part);
}

using PartAppender = void (*)(std::string& out, const void* part);

/// `void` stands for an array of characters, whatever its length.
template <typename Part>
void append_part_at(std::string& out, const void* part) {
  if constexpr (std::is_void_v<Part>) {
    out += static_cast<const char*>(part);
  } else {
    append_part(out, *static_cast<const Part*>(part));
  }
}

template <typename... Parts>
// NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is constexpr.
inline constexpr PartAppender part_appenders[] = {append_part_at<Parts>...};

std::string concat_parts(const PartAppender* appenders, std::initializer_list<const void*> parts);
}  // namespace detail

/// Joins strings, characters and integers. Messages are many, so a call is only a list of addresses.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  return detail::concat_parts(
      detail::part_appenders<std::conditional_t<std::is_array_v<Parts>, void, Parts>...>,
      {static_cast<const void*>(&parts)...});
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
