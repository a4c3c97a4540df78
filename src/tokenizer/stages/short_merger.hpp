#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "tokenizer/stages/merge_table.hpp"

namespace tokenloom {

/// Some bytes to merge. Symbols stay where their first byte was, and a bit mask says which are left.
struct alignas(64) ShortMerge {
  static constexpr std::size_t narrow_bytes = 16;  ///< Up to this size a step is cheaper.
  static constexpr std::size_t max_bytes = 63;

  std::array<std::uint32_t, 64>
      candidates;  ///< What each symbol makes with the next, above six bits of its place.
  std::array<Symbol, 64> symbols;
  std::uint64_t alive;
  const char* bytes;  ///< Read past their end.
  std::size_t size;
};

inline constexpr std::size_t max_short_merges = 32;

/// Given `bytes` and `size`, sets `symbols` and `alive`. Leaves out any merge whose size is above the limit.
void merge_short(const MergeTable& table, std::span<ShortMerge> merges);

}  // namespace tokenloom
