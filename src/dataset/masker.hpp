#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/counts.hpp"
#include "base/random.hpp"
#include "dataset/example.hpp"
#include "tokenizer/word_starts.hpp"

namespace tokenloom {

enum class MaskUnit : std::uint8_t { token, word };

/// BERT's masking. Units are visited in random order, and each that still fits the quota is chosen. Then each
/// chosen token becomes the mask (80%), becomes a random ordinary token (10%) or stays. A special token is
/// never chosen. It keeps scratch space, so each thread needs its own.
class Masker {
 public:
  Masker(std::shared_ptr<const Tokenizer> tokenizer, MaskUnit unit, double probability,
         std::uint32_t max_predictions);

  /// Changes `example.ids` and records what it chose.
  void mask(Example& example, Random& random, Counts& counts);

 private:
  void choose_tokens(std::span<const TokenId> ids, std::uint32_t quota, Random& random);
  void choose_words(std::span<const TokenId> ids, std::uint32_t quota, Random& random);
  void split_long_words(std::uint32_t longest);
  void choose(std::uint32_t position) { chosen_[position / 64] |= std::uint64_t{1} << (position % 64); }
  void replace_chosen(Example& example, Random& random, Counts& counts) const;

  std::shared_ptr<const Tokenizer> tokenizer_;
  std::optional<WordStarts> word_finder_;
  TokenId mask_id_;
  double probability_;
  std::uint32_t max_predictions_;
  Buffer<std::uint32_t> word_starts_;
  Buffer<std::uint32_t> unvisited_;
  Buffer<std::uint64_t> chosen_;  ///< A bit for each position.
};

}  // namespace tokenloom
