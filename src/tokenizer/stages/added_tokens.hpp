#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/stages/pair_filter.hpp"
#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

/// A token that is recognised in the text as it stands, before words are split.
struct AddedToken {
  std::string content;
  TokenId id = 0;
  bool special = false;
  bool single_word = false;  ///< Only where no word character touches it.
  bool lstrip = false;       ///< Swallows the whitespace before it.
  bool rstrip = false;
  bool normalized = false;  ///< Sought in the normalized text, after all the others.
};

/// Finds added tokens as Hugging Face does: leftmost, then longest. A match that is turned down, as special
/// or as part of a word, still hides any that overlap it.
class AddedTokenMatcher {
 public:
  struct Match {
    std::size_t begin;  ///< Swallowed whitespace included.
    std::size_t end;
    TokenId id;
  };

  AddedTokenMatcher() = default;
  AddedTokenMatcher(std::vector<AddedToken> tokens, bool allow_special);

  /// Whether it can never find anything.
  bool empty() const { return tokens_.empty(); }
  /// Replaces `matches` with those in `text`, in order.
  void find(std::string_view text, std::vector<Match>& matches) const;
  /// Whether `text` holds the content of any token, whatever its rules.
  bool occurs_in(std::string_view text) const;

  bool may_start_with(char byte) const { return first_bytes_[static_cast<unsigned char>(byte)]; }
  /// `text` is not empty.
  const AddedToken* longest_at_front(std::string_view text) const {
    return may_start_with(text[0]) ? search(text) : nullptr;
  }
  const std::vector<AddedToken>& tokens() const { return tokens_; }

 private:
  const AddedToken* search(std::string_view text) const;

  std::vector<AddedToken> tokens_;  ///< Sorted by content.
  std::array<bool, 256> first_bytes_{};
  PairFilter filter_;
  bool allow_special_ = false;
};

}  // namespace tokenloom
