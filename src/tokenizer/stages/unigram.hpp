#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tokenizer/stages/character_model.hpp"

namespace tokenloom {

/// Cuts a word into the pieces with the highest total score.
///
/// Hugging Face sums each word's scores in double precision. sentencepiece keeps one single-precision total
/// for a whole text, so there a near-tie in a word is decided by what came before it. For such a model
/// `encode` gives *codes*, which can be cached: the ids that exact sums would give, one for each unknown
/// character, and last a mark that says how large the running total may grow before rounding could change
/// them.
class Unigram final : public CharacterModel {
 public:
  struct Piece {
    TokenId id;
    bool user_defined;
    double score;
  };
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
  /// Marks are the codes from `first_mark()` on.
  static constexpr std::uint32_t mark_count = 32;

  /// Pieces are neither empty nor over `max_piece_bytes`, and their scores not beyond `max_score`.
  Unigram(const Vocabulary& vocabulary, std::span<const Piece> pieces, Rules rules);
  static constexpr std::size_t max_piece_bytes = 1023;
  static constexpr double max_score = 1e15;

  void cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const override;
  void encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const override;
  std::string_view name() const override { return "Unigram"; }
  std::uint64_t hash() const override { return hash_; }

  // These are for single precision only.
  /// Cuts a word after text whose score is `total`, and returns the new total.
  float cut_after(float total, std::string_view word, Bytes& scratch, const PieceSink& sink) const;
  const Step* steps() const { return steps_.data(); }
  TokenId first_mark() const { return first_mark_; }
  TokenId unknown_id() const { return rules_.unknown.id; }

 private:
  /// A node of a trie over characters. Its place follows from a hash of its whole path, so that no look-up
  /// has to wait for the one before, and it names its parent, so that the trie is exact.
  struct Node {
    std::uint32_t parent;  ///< Its place + 2, or 1 for the root; 0 if vacant. The top bit: it has children.
    std::uint32_t character;  ///< Its bytes.
    double score;             ///< Minus infinity if no piece ends here.
  };
  enum class Sums : std::uint8_t { exact, exact_with_margins, single };

  bool build_trie(const Vocabulary& vocabulary, std::span<const Piece> pieces, std::size_t node_count);
  /// Sets `last[end]` to the last step of the best path to each `end`, and returns the best total.
  template <Sums Kind>
  double find_paths(std::string_view word, double total, std::uint32_t* last, double* margins) const;
  /// Turns `last` round: afterwards, along the best path, each place holds the step that starts there.
  void reverse_path(std::string_view word, std::uint32_t* last) const;
  void add_path(std::string_view word, std::uint32_t* last, const PieceSink& sink) const;
  void add_codes(std::string_view word, Buffer<TokenId>& codes) const;
  void make_steps(std::span<const Piece> pieces);

  Rules rules_;
  Buffer<Node> nodes_;
  Buffer<std::uint32_t> paths_;  ///< By node: the piece's id, and its size from bit 21 on.
  unsigned shift_ = 0;
  std::size_t window_mask_ = 0;  ///< All ones, and at least the longest piece's size.
  double largest_score_ = 0;
  TokenId first_mark_;
  Buffer<Step> steps_;
  std::uint64_t hash_ = 0;
};

}  // namespace tokenloom
