#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "tokenizer/hash.hpp"
#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

struct Merge {
  TokenId left;
  TokenId right;
  TokenId result;
};

/// Tokens numbered for merging: a byte is its own symbol, and merge r makes symbol 256 + r. So one look-up
/// gives both a pair's priority and what it becomes.
using Symbol = std::uint32_t;

/// The merges of a byte-level vocabulary, by pair of symbols.
class MergeTable {
  /// Entries are 21 bits each of left, right and merged symbol, or zero. A full bucket overflows into the
  /// next.
  using Bucket = std::array<std::uint64_t, 4>;
  static constexpr std::uint64_t overflowed = std::uint64_t{1} << 63;  ///< Set in its last entry when it has.

 public:
  /// Above all symbols: the pair does not merge.
  static constexpr Symbol no_merge = (1U << 21) - 1;
  /// For two bytes, stronger still: no merge ever joins a token that ends in one to a token that starts with
  /// the other.
  static constexpr Symbol never_joined = no_merge + 1;

  /// `merges` are in order of rank. Every byte that UTF-8 uses must have a token.
  MergeTable(const Vocabulary& vocabulary, std::span<const Merge> merges);

  Symbol find_bytes(char left, char right) const {
    return byte_pairs_[byte_pair(static_cast<std::uint8_t>(left), static_cast<std::uint8_t>(right))];
  }
  /// The same, at 256 * left + right.
  const Symbol* byte_pairs() const { return byte_pairs_.data(); }

  /// A look-up in two halves, so that its bucket can be prefetched. Not for two bytes.
  struct Query {
    std::uint64_t key;
    const Bucket* bucket;
  };
  Query ask(Symbol left, Symbol right) const {
    const std::uint64_t key = key_of(left, right);
    return {key, &buckets_[bucket_of(key)]};
  }
  static Symbol answer(Query query) {
    for (const Bucket* bucket = query.bucket;; ++bucket) {
      // XOR leaves only the symbol of the matching entry, and something larger of every other.
      const auto& [first, second, third, last] = *bucket;
      const std::uint64_t least = std::min(std::min(first ^ query.key, second ^ query.key),
                                           std::min(third ^ query.key, (last & ~overflowed) ^ query.key));
      const auto merged = static_cast<Symbol>(std::min<std::uint64_t>(least, no_merge));
      // One branch, seldom taken: on whether the pair was found, the CPU could only guess.
      if ((last & overflowed & -std::uint64_t{merged == no_merge}) == 0) [[likely]]
        return merged;
    }
  }
  Symbol find(Symbol left, Symbol right) const { return answer(ask(left, right)); }

  /// The symbol under which the result of a merge is looked up: its own, unless an earlier merge makes the
  /// same token.
  Symbol result_of(Symbol merge) const { return first_makers_.empty() ? merge : first_makers_[merge]; }
  TokenId id_of(Symbol symbol) const { return ids_[symbol]; }
  std::span<const TokenId> byte_ids() const { return {ids_.data(), 256}; }

 private:
  static std::size_t byte_pair(Symbol left, Symbol right) { return left << 8 | right; }
  static std::uint64_t key_of(Symbol left, Symbol right) {
    return std::uint64_t{left} << 42 | std::uint64_t{right} << 21;
  }
  std::size_t bucket_of(std::uint64_t key) const {
    return static_cast<std::size_t>(((key >> 21) * golden_multiplier) >> bucket_shift_);
  }
  void insert(Symbol left, Symbol right, Symbol merged);

  Buffer<Bucket> buckets_;
  unsigned bucket_shift_;
  Buffer<Symbol> byte_pairs_;
  Buffer<Symbol> first_makers_;  ///< Empty if no two merges make the same token.
  Buffer<TokenId> ids_;
};

}  // namespace tokenloom
