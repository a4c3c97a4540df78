#pragma once

// The parts that several file forms have in common.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/load/source_file.hpp"
#include "tokenizer/stages/merge_table.hpp"

namespace tokenloom {

/// Reads an object of tokens and ids.
void read_vocabulary(const SourceFile& file, JsonValue object, Vocabulary& vocabulary);
/// Throws unless `id` is one that `token` may have.
TokenId checked_id(const SourceFile& file, std::string_view token, std::optional<std::uint64_t> id,
                   std::uint64_t line = 0);
/// Empty unless all of `text` is a whole number.
std::optional<std::uint64_t> parse_id(std::string_view text);
/// Gives a scored piece the next id. Throws if it is there already, or unfit for a model.
TokenId add_piece(const SourceFile& file, std::string_view piece, double score, Vocabulary& vocabulary);
/// Only the bytes that UTF-8 uses count.
std::optional<unsigned> find_byte_without_token(const Vocabulary& vocabulary);
/// Throws if there is such a byte.
void check_byte_tokens(const SourceFile& file, const Vocabulary& vocabulary);

/// Reads an object with "content" and the matching rules.
AddedToken read_added_token(const SourceFile& file, JsonValue object, std::optional<std::uint64_t> id);
/// Adds the tokens to the definition, and to its vocabulary where they are new.
void add_tokens(const SourceFile& file, std::vector<AddedToken> tokens, TokenizerDefinition& definition);

/// Turns merges from text into ids. `line` is 0 in JSON.
class MergeReader {
 public:
  MergeReader(const SourceFile& file, const Vocabulary& vocabulary) : file_(file), vocabulary_(vocabulary) {
    merges_.reserve(vocabulary.token_count());
  }

  /// Reads the file as a merges.txt.
  void add_lines();
  /// Two tokens with a space between them.
  void add(std::string_view pair, std::uint64_t line);
  void add(std::string_view left, std::string_view right, std::uint64_t line);
  std::span<const Merge> merges() const { return merges_; }

 private:
  const SourceFile& file_;
  const Vocabulary& vocabulary_;
  Buffer<Merge> merges_;
};

}  // namespace tokenloom
