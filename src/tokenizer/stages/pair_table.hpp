#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "tokenizer/hash.hpp"

namespace tokenloom {

/// What BPE joins. Below `PairTable::no_merge`.
using Symbol = std::uint32_t;

/// Maps pairs of symbols to numbers of 21 bits. The pair of two zeros is not allowed.
class PairTable {
  /// Entries are 21 bits each of left, right and number, or zero. A full bucket overflows into the next.
  using Bucket = std::array<std::uint64_t, 4>;
  static constexpr std::uint64_t overflowed = std::uint64_t{1} << 63;  ///< Set in its last entry when it has.

 public:
  /// The answer for a pair that is not there.
  static constexpr std::uint32_t no_merge = (1U << 21) - 1;

  explicit PairTable(std::size_t pair_count = 0);
  struct Pair {
    Symbol left;
    Symbol right;
    std::uint32_t number;
  };
  /// If pairs `may_repeat`, one that is listed twice has its later number, as in Hugging Face.
  void insert(std::span<const Pair> pairs, bool may_repeat);

  /// A look-up in two halves, so that its bucket can be prefetched.
  struct Query {
    std::uint64_t key;
    const Bucket* bucket;
  };
  Query ask(Symbol left, Symbol right) const {
    const std::uint64_t key = std::uint64_t{left} << 42 | std::uint64_t{right} << 21;
    return {key, &buckets_[static_cast<std::size_t>(((key >> 21) * golden_multiplier) >> shift_)]};
  }
  static std::uint32_t answer(Query query) {
    for (const Bucket* bucket = query.bucket;; ++bucket) {
      // XOR leaves only the number of the matching entry, and something larger of every other.
      const auto& [first, second, third, last] = *bucket;
      const std::uint64_t least = std::min(std::min(first ^ query.key, second ^ query.key),
                                           std::min(third ^ query.key, (last & ~overflowed) ^ query.key));
      const auto number = static_cast<std::uint32_t>(std::min<std::uint64_t>(least, no_merge));
      // One branch, seldom taken: on whether the pair was found, the CPU could only guess.
      if ((last & overflowed & -std::uint64_t{number == no_merge}) == 0) [[likely]]
        return number;
    }
  }
  std::uint32_t find(Symbol left, Symbol right) const { return answer(ask(left, right)); }

 private:
  void renumber(const Pair& pair);

  Buffer<Bucket> buckets_;
  Buffer<std::uint8_t> entry_counts_;  ///< Of each bucket, so that inserting need not wait for it.
  unsigned shift_;
};

}  // namespace tokenloom
