#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "tokenizer/stages/added_tokens.hpp"
#include "tokenizer/stages/character_model.hpp"
#include "tokenizer/stages/merge_table.hpp"

namespace tokenloom {

/// Byte-pair encoding that starts from characters: join the adjacent pair of lowest rank, the leftmost on
/// ties. Unlike in a MergeTable, different merges may share a rank.
class CharacterBpe final : public CharacterModel {
 public:
  /// As Hugging Face has it: `merges` are in order of rank, and unknown characters are dealt with first.
  CharacterBpe(const Vocabulary& vocabulary, std::span<const Merge> merges, UnknownRules unknown,
               bool fuses_unknown);

  struct Piece {
    TokenId id;
    float score;
  };
  /// As sentencepiece has it: any two symbols that spell a piece merge, the highest score first. User-defined
  /// pieces never merge, and characters that are still unknown at the end are dealt with then.
  CharacterBpe(const Vocabulary& vocabulary, std::span<const Piece> pieces, UnknownRules unknown,
               std::shared_ptr<const AddedTokenMatcher> user_defined);

  void cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const override;
  std::string_view name() const override { return "BPE"; }
  std::uint64_t hash() const override { return hash_; }

 private:
  struct Pair {
    std::uint64_t key;  ///< Zero if vacant.
    std::uint32_t rank;
    TokenId result;
  };
  struct Node;

  void set_symbol(std::string_view character, TokenId symbol);
  TokenId symbol_of(char32_t code_point) const {
    return code_point < symbols_.size() ? symbols_[code_point] : no_token;
  }
  void index_pairs(std::span<const Pair> pairs);
  std::size_t place_of(std::uint64_t key) const;
  Node* start_as_hugging_face(std::string_view word, Node* node) const;
  Node* start_as_sentencepiece(std::string_view word, Node* node) const;
  void look_up(Node* nodes, std::uint32_t place) const;
  void join(Node* nodes, std::uint32_t place) const;
  void merge(Node* nodes, std::uint32_t count, std::uint64_t* heap) const;

  UnknownRules unknown_;
  bool fuses_unknown_ = true;
  std::shared_ptr<const AddedTokenMatcher> user_defined_;  ///< Null for Hugging Face.
  TokenId token_count_;      ///< Symbols from here on are characters that occur only inside pieces.
  Buffer<TokenId> symbols_;  ///< By code point.
  Buffer<Pair> pairs_;
  unsigned shift_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace tokenloom
