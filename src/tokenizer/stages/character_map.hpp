#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/stages/character_set.hpp"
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

  /// What it was made from.
  std::string bytes() const;
  bool empty() const { return cells_.empty(); }
  /// The longest or shortest key at the front of `text`.
  Match find(std::string_view text, bool longest) const;
  /// Characters that are no key, and are in none but as its first. Text made of them does not change.
  const CharacterSet& inert() const { return inert_; }
  /// Whether a key has an ASCII character after its first.
  bool joins_ascii() const { return joins_ascii_; }
  /// The size of a front part of `text` where no key starts. It need not be the longest.
  std::size_t kept_size(std::string_view text) const {
    const std::size_t size = inert_.span(text);
    return size == 0 || size == text.size() ? size : size - unicode::decode_before(text.data() + size).size;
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
  /// The cells that leave each base, as linked lists of their indices + 1.
  struct Edges {
    std::vector<std::uint32_t> first;
    std::vector<std::uint32_t> next;
  };
  Edges list_edges() const;
  void check_keys(Edges edges);
  void find_inert(const Edges& edges);

  std::vector<std::uint32_t> cells_;
  std::uint32_t root_ = 0;
  std::string replacements_;
  CharacterSet inert_ = CharacterSet::all();
  bool joins_ascii_ = false;
  bool has_space_in_key_ = false;
  std::uint64_t hash_;
};

}  // namespace tokenloom
