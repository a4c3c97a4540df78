#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tokenizer/stages/merge_table.hpp"
#include "tokenizer/stages/model.hpp"

namespace tokenloom {

/// Byte-pair encoding over bytes: join the adjacent pair of lowest rank, the leftmost on ties, until none is
/// listed.
class BytePairModel final : public Model {
 public:
  /// `merges` are in order of rank. Every byte that UTF-8 uses must have a token.
  BytePairModel(const Vocabulary& vocabulary, std::span<const Merge> merges);

  void encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const override;
  std::string_view name() const override { return "byte-level BPE"; }
  std::uint64_t hash() const override { return hash_; }

 private:
  MergeTable table_;
  std::uint64_t hash_;
};

}  // namespace tokenloom
