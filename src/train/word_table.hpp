#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tokenizer/engine/cache_line.hpp"
#include "tokenizer/hash.hpp"
#include "tokenizer/short_key.hpp"
#include "train/word_counts.hpp"

namespace tokenloom {

/// Counts strings exactly. It has the keys and the two-entry lines of the encoder's cache, but forgets
/// nothing: an entry whose line is full goes to the next with room. A short string lives in its key alone.
class WordTable {
 public:
  struct Entry {
    ShortKey key;  ///< All zeros while empty.
    std::uint64_t count;
    std::uint64_t offset;  ///< Of a long string's bytes.
  };
  using Line = std::array<Entry, 2>;
  static_assert(sizeof(Line) == sizeof(CacheLine));

  /// Finds a key's first line. A copy in a local variable stays in registers, and is valid until `make_room`.
  struct Index {
    Line* operator()(const ShortKey& key) const { return lines + (CacheIndex::hash(key) >> shift); }

    Line* lines;
    int shift;
  };

  /// `word` lies in a Buffer. A long one's key is its size and hash, and starts with a zero byte as no short
  /// one's does.
  static ShortKey key_of(std::string_view word) {
    if (word.size() <= ShortKey::max_bytes) return ShortKey::of(word.data(), word.size());
    return {std::uint64_t{word.size()} << 8, hash_token_bytes(word)};
  }
  static bool is_long(const ShortKey& key) { return (key.low & 0xFF) == 0; }

  WordTable() { resize(first_lines); }

  std::size_t size() const { return size_; }
  /// Of the distinct strings, end to end.
  std::uint64_t byte_count() const { return byte_count_; }
  Index index() { return index_; }

  /// Call before adding up to `count` new strings.
  void make_room(std::size_t count);
  /// `key` is that of `word`, which is UTF-8 and not empty.
  void add(const ShortKey& key, std::string_view word);
  /// Replaces `out` with the table's contents, which must be under 4 GiB, and empties the table.
  void move_to(WordCounts& out);

 private:
  static constexpr std::size_t first_lines = 1024;

  void resize(std::size_t line_count);
  /// The first entry on `key`'s path that is empty or `matches`.
  template <typename Matches>
  Entry& probe(const ShortKey& key, const Matches& matches);

  Buffer<Line> lines_;
  Index index_{};
  Bytes long_words_;
  std::size_t size_ = 0;
  std::uint64_t byte_count_ = 0;
};

}  // namespace tokenloom
