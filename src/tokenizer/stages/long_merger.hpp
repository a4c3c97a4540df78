#pragma once

#include <string_view>

#include "base/buffer.hpp"
#include "tokenizer/stages/merge_table.hpp"

namespace tokenloom {

/// Merges any number of bytes in near-linear time, and appends the ids.
void merge_long(const MergeTable& table, std::string_view part, Bytes& scratch, Buffer<TokenId>& ids);

}  // namespace tokenloom
