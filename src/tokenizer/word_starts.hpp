#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/buffer.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

/// Finds the words that whole-word masking keeps together, from ids alone. Immutable.
class WordStarts {
 public:
  explicit WordStarts(std::shared_ptr<const Tokenizer> tokenizer);

  /// Appends `offset` + i for each ids[i] that starts a word. The first id always does, and a special token
  /// is a word of its own. Every id must be below the tokenizer's size.
  void find(std::span<const TokenId> ids, std::uint32_t offset, Buffer<std::uint32_t>& starts) const;

 private:
  /// Whether the character that ids[0] begins, and the next tokens finish, starts a word.
  bool split_character_starts_word(std::span<const TokenId> ids) const;

  std::shared_ptr<const Tokenizer> tokenizer_;
  Buffer<std::uint8_t> flags_;  ///< By id.
};

}  // namespace tokenloom
