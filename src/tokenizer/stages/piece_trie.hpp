#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.hpp"
#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

/// A piece in a text: its id and its size in bytes. Never zero.
class PieceStep {
 public:
  static constexpr std::size_t max_bytes = 1023;

  PieceStep() = default;
  PieceStep(TokenId id, std::size_t size) : bits(id | static_cast<std::uint32_t>(size) << 21) {}

  TokenId id() const { return bits & ((1U << 21) - 1); }
  std::uint32_t size() const { return bits >> 21; }

  std::uint32_t bits;
};

/// Finds all the pieces that start in a block of text. Immutable.
class PieceTrie {
  static constexpr std::size_t max_block_bytes = 1024;
  static constexpr std::size_t max_matches = 16384;
  /// A row of matches is copied in parts of this many.
  static constexpr std::size_t row_part = 8;

  struct Character {
    std::uint32_t bytes;
    std::uint32_t hash;
    std::uint32_t child_bit;
    std::uint32_t offset;
  };
  struct Walk {
    std::uint32_t path;    ///< To the node that it looks for next.
    std::uint32_t parent;  ///< Of that node.
    std::uint32_t row;     ///< Also the number of its first character.
    std::uint32_t slot;    ///< Where its next match goes.
  };

 public:
  /// Match i is `steps[i]`, at the byte `starts[i]`. They are in order of their starts.
  struct Matches {
    std::size_t count;
    std::array<std::uint32_t, max_matches + row_part> starts;
    std::array<PieceStep, max_matches + row_part> steps;

    // Working space, with a row for each start.
    std::array<Walk, max_block_bytes> walks;
    std::array<Character, max_block_bytes + PieceStep::max_bytes + 2> characters;
    std::array<std::uint32_t, max_block_bytes> row_ends;
    std::array<PieceStep, max_matches + row_part> rows;
  };

  /// A character that is no piece matches as `unknown`.
  PieceTrie(const Vocabulary& vocabulary, std::span<const PieceStep> pieces, TokenId unknown);

  std::size_t block_bytes() const { return std::min(max_block_bytes, max_matches / row_size_); }
  /// At least the size of any match.
  std::size_t longest_bytes() const { return longest_bytes_; }
  /// For the starts from `begin` up to `end`, which are at most a block apart. `text` lies in a Buffer, and
  /// `word_separator` follows each word in it.
  void find(std::string_view text, std::size_t begin, std::size_t end, Matches& matches) const;

 private:
  /// Its place follows from a hash of its whole path, so that no look-up has to wait for the one before. It
  /// names its parent, so that the trie is exact.
  struct Node {
    std::uint64_t key;  ///< Its parent's place + 2, or 1 for the root, above its character. Zero if vacant.
    std::uint32_t children;  ///< A bit for each hash of a character that may follow.
    PieceStep step;          ///< Zero if no piece ends here.
  };

  bool build(const Vocabulary& vocabulary, std::span<const PieceStep> pieces, std::size_t node_count);
  std::size_t place_of(std::uint32_t path, std::uint64_t key) const;
  static Character character_at(const char* text, std::size_t offset);
  static Character* list_characters(const char* text, std::size_t begin, std::size_t end, Character* list);
  std::size_t advance(std::size_t count, std::size_t depth, Matches& matches) const;

  Buffer<Node> nodes_;
  /// Set for each hash of a character that starts a piece. Text in a script that the pieces lack needs no
  /// node.
  std::bitset<1 << 15> starters_;
  unsigned shift_ = 0;
  TokenId unknown_;
  std::size_t longest_bytes_ = 4;
  std::size_t row_size_ = 2;  ///< One more than the characters of the longest piece.
};

}  // namespace tokenloom
