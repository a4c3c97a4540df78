#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "tokenizer/stages/added_tokens.hpp"
#include "tokenizer/stages/character_model.hpp"
#include "tokenizer/stages/short_merger.hpp"

namespace tokenloom {

/// Byte-pair encoding that starts from characters: join the adjacent pair of lowest rank, the leftmost on
/// ties. Unlike in a MergeTable, different merges may share a rank.
class CharacterBpe final : public CharacterModel {
 public:
  /// As Hugging Face has it: `merges` are in order of rank, and unknown characters are dealt with first.
  CharacterBpe(const Vocabulary& vocabulary, std::span<const Merge> merges, UnknownRules unknown,
               bool fuses_unknown);

  /// As sentencepiece has it: any two symbols that spell a piece merge, the highest score first. User-defined
  /// pieces never merge, and characters that are still unknown at the end are dealt with then.
  CharacterBpe(const Vocabulary& vocabulary, std::span<const ScoredPiece> pieces, UnknownRules unknown,
               std::shared_ptr<const AddedTokenMatcher> user_defined);

  void cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const override;
  void encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const override;
  InnerCuts inner_cuts() const override { return inner_cuts_; }
  std::string_view name() const override { return "BPE"; }
  std::uint64_t hash() const override { return hash_; }

 private:
  using Pair = PairTable::Pair;

  void set_symbol(std::string_view character, Symbol symbol);
  Symbol symbol_of(char32_t code_point) const;
  void finish(const Vocabulary& vocabulary, std::span<const Pair> pairs);
  /// These call `add_symbol(symbol, begin)` for each that the word starts with, and return where the last
  /// ends.
  template <typename Add>
  std::uint32_t start(std::string_view word, const Add& add_symbol) const;
  template <typename Add>
  std::uint32_t start_as_hugging_face(std::string_view word, const Add& add_symbol) const;

  template <typename EachSymbol>
  void add_tokens(std::string_view word, const EachSymbol& each_symbol, const PieceSink& sink) const;

  UnknownRules unknown_;
  bool fuses_unknown_ = true;
  std::shared_ptr<const AddedTokenMatcher> user_defined_;  ///< Null for Hugging Face.
  TokenId token_count_;     ///< Symbols above this are characters that occur only inside pieces.
  Buffer<Symbol> symbols_;  ///< By code point.
  RankedMerges merges_;
  InnerCuts inner_cuts_;
  std::uint64_t hash_ = 0;
};

}  // namespace tokenloom
