#pragma once

// The parts that several file forms have in common.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/load/source_file.hpp"

namespace tokenloom {

/// Reads an object of tokens and ids.
void read_vocabulary(const SourceFile& file, JsonValue object, Vocabulary& vocabulary);
/// Throws unless `id` is one that `token` may have.
TokenId checked_id(const SourceFile& file, std::string_view token, std::optional<std::uint64_t> id,
                   std::uint64_t line = 0);

/// Gives a scored piece, which lies in a Buffer, the next id. Throws if it is unfit for a model.
TokenId append_piece(const SourceFile& file, std::string_view piece, double score, Vocabulary& vocabulary);
/// Follows the last of them. Throws if one is there twice.
void index_pieces(const SourceFile& file, Vocabulary& vocabulary);
/// Only the bytes that UTF-8 uses count.
std::optional<unsigned> find_byte_without_token(const Vocabulary& vocabulary);
/// Throws if there is such a byte.
void check_byte_tokens(const SourceFile& file, const Vocabulary& vocabulary);

/// Reads an object with "content" and the matching rules.
AddedToken read_added_token(const SourceFile& file, JsonValue object, std::optional<std::uint64_t> id);
/// Adds the tokens to the definition, and to its vocabulary where they are new.
void add_tokens(const SourceFile& file, std::vector<AddedToken> tokens, TokenizerDefinition& definition);

}  // namespace tokenloom
