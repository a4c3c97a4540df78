#pragma once

#include <array>
#include <cstdint>

#include "tokenizer/short_key.hpp"

namespace tokenloom {

/// Some ids of two or three bytes each, and in the last byte how many. If that is zero, the ids are elsewhere
/// or unknown.
struct alignas(16) CacheValue {
  std::array<char, 15> payload;
  std::uint8_t id_count;
};

/// Two entries, the newer first. Their keys differ unless both are vacant, which is all zeros.
struct alignas(64) CacheLine {
  std::array<ShortKey, 2> keys;
  std::array<CacheValue, 2> values;
};

/// Finds a key's line. The hash works on 32-bit words, so that `probe_cache` can do a vector of keys at once.
struct CacheIndex {
  static constexpr std::array<std::uint32_t, 4> multipliers = {0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D,
                                                               0x27D4EB2F};
  /// Multiplying spreads bits only upwards, so the high ones are first folded down.
  static constexpr int fold = 15;

  static std::uint32_t hash(const ShortKey& key) {
    const auto term = [](std::uint64_t bits, std::uint32_t multiplier) {
      const auto word = static_cast<std::uint32_t>(bits);
      return (word ^ word >> fold) * multiplier;
    };
    return term(key.low, multipliers[0]) + term(key.low >> 32, multipliers[1]) +
           term(key.high, multipliers[2]) + term(key.high >> 32, multipliers[3]);
  }
  CacheLine& operator[](const ShortKey& key) const { return lines[hash(key) >> shift]; }

  CacheLine* lines;
  int shift;  ///< At least 6: lines take at most 4 GiB.
};

}  // namespace tokenloom
