#pragma once

// The stages of a tokenizer.json around its model. Each reader takes null, one stage or a Sequence.

#include "base/json.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/load/source_file.hpp"

namespace tokenloom {

void read_normalizer(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition);
/// Returns whether it ends in ByteLevel.
bool read_pre_tokenizer(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition);
void read_decoder(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition);
/// The vocabulary must be complete.
void read_post_processor(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition);

}  // namespace tokenloom
