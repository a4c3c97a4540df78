#pragma once

#include "base/text_batch.hpp"
#include "corpus/block_report.hpp"

namespace tokenloom {

/// Replaces `lines` with those of `block`, each with its line feed, and blank ones too. A line that is not
/// UTF-8 is a bad record. It takes the block's memory.
BlockReport take_whole_lines(Bytes& block, TextBatch& lines);

}  // namespace tokenloom
