#pragma once

#include <array>
#include <memory>

#include "tokenizer/stages/model.hpp"

namespace tokenloom {

/// Two rules that only some byte-level models have, around the merging itself: a word that is a token is not
/// merged at all (`ignore_merges`, and tiktoken), and bytes that have no token are dropped (as by Hugging
/// Face).
class ByteLevelExtras final : public Model {
 public:
  /// `vocabulary` must outlive it. Tokens that are added to it later do not count.
  ByteLevelExtras(std::unique_ptr<const Model> merger, const Vocabulary& vocabulary, bool takes_whole_words);

  void encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const override;
  std::string_view name() const override { return merger_->name(); }
  std::uint64_t hash() const override { return merger_->hash() + whole_word_count_; }

 private:
  static constexpr std::size_t batch_size = 128;

  /// These two take up to a batch. Each word that is no token gets `no_token`.
  void find_whole(std::span<const Word> words, Bytes& scratch, TokenId* found) const;
  void take_or_merge(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const;
  void merge(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const;

  std::unique_ptr<const Model> merger_;
  const Vocabulary& vocabulary_;
  TokenId whole_word_count_;
  std::array<bool, 256> dropped_{};
  bool drops_bytes_ = false;
};

}  // namespace tokenloom
