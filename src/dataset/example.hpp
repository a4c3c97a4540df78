#pragma once

#include <cstdint>

#include "base/buffer.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

/// A stretch of an example, its special tokens included: half of a pair, a packed document, or a turn.
struct Segment {
  std::uint32_t end = 0;
  std::uint32_t type = 0;
  float weight = 1;  ///< Of its tokens in a causal loss; 0 leaves them out.
};

/// One rendered example, unpadded, before a layout gives it fields.
struct Example {
  Buffer<TokenId> ids;  ///< After masking.
  Buffer<Segment> segments;
  Buffer<std::uint32_t> frame_positions;   ///< Where a template put a special token. Ascending.
  Buffer<std::uint32_t> masked_positions;  ///< Ascending.
  Buffer<TokenId> masked_ids;              ///< What stood at each of them.
  Buffer<TokenId> next_ids;                ///< What follows each position, for a layout with shifted labels.
  std::uint32_t label = 0;
  std::uint64_t number = 0;  ///< Its place in the dataset.

  std::uint32_t length() const { return static_cast<std::uint32_t>(ids.size()); }
  /// Makes a segment of the ids added since the last one ended.
  void end_segment(std::uint32_t type, float weight = 1) { segments.push_back({length(), type, weight}); }

  void clear() {
    ids.clear();
    segments.clear();
    frame_positions.clear();
    masked_positions.clear();
    masked_ids.clear();
    next_ids.clear();
    label = 0;
  }
};

}  // namespace tokenloom
