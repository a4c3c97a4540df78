#pragma once

// The ids of chunks seen before, laid out so that a look-up reads one cache line and takes no branch.
//
// A line holds two entries of 16 bytes of key and 16 of value. The key of a chunk of up to 16 bytes is its
// complement, padded with zeros: UTF-8 never has FF, so this needs no length, and no key is all zeros as an
// empty entry is. A longer chunk has its size and hash for a key. Its bytes, and any ids that do not fit in
// the entry, spill into an arena. A new entry pushes the older of its two out, so a full cache goes on
// adapting, and no result depends on it.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "base/buffer.hpp"
#include "tokenizer/hash.hpp"

namespace tokenloom {

struct alignas(16) ChunkKey {
  static constexpr std::size_t max_short_bytes = 16;

  /// Reads 16 bytes whatever the size. For a long chunk the result is meaningless.
  static ChunkKey of_short(const char* bytes, std::size_t size) {
    static constexpr auto masks = [] {
      std::array<std::array<std::uint64_t, 2>, max_short_bytes + 1> table{};
      for (std::size_t kept = 0; kept < table.size(); ++kept) {
        for (std::size_t byte = 0; byte < kept; ++byte)
          table[kept][byte / 8] |= std::uint64_t{0xFF} << (byte % 8 * 8);
      }
      return table;
    }();
    const auto& mask = masks[std::min(size, max_short_bytes)];
    return {~load_unaligned<std::uint64_t>(bytes) & mask[0],
            ~load_unaligned<std::uint64_t>(bytes + 8) & mask[1]};
  }
  /// Its first byte is zero, unlike that of any short key.
  static ChunkKey of_long(std::string_view chunk) {
    return {std::uint64_t{chunk.size()} << 8, hash_token_bytes(chunk)};
  }
  static ChunkKey of(std::string_view chunk) {
    return chunk.size() <= max_short_bytes ? of_short(chunk.data(), chunk.size()) : of_long(chunk);
  }

  /// Only the high bits are good.
  std::uint64_t hash() const { return (low * golden_multiplier) + (high * 0xD6E8FEB86659FD93); }
  /// Zero if they are equal.
  std::uint64_t difference(const ChunkKey& other) const { return (low ^ other.low) | (high ^ other.high); }

  std::uint64_t low;
  std::uint64_t high;
};

template <typename Id>
class WordCache {
 public:
  static constexpr std::size_t value_ids = 16 / sizeof(Id);
  /// Longer chunks hardly ever come twice.
  static constexpr std::size_t max_chunk_bytes = 256;

  struct Entry {
    /// Above `value_ids` if the entry has spilled.
    std::size_t count() const { return value.back(); }

    ChunkKey key;
    std::array<Id, value_ids> value;  ///< The ids or a Spill, and last the count.
  };
  using Line = std::array<Entry, 2>;

  /// Two thirds of `max_bytes` go to the lines and one to the arena.
  explicit WordCache(std::size_t max_bytes)
      : max_lines_(std::bit_floor(std::max<std::size_t>(max_bytes / 3 * 2 / sizeof(Line), 2))),
        max_arena_ids_(std::min<std::size_t>(max_bytes / 3 / sizeof(Id), INT32_MAX)) {
    resize(std::min(first_lines, max_lines_));
  }

  /// Finds lines. A copy in a local variable stays in registers, and is valid until `grow_if_crowded`.
  struct Index {
    Line* operator()(const ChunkKey& key) const {
      return lines + static_cast<std::size_t>(key.hash() >> shift);
    }

    Line* lines;
    unsigned shift;
  };
  Index index() { return index_; }

  /// The entry that has `key` if either does.
  static const Entry& candidate(const Line& line, const ChunkKey& key) {
    return line[line[1].key.difference(key) == 0];
  }

  /// Valid until the next `insert`.
  std::optional<std::span<const Id>> find(const ChunkKey& key, std::string_view chunk) const {
    const Entry& entry = candidate(*index_(key), key);
    if (entry.key.difference(key) != 0) return std::nullopt;
    if (entry.count() != spilled) return std::span(entry.value.data(), entry.count());
    const auto spill = load_unaligned<Spill>(entry.value.data());
    const Id* ids = arena_.data() + spill.offset;
    const bool is_long = chunk.size() > ChunkKey::max_short_bytes;
    if (is_long && std::memcmp(ids + spill.count, chunk.data(), chunk.size()) != 0) return std::nullopt;
    return std::span(ids, spill.count);
  }

  void prefetch_spill(const Entry& entry) const {
    const std::uint32_t offset =
        entry.count() == spilled ? load_unaligned<Spill>(entry.value.data()).offset : 0;
    __builtin_prefetch(arena_.data() + offset);
  }

  void insert(const ChunkKey& key, std::string_view chunk, std::span<const Id> ids) {
    Entry entry{key, {}};
    const bool is_long = chunk.size() > ChunkKey::max_short_bytes;
    if (!is_long && ids.size() < value_ids) {
      std::ranges::copy(ids, entry.value.begin());
      entry.value.back() = static_cast<Id>(ids.size());
    } else {
      const std::size_t record_ids =
          ids.size() + (is_long ? (chunk.size() + sizeof(Id) - 1) / sizeof(Id) : 0);
      if (chunk.size() > max_chunk_bytes || record_ids > max_arena_ids_) return;
      if (arena_.size() + record_ids > max_arena_ids_) drop_spills();
      const Spill spill{static_cast<std::uint32_t>(arena_.size()), static_cast<std::uint32_t>(ids.size())};
      Id* const after_ids = std::ranges::copy(ids, arena_.extend(record_ids)).out;
      if (is_long) std::memcpy(after_ids, chunk.data(), chunk.size());
      std::memcpy(entry.value.data(), &spill, sizeof spill);
      entry.value.back() = spilled;
    }
    push(*index_(key), entry);
    ++insertions_;
  }

  /// Growing fourfold costs a third more zeroing than the last table alone, and moves few entries.
  void grow_if_crowded() {
    if (insertions_ > lines_.size() / 2 && lines_.size() < max_lines_) [[unlikely]]
      resize(std::min(lines_.size() * 4, max_lines_));
  }

 private:
  /// The ids are in the arena, followed by the bytes of a long chunk.
  struct Spill {
    std::uint32_t offset;
    std::uint32_t count;
  };
  static constexpr Id spilled = 0xFF;
  static constexpr std::size_t first_lines = 128;

  static void push(Line& line, const Entry& entry) {
    line[1] = line[0];
    line[0] = entry;
  }

  void resize(std::size_t line_count) {
    Buffer<Line> old;
    old.swap(lines_);
    lines_.resize(line_count);
    std::memset(lines_.data(), 0, line_count * sizeof(Line));
    index_ = {lines_.data(), 64U - std::countr_zero(line_count)};
    for (const Line& line : old) {
      for (const Entry* entry : {&line[1], &line[0]}) {
        if (entry->key.low != 0) push(*index_(entry->key), *entry);
      }
    }
  }

  void drop_spills() {
    arena_.clear();
    for (Line& line : lines_) {
      if (line[1].count() == spilled) line[1] = {};
      if (line[0].count() == spilled) line = {line[1], {}};
    }
  }

  std::size_t max_lines_;
  std::size_t max_arena_ids_;
  Buffer<Line> lines_;
  Index index_{};
  Buffer<Id> arena_;
  std::uint64_t insertions_ = 0;
};

}  // namespace tokenloom
