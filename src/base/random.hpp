#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

namespace tokenloom {

/// Keeps the streams of different decisions apart. The numbers decide output bytes: never reuse or change
/// one.
enum class Purpose : std::uint8_t {
  deal_extents = 1,
  pair = 2,
  shuffle = 3,
  mask = 4,
  pack = 5,
  hold_out = 6
};

/// A probability as an integer threshold, so that drawing needs no floating point.
class Chance {
 public:
  explicit Chance(double probability) : threshold_(static_cast<std::uint64_t>(probability * 0x1p53)) {}
  bool covers(std::uint64_t random_bits) const { return (random_bits >> 11) < threshold_; }

 private:
  std::uint64_t threshold_;
};

/// A counter-based generator: SplitMix64 (Steele, Lea and Flood 2014) started from a hash of its key. A
/// stream depends on the key alone, so work may be done in any order and anywhere. The standard library's
/// distributions and shuffle differ between targets and must not be used.
class Random {
 public:
  Random(std::uint64_t seed, Purpose purpose, std::initializer_list<std::uint64_t> key = {})
      : counter_(mix(mix(seed + step) + static_cast<std::uint64_t>(purpose))) {
    for (const std::uint64_t part : key) counter_ = mix(counter_ + step) ^ mix(part - step);
  }

  std::uint64_t next() { return mix(counter_ += step); }
  bool coin() { return (next() >> 63) != 0; }
  bool happens(Chance chance) { return chance.covers(next()); }

  /// Uniform on [0, bound), without bias (Lemire 2019). `bound` must be positive.
  std::uint32_t below(std::uint32_t bound) {
    std::uint64_t product = (next() >> 32) * bound;
    if (static_cast<std::uint32_t>(product) < bound) [[unlikely]] {
      const std::uint32_t rejected = (0U - bound) % bound;
      while (static_cast<std::uint32_t>(product) < rejected) product = (next() >> 32) * bound;
    }
    return static_cast<std::uint32_t>(product >> 32);
  }
  /// Uniform with both ends included.
  std::uint32_t between(std::uint32_t low, std::uint32_t high) { return low + below(high - low + 1); }

  /// How many of `tosses` fair coins come up heads, in bounded time.
  std::uint32_t heads(std::uint32_t tosses);

  /// For fewer than 2^32 items.
  template <typename T>
  void shuffle(std::span<T> items) {
    for (auto left = static_cast<std::uint32_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  static constexpr std::uint64_t step = 0x9E3779B97F4A7C15;

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  std::uint64_t counter_;
};

}  // namespace tokenloom
