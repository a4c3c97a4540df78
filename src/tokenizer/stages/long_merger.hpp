#pragma once

#include <bit>
#include <string_view>

#include "base/buffer.hpp"
#include "tokenizer/stages/short_merger.hpp"

namespace tokenloom {

/// Merges any number of bytes in near-linear time, and appends the ids.
void merge_long(const MergeTable& table, std::string_view part, Bytes& scratch, Buffer<TokenId>& ids);

/// Appends the ids of a part that `merge_short` has had, and merges it here if it was too long for that.
inline void finish_merge(const MergeTable& table, const ShortMerge& part, Bytes& scratch,
                         Buffer<TokenId>& ids) {
  if (part.size > ShortMerge::max_size) return merge_long(table, {part.bytes, part.size}, scratch, ids);
  TokenId* end = ids.room(part.size);
  for (std::uint64_t left = part.alive; left != 0; left &= left - 1)
    *end++ = table.id_of(part.symbols[std::countr_zero(left)]);
  ids.set_end(end);
}

}  // namespace tokenloom
