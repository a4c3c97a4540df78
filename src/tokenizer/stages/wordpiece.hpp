#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tokenizer/short_key.hpp"
#include "tokenizer/stages/model.hpp"

namespace tokenloom {

/// Cuts a word from the left, always taking the longest token.
class WordPiece final : public Model {
 public:
  struct Rules {
    TokenId unknown;  ///< Stands for a whole word that is too long or cannot be cut.
    std::string continuation_prefix;
    std::uint64_t max_word_characters;
  };

  /// `vocabulary` must outlive the model. Only its ids below `piece_count` are pieces of words.
  WordPiece(const Vocabulary& vocabulary, std::uint32_t piece_count, Rules rules);

  void encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const override;
  std::string_view name() const override { return "WordPiece"; }
  std::uint64_t hash() const override { return hash_; }

 private:
  /// A token of up to 12 bytes, less its prefix. In the last four bytes of the key, bit 0 says whether it
  /// continues a word and the rest are its id.
  using Entry = ShortKey;

  void add(std::string_view piece, bool continues, TokenId id);
  std::optional<TokenId> find(std::string_view piece, bool continues, std::uint64_t path,
                              Bytes& scratch) const;
  bool cut(std::string_view word, Bytes& scratch, Buffer<TokenId>& ids) const;
  void set_flag(std::uint64_t path, unsigned flag);
  unsigned flags_of(std::uint64_t path) const;

  const Vocabulary& vocabulary_;
  std::uint32_t piece_count_;
  Rules rules_;
  std::uint64_t hash_;
  Buffer<std::uint8_t> flags_;  ///< Two bits for each value of a path's hash.
  Buffer<Entry> entries_;       ///< Open addressing, by the same hash.
  unsigned flag_shift_;
  unsigned entry_shift_;
};

}  // namespace tokenloom
