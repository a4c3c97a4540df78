#pragma once

#include <cstdint>

#include "base/buffer.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

/// One rendered example, unpadded, before a layout gives it fields.
struct Example {
  Buffer<TokenId> ids;                     ///< After masking.
  Buffer<std::uint32_t> segment_ends;      ///< Where each segment ends, its special tokens included.
  Buffer<std::uint32_t> masked_positions;  ///< Ascending.
  Buffer<TokenId> masked_ids;              ///< What stood at each of them.
  std::uint32_t label = 0;

  void clear() {
    ids.clear();
    segment_ends.clear();
    masked_positions.clear();
    masked_ids.clear();
    label = 0;
  }
};

}  // namespace tokenloom
