#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/stages/origins.hpp"

namespace tokenloom {

/// SentencePiece's precompiled table of replacements. Immutable.
///
///   u32       the trie's size in bytes
///   u32 each  the cells of a double-array trie, as the Darts-clone library lays them out
///   the rest  the replacements, each ended by a NUL
class CharacterMap {
 public:
  struct Match {
    std::size_t size = 0;  ///< Of the key; 0 if none matches.
    std::string_view replacement{};
  };

  /// No bytes make a map that changes nothing. Throws bad_tokenizer if they are damaged.
  explicit CharacterMap(std::string_view bytes);

  bool empty() const { return cells_.empty(); }
  /// The longest or shortest key at the front of `text`.
  Match find(std::string_view text, bool longest) const;
  /// Whether no key can match at `text[offset]`, by a quick look at ASCII.
  bool surely_keeps(std::string_view text, std::size_t offset) const {
    return kept_before_ascii_[static_cast<std::uint8_t>(text[offset])] &&
           (offset + 1 == text.size() || static_cast<std::uint8_t>(text[offset + 1]) < 0x80);
  }

  /// As Hugging Face's Precompiled normalizer does, which is not quite as SentencePiece does.
  void apply_by_grapheme(const Rewriter& rewriter) const;

  /// Whether text can be cut before a space and mapped in parts, by either library's rules.
  bool allows_cuts_at_spaces() const;
  /// Whether mapped text never holds U+2581.
  bool removes_space_marks() const;
  std::uint64_t hash() const { return hash_; }

 private:
  /// Moves `base` along the edge for `byte` and returns that cell, or returns 0.
  std::uint32_t step(std::uint32_t& base, char byte) const;
  void check_keys();

  std::vector<std::uint32_t> cells_;
  std::uint32_t root_ = 0;
  std::string replacements_;
  std::array<bool, 256> kept_before_ascii_{};
  bool has_space_in_key_ = false;
  std::uint64_t hash_;
};

}  // namespace tokenloom
