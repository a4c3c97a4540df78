#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "base/counts.hpp"

namespace tokenloom {

/// Adjacent tokens among a window's ids.
struct TokenRange {
  std::uint64_t start = 0;
  std::uint32_t length = 0;
  std::uint32_t note = 0;  ///< From an objective's planning to its rendering.
};

/// What an example is made from, less its tokens.
struct PlanRow {
  /// Seeds the draws of rendering, so they do not depend on where the shuffle puts the row.
  std::uint64_t key = 0;
  std::uint64_t number = 0;  ///< Its place in the dataset, once it is gathered.
  std::uint32_t first_range = 0;
  std::uint32_t range_count = 0;
  std::uint32_t label = 0;
  std::uint32_t truncated_tokens = 0;
};

/// The examples of one window.
struct Plan {
  Buffer<PlanRow> rows;
  Buffer<TokenRange> ranges;
  Counts skipped;  ///< What the window holds that is in no row.

  void add(PlanRow row, std::span<const TokenRange> row_ranges) {
    if (ranges.size() > UINT32_MAX - row_ranges.size()) throw std::bad_alloc();
    row.first_range = static_cast<std::uint32_t>(ranges.size());
    row.range_count = static_cast<std::uint32_t>(row_ranges.size());
    rows.push_back(row);
    ranges.append(row_ranges);
  }
  std::span<const TokenRange> ranges_of(const PlanRow& row) const {
    return {ranges.data() + row.first_range, row.range_count};
  }
  void clear() {
    rows.clear();
    ranges.clear();
    skipped = {};
  }
};

/// Some plan rows with a copy of their tokens: all that rendering needs, so it can be done by any worker.
struct RowBatch {
  Plan plan;
  Bytes ids;  ///< In the store's width. The plan's ranges refer to these.

  std::string_view ids_of(const TokenRange& range, std::size_t id_bytes) const {
    return {ids.data() + range.start * id_bytes, range.length * id_bytes};
  }
};

}  // namespace tokenloom
