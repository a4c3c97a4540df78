#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/buffer.hpp"

namespace tokenloom {

/// For each size up to 16, that many bytes of FF and then zeros. Last, all zeros.
alignas(16) inline constexpr auto short_key_masks = [] {
  std::array<std::array<std::uint64_t, 2>, 18> masks{};
  for (std::size_t size = 0; size <= 16; ++size) {
    for (std::size_t byte = 0; byte < size; ++byte)
      masks[size][byte / 8] |= std::uint64_t{0xFF} << (byte % 8 * 8);
  }
  return masks;
}();

/// Up to 16 bytes of UTF-8 as two integers: their complement, padded with zeros. UTF-8 never has the byte FF,
/// so this needs no length, and its first byte is never zero.
struct ShortKey {
  static constexpr std::size_t max_bytes = 16;

  /// Reads 16 bytes whatever the size. Text that is too long gives all zeros.
  static ShortKey of(const char* bytes, std::size_t size) {
    const auto& mask = short_key_masks[std::min(size, max_bytes + 1)];
    return {~load_unaligned<std::uint64_t>(bytes) & mask[0],
            ~load_unaligned<std::uint64_t>(bytes + 8) & mask[1]};
  }

  /// Zero if they are equal.
  std::uint64_t difference(const ShortKey& other) const { return (low ^ other.low) | (high ^ other.high); }

  std::uint64_t low;
  std::uint64_t high;
};

}  // namespace tokenloom
