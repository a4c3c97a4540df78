#include "format/json_numbers.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <utility>

namespace tokenloom {
namespace {

/// Four digits for each number below 10,000, leading zeros included.
std::array<std::uint32_t, 10000> make_digit_groups() noexcept {
  std::array<std::uint32_t, 10000> groups{};
  for (std::uint32_t n = 0; n < groups.size(); ++n)
    groups[n] = 0x30303030 | n / 1000 | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
  return groups;
}
/// Made at start-up, in microseconds: as a constant it would add 20 KB to the gzipped WebAssembly.
const auto digit_groups = make_digit_groups();

/// For a value below 10^7, with its comma. Ids differ in length at random, so nothing branches on it.
char* write_short(std::uint32_t value, char* out) {
  const std::uint64_t digits = digit_groups[value / 10000] | std::uint64_t{digit_groups[value % 10000]} << 32;
  const std::uint64_t text = digits >> 8 | std::uint64_t{','} << 56;
  const int zero_bits = std::countr_zero((text ^ 0x3030303030303030) | std::uint64_t{1} << 48) & ~7;
  const std::uint64_t trimmed = text >> zero_bits;
  std::memcpy(out, &trimmed, sizeof trimmed);
  return out + 8 - zero_bits / 8;
}

}  // namespace

template <typename Integer>
void append_json_numbers(std::span<const Integer> values, Bytes& out) {
  if (values.empty()) return;
  constexpr std::size_t block = 256;
  constexpr std::size_t longest = 21;
  for (std::size_t first = 0; first < values.size(); first += block) {
    char* end = out.room(block * longest);
    for (const Integer value : values.subspan(first, std::min(block, values.size() - first))) {
      const auto wide = static_cast<std::int64_t>(value);
      if (static_cast<std::uint64_t>(wide) < 10) {
        *end++ = static_cast<char>('0' + wide);
        *end++ = ',';
      } else if (wide > -10'000'000 && wide < 10'000'000) [[likely]] {
        *end = '-';
        end = write_short(static_cast<std::uint32_t>(wide < 0 ? -wide : wide), end + (wide < 0 ? 1 : 0));
      } else {
        end = std::to_chars(end, end + longest, wide).ptr;
        *end++ = ',';
      }
    }
    out.set_end(end);
  }
  out.resize(out.size() - 1);
}

template void append_json_numbers(std::span<const std::uint16_t>, Bytes&);
template void append_json_numbers(std::span<const std::uint32_t>, Bytes&);
template void append_json_numbers(std::span<const std::int32_t>, Bytes&);
template void append_json_numbers(std::span<const std::int64_t>, Bytes&);

void append_json_numbers(std::span<const float> values, Bytes& out) {
  if (values.empty()) return;
  // Weights come in long runs of one value.
  std::array<char, 32> text{};
  std::size_t size = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index == 0 || values[index] != values[index - 1]) {
      char* end = std::to_chars(text.data(), text.data() + 24, values[index]).ptr;
      if (std::string_view(text.data(), end).find_first_of(".e") == std::string_view::npos)
        end = std::copy_n(".0", 2, end);
      *end++ = ',';
      size = static_cast<std::size_t>(end - text.data());
    }
    std::memcpy(out.extend(size), text.data(), text.size());
  }
  out.resize(out.size() - 1);
}

}  // namespace tokenloom
