#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "tokenizer/stages/merge_table.hpp"

namespace tokenloom {

/// Some symbols to merge. They stay where their first part was, and a bit mask says which are left.
struct alignas(64) ShortMerge {
  static constexpr std::size_t narrow_size = 16;  ///< Up to this size a step is cheaper.
  static constexpr std::size_t max_size = 63;

  /// The rank of what each symbol makes with the next, above six bits of its place.
  std::array<std::uint32_t, 64> candidates;
  std::array<Symbol, 64> results;  ///< What it makes, where the rank does not tell.
  std::array<Symbol, 68> symbols;  ///< With room to write past the end.
  std::uint64_t alive;
  const char* bytes;  ///< If set, they are the symbols. Read past their end.
  std::size_t size;
};

inline constexpr std::size_t max_short_merges = 64;

/// Merges of which several may share a rank. The table's numbers are places in `outcomes`, whose last is for
/// the pairs that do not merge.
struct RankedMerges {
  /// One that merges with nothing.
  static constexpr Symbol no_symbol = PairTable::no_merge - 1;

  struct Outcome {
    std::uint32_t rank;
    Symbol result;
  };
  const Outcome& outcome(std::uint32_t number) const {
    return outcomes[std::min<std::size_t>(number, outcomes.size() - 1)];
  }

  PairTable pairs;
  Buffer<Outcome> outcomes;
};

/// Given `size`, and `bytes` or `symbols`, these set `symbols` and `alive`. They leave out any merge that is
/// empty or above the limit.
void merge_short(const MergeTable& table, std::span<ShortMerge> merges);
void merge_short(const RankedMerges& ranked, std::span<ShortMerge> merges);

}  // namespace tokenloom
