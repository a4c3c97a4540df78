#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tokenizer/stages/inner_cuts.hpp"
#include "tokenizer/stages/model.hpp"
#include "tokenizer/stages/origins.hpp"

namespace tokenloom {

/// Takes a word's tokens, with their places in it if those are wanted.
struct PieceSink {
  void add(TokenId id, std::size_t begin, std::size_t end) const {
    ids.push_back(id);
    if (spans != nullptr) spans->push_back(byte_span(begin, end));
  }

  Buffer<TokenId>& ids;
  Buffer<ByteSpan>* spans = nullptr;
};

struct ScoredPiece {
  TokenId id;
  bool user_defined;
  double score;
};

/// The byte that a token such as "<0x0A>" stands for, or -1.
int fallback_byte(std::string_view token);

/// For each byte, its token of that form or `no_token`.
std::vector<TokenId> find_fallback_tokens(const Vocabulary& vocabulary);

/// What becomes of characters that no piece covers.
struct UnknownRules {
  /// Adds the tokens for a run of them.
  void add(std::string_view word, std::size_t begin, std::size_t end, const PieceSink& sink) const;
  bool has_tokens_for(std::string_view bytes) const;

  TokenId id = no_token;
  std::vector<TokenId> byte_ids{};  ///< Empty without byte fallback.
  bool bytes_share_span = false;    ///< As in Hugging Face's Unigram.
  /// If set, a run that spells one of its tokens from `first_spelled` on gets that id.
  const Vocabulary* spellings = nullptr;
  TokenId first_spelled = 0;
};

/// A model whose tokens are plain text, not bytes in disguise.
class CharacterModel : public Model {
 public:
  static constexpr std::size_t max_piece_bytes = 1023;

  /// Cuts one word, with nothing before it.
  virtual void cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const = 0;
  virtual InnerCuts inner_cuts() const = 0;
};

/// Whether no token can span the place before a U+2581 that follows another character.
bool tokens_stop_at_space_marks(const Vocabulary& vocabulary);

}  // namespace tokenloom
