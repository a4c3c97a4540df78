#pragma once

#include "base/json.hpp"
#include "tokenizer/load/source_file.hpp"
#include "tokenizer/stages/merge_table.hpp"

namespace tokenloom {

/// From a merges.txt.
Buffer<Merge> read_merges(const SourceFile& file, const Vocabulary& vocabulary);
/// From an array of strings, each two tokens with a space between them, or of pairs of strings.
Buffer<Merge> read_merges(const SourceFile& file, JsonValue list, const Vocabulary& vocabulary);

}  // namespace tokenloom
