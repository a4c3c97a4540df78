#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "tokenizer/definition.hpp"
#include "tokenizer/stages/character_model.hpp"
#include "tokenizer/stages/merge_table.hpp"

namespace tokenloom {

/// What a model is built from, besides its vocabulary.
struct ModelRecipe {
  /// Compiled tokenizers hold these numbers.
  enum class Kind : std::uint8_t {
    byte_bpe,
    wordpiece,
    character_bpe,
    unigram,
    sentencepiece_bpe,
    sentencepiece_unigram,
  };

  bool is_sentencepiece() const {
    return kind == Kind::sentencepiece_bpe || kind == Kind::sentencepiece_unigram;
  }
  bool has_merges() const { return kind == Kind::byte_bpe || kind == Kind::character_bpe; }
  bool has_pieces() const { return kind == Kind::unigram || is_sentencepiece(); }

  Kind kind;
  Buffer<Merge> merges{};        ///< In order of rank.
  Buffer<ScoredPiece> pieces{};  ///< In order of id.
  TokenId unknown = no_token;
  /// In WordPiece and SentencePiece, the tokens from here on are no pieces of words.
  std::uint32_t piece_count = 0;
  bool takes_whole_words = false;
  bool has_byte_fallback = false;
  bool fuses_unknown = false;
  std::uint64_t max_word_characters = 100;
  std::shared_ptr<const AddedTokenMatcher> user_defined{};  ///< SentencePiece only.
  std::optional<MergeTable::Builder> table{};               ///< If a reader has had to fill it already.
};

/// Gives `definition` its model and its spelling. `vocabulary` is one of its two.
void build_model(ModelRecipe recipe, const Vocabulary& vocabulary, TokenizerDefinition& definition);

}  // namespace tokenloom
