#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tokenizer/stages/character_model.hpp"
#include "tokenizer/stages/piece_trie.hpp"

namespace tokenloom {

/// Cuts a word into the pieces with the highest total score.
///
/// Hugging Face sums each word's scores in double precision. sentencepiece keeps one single-precision total
/// for a whole text, which it restarts when it grows large, so there a near-tie in a word is decided by what
/// came before it. For such a model `encode` gives *codes*, which can be cached: the ids that exact sums
/// would give, one for each unknown character, and last a mark that says how large the running total may grow
/// before rounding could change them.
class Unigram final : public CharacterModel {
 public:
  struct Rules {
    UnknownRules unknown;
    double unknown_score;
    bool single_precision;
  };
  /// What a code does to the running total, whose magnitude must then be below `limit`.
  struct Step {
    float score;
    float limit;
  };
  /// How many codes follow the ids: `more_unknown()`, and the marks.
  static constexpr std::uint32_t extra_codes = 32;

  /// Pieces are neither empty nor over `max_piece_bytes`, and their scores not beyond `max_score`.
  Unigram(const Vocabulary& vocabulary, std::span<const ScoredPiece> pieces, Rules rules);
  static_assert(max_piece_bytes <= PieceStep::max_bytes);
  static constexpr double max_score = 1e15;

  void cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const override {
    cut_after(0, word, scratch, sink);
  }
  /// Cuts a word after text whose score is `total`, and returns the new total.
  double cut_after(double total, std::string_view word, Bytes& scratch, const PieceSink& sink) const;
  InnerCuts inner_cuts() const override { return inner_cuts_; }
  void encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const override;
  std::string_view name() const override { return "Unigram"; }
  std::uint64_t hash() const override { return hash_; }

  bool gives_codes() const { return rules_.single_precision; }
  // These are for codes only.
  const Step* steps() const { return steps_.data(); }
  /// Follows all ids. It stands for an unknown character that is part of the token before it.
  TokenId more_unknown() const { return unknown_character_; }

 private:
  struct Lattice;

  TokenId first_mark() const { return unknown_character_ + 1; }

  /// Each word starts from `total`. Totals are rounded to that type.
  template <typename Total>
  void find_paths(Lattice& lattice, double total) const;
  /// Turns `last` round: afterwards, along the best path, each place holds the step that starts there.
  void reverse_path(std::size_t size, PieceStep* last) const;
  void add_path(std::string_view word, const PieceStep* path, const PieceSink& sink) const;
  /// How large a total may grow, if it is rounded by `epsilon`, before a word's reversed path could change.
  double safe_magnitude(const Lattice& lattice, std::size_t start, std::size_t size, double epsilon) const;
  void finish_word(Lattice& lattice, std::size_t start, Word& word, Buffer<TokenId>& ids) const;
  void make_steps(std::span<const ScoredPiece> pieces);

  Rules rules_;
  TokenId unknown_character_;  ///< One more than the last id.
  PieceTrie trie_;
  Buffer<double> scores_;  ///< By id.
  double largest_score_;
  InnerCuts inner_cuts_;
  Buffer<Step> steps_;
  std::uint64_t hash_ = 0;
};

}  // namespace tokenloom
