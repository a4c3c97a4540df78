#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "tokenizer/stages/pair_table.hpp"
#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

struct Merge {
  TokenId left;
  TokenId right;
  TokenId result;
};

struct RankedMerge {
  TokenId left;
  TokenId right;
  std::uint32_t rank;
};

/// The merges of a byte-level vocabulary, by pair of symbols. A byte is its own symbol, and merge r makes
/// symbol 256 + r. So one look-up gives both a pair's priority and what it becomes.
class MergeTable {
 public:
  /// Above all symbols: the pair does not merge.
  static constexpr Symbol no_merge = PairTable::no_merge;
  /// For two bytes, stronger still: no merge ever joins a token that ends in one to a token that starts with
  /// the other.
  static constexpr Symbol never_joined = no_merge + 1;

  class Builder;

  Symbol find_bytes(char left, char right) const {
    return byte_pairs_[byte_pair(static_cast<std::uint8_t>(left), static_cast<std::uint8_t>(right))];
  }
  /// The same, at 256 * left + right.
  const Symbol* byte_pairs() const { return byte_pairs_.data(); }
  /// All other pairs.
  const PairTable& pairs() const { return pairs_; }

  /// The merge of any two symbols, or `no_merge`.
  Symbol find(Symbol left, Symbol right) const {
    return (left | right) < 256 ? std::min(byte_pairs_[byte_pair(left, right)], no_merge)
                                : pairs_.find(left, right);
  }

  /// The symbol under which the result of a merge is looked up: its own, unless an earlier merge makes the
  /// same token.
  Symbol result_of(Symbol merge) const { return first_makers_.empty() ? merge : first_makers_[merge]; }
  TokenId id_of(Symbol symbol) const { return ids_[symbol]; }
  std::span<const TokenId> byte_ids() const { return {ids_.data(), 256}; }

 private:
  MergeTable() = default;
  static std::size_t byte_pair(Symbol left, Symbol right) { return left << 8 | right; }

  PairTable pairs_;
  Buffer<Symbol> byte_pairs_;
  Buffer<Symbol> first_makers_;  ///< Empty if no two merges make the same token.
  Buffer<TokenId> ids_;
};

/// Fills a table, which can be used as it grows.
class MergeTable::Builder {
 public:
  /// Takes only the results of `merges`, which are in order of rank. Every byte that UTF-8 uses must have a
  /// token.
  Builder(const Vocabulary& vocabulary, std::span<const Merge> merges);
  void add(std::span<const RankedMerge> merges);

  MergeTable& table() { return table_; }
  /// Each merge's symbols, with `no_merge` for a token that nothing makes.
  Buffer<std::array<Symbol, 2>>& listed() { return listed_; }

 private:
  /// A byte is -1 if its character spells none.
  struct Token {
    Symbol symbol;
    std::int16_t first_byte;
    std::int16_t last_byte;
  };

  MergeTable table_;
  Buffer<Token> tokens_;
  Buffer<std::array<Symbol, 2>> listed_;
};

}  // namespace tokenloom
