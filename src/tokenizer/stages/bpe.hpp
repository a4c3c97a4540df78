#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/lazy.hpp"
#include "tokenizer/stages/model.hpp"
#include "tokenizer/stages/short_merger.hpp"
#include "tokenizer/stages/whole_characters.hpp"

namespace tokenloom {

/// Byte-pair encoding over bytes: join the adjacent pair of lowest rank, the leftmost on ties, until none is
/// listed.
class BytePairModel final : public Model {
 public:
  /// `merges` are in order of rank. Every byte that UTF-8 uses must have a token.
  BytePairModel(const Vocabulary& vocabulary, std::span<const Merge> merges);
  /// `builder` has been given all of `merges`.
  BytePairModel(MergeTable::Builder&& builder, std::span<const Merge> merges);

  void encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const override;
  std::string_view name() const override { return "byte-level BPE"; }
  std::uint64_t hash() const override { return hash_; }

 private:
  const WholeCharacters* characters() const;
  bool falls_apart(const char* at, const char* end) const;
  /// These make `part` the longest narrow one that can be cut off the front of `word`, or else the shortest
  /// of any size. They return how many bytes it has.
  std::size_t take_bytes(std::string_view word, std::size_t least_size, ShortMerge& part) const;
  std::size_t take_characters(const WholeCharacters& whole, std::string_view word, ShortMerge& part) const;

  MergeTable table_;
  Buffer<std::array<Symbol, 2>> listed_;  ///< Each merge's symbols.
  Lazy<WholeCharacters> characters_;      ///< ASCII has no use for them.
  mutable std::atomic<std::size_t> wide_word_count_ = 0;
  std::uint64_t hash_;
};

}  // namespace tokenloom
