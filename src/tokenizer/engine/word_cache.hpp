#pragma once

// The ids of chunks seen before, laid out so that a look-up reads one cache line and takes no branch.
//
// A line holds two entries, each 16 bytes of key and 16 of value. A chunk of up to 16 bytes is its own key. A
// longer one has its size and hash for a key. Its bytes, and any ids that do not fit in a value, spill into
// an arena. A new entry pushes out the older of the two in its line, so a full cache goes on adapting. No
// result depends on what it holds.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/buffer.hpp"
#include "tokenizer/engine/cache_line.hpp"
#include "tokenizer/hash.hpp"
#include "tokenizer/padded.hpp"
#include "tokenizer/short_key.hpp"

namespace tokenloom {

/// All chunks and ids given to it must lie in Buffers, as it reads past their ends.
template <typename Id>
class WordCache {
 public:
  static constexpr std::size_t inline_ids = sizeof CacheValue::payload / std::min<std::size_t>(sizeof(Id), 3);
  /// Chunks that need more hardly ever come twice.
  static constexpr std::size_t max_record_bytes = 256;

  /// Up to two thirds of `max_bytes` go to the lines, and one third to the arena. With dear misses it grows
  /// sooner.
  WordCache(std::size_t max_bytes, bool has_dear_misses)
      : has_dear_misses_(has_dear_misses),
        max_lines_(
            std::bit_floor(std::clamp<std::size_t>(max_bytes / 3 * 2 / sizeof(CacheLine), 2, 1 << 24))),
        max_arena_ids_(std::min<std::size_t>(max_bytes / 3 / sizeof(Id), INT32_MAX)) {
    resize(std::min(first_lines, max_lines_));
    arena_.reserve(1);
  }

  /// The first byte of a long chunk's key is zero, unlike that of any short one.
  static ShortKey key_of(std::string_view chunk) {
    if (!is_long(chunk)) return ShortKey::of(chunk.data(), chunk.size());
    return {std::uint64_t{chunk.size()} << 8, chunk.size() > max_record_bytes ? 0 : hash_token_bytes(chunk)};
  }

  static bool fits_inline(std::span<const Id> ids) { return !ids.empty() && ids.size() <= inline_ids; }
  static void set_inline(CacheValue& value, std::span<const Id> ids) {
    if constexpr (sizeof(Id) == 2) {
      std::memcpy(&value, ids.data(), sizeof value);
    } else {
      for (std::size_t index = 0; index < inline_ids; ++index)
        std::memcpy(reinterpret_cast<char*>(&value) + 3 * index, ids.data() + index, sizeof(Id));
    }
    value.id_count = static_cast<std::uint8_t>(ids.size());
  }

  /// Valid until `grow_if_needed`.
  CacheIndex index() const { return index_; }

  void prefetch_spill(const ShortKey& key) const {
    const CacheLine& line = index_[key];
    const CacheValue& value = line.values[line.keys[0].difference(key) != 0];
    __builtin_prefetch(arena_.data() +
                       (load_unaligned<Spill>(&value).offset & -std::uint32_t{value.id_count == 0}));
  }

  /// Finds only what `probe_cache` does not. Valid until the next `insert`.
  std::optional<std::span<const Id>> find_spilled(const ShortKey& key, std::string_view chunk) const {
    const CacheLine& line = index_[key];
    const std::size_t entry = line.keys[0].difference(key) != 0;
    if (line.keys[entry].difference(key) != 0 || !is_spilled(line, entry)) return std::nullopt;
    const auto spill = load_unaligned<Spill>(&line.values[entry]);
    const Id* ids = arena_.data() + spill.offset;
    if (is_long(chunk) && !equal_padded(reinterpret_cast<const char*>(ids + spill.count),
                                        std::to_address(chunk.begin()), chunk.size()))
      return std::nullopt;
    return std::span(ids, spill.count);
  }

  void insert(const ShortKey& key, std::string_view chunk, std::span<const Id> ids) {
    CacheLine& line = index_[key];
    // A word that came twice in one slab may not have been noticed.
    if (line.keys[0].difference(key) == 0 || line.keys[1].difference(key) == 0) return;
    // The value is made in place, as reading it whole just after writing it in parts would stall.
    if (!is_long(chunk) && fits_inline(ids)) {
      push(line, key, {});
      set_inline(line.values[0], ids);
    } else if (const std::optional<Spill> place = spill(is_long(chunk) ? chunk : chunk.substr(0, 0), ids)) {
      push(line, key, {});
      std::memcpy(line.values.data(), &*place, sizeof *place);
    } else {
      return;
    }
    ++insertions_;
  }

  /// If it is crowded, or too small for the words that so much more text is likely to bring.
  void grow_if_needed(std::uint64_t coming_bytes) {
    const std::size_t tolerated =
        lines_.size() * (lines_.size() < large_lines ? 1 : 2) / (has_dear_misses_ ? 2 : 1);
    const std::uint64_t likely =
        std::max(std::min<std::uint64_t>(coming_bytes / 32, large_lines), coming_bytes / 192);
    const auto wanted = static_cast<std::size_t>(std::min<std::uint64_t>(
        std::max<std::uint64_t>(likely, insertions_ > tolerated ? lines_.size() * 4 : 0), max_lines_));
    if (wanted >= lines_.size() * 2) [[unlikely]]
      resize(std::bit_floor(wanted));
  }

 private:
  /// Where the ids are in the arena. The bytes of a long chunk follow them.
  struct Spill {
    std::uint32_t offset;
    std::uint32_t count;
  };

  static constexpr std::size_t first_lines = 256;
  /// From here on, fresh memory costs more than the misses of a crowded table for a good while. WebAssembly
  /// gets its memory in small pages, which cost many times more.
#ifdef __wasm__
  static constexpr std::size_t large_lines = 1 << 12;
#else
  static constexpr std::size_t large_lines = 1 << 18;
#endif

  static bool is_long(std::string_view chunk) { return chunk.size() > ShortKey::max_bytes; }
  static bool is_spilled(const CacheLine& line, std::size_t entry) {
    return line.values[entry].id_count == 0 && line.keys[entry].low != 0;
  }

  static void push(CacheLine& line, const ShortKey& key, const CacheValue& value) {
    line.keys[1] = std::exchange(line.keys[0], key);
    line.values[1] = std::exchange(line.values[0], value);
  }

  std::optional<Spill> spill(std::string_view bytes, std::span<const Id> ids) {
    const std::size_t record_ids = ids.size() + (bytes.size() + sizeof(Id) - 1) / sizeof(Id);
    if (record_ids > std::min(max_record_bytes / sizeof(Id), max_arena_ids_)) return std::nullopt;
    if (arena_.size() + record_ids > max_arena_ids_) drop_spills();
    if (arena_.size() + record_ids > arena_.capacity()) grow_arena(arena_.size() + record_ids);
    const Spill place{static_cast<std::uint32_t>(arena_.size()), static_cast<std::uint32_t>(ids.size())};
    Id* const record = arena_.extend(record_ids);
    copy_padded(record, ids.data(), ids.size_bytes());
    copy_padded(record + ids.size(), bytes.data(), bytes.size());
    return place;
  }

  /// Pages cost nothing until they are written, so large steps are cheaper than copying often.
  void grow_arena(std::size_t needed) {
    Buffer<Id> larger;
    larger.reserve(needed > max_arena_ids_ / 16 ? max_arena_ids_ : needed * 8);
    larger.append(arena_);
    arena_.swap(larger);
  }

  /// An index is the top bits of a hash, so each old line fills the next few new ones. Running out of memory
  /// leaves the cache whole, since another thread may go on with it.
  void resize(std::size_t line_count) {
    const Buffer<CacheLine> old = std::exchange(lines_, Buffer<CacheLine>::of_zeros(line_count));
    index_ = {lines_.data(), 32 - std::countr_zero(line_count)};
    for (const CacheLine& line : old) {
      // A vacant entry hashes to the first line. Sending it to a dummy spares a branch that is hard to
      // predict.
      for (const std::size_t entry : {1, 0}) {
        CacheLine dummy{};
        CacheLine* const targets[] = {&dummy, &index_[line.keys[entry]]};
        push(*targets[line.keys[entry].low != 0], line.keys[entry], line.values[entry]);
      }
    }
  }

  void drop_spills() {
    arena_.clear();
    for (CacheLine& line : lines_) {
      const CacheLine old = std::exchange(line, {});
      for (const std::size_t entry : {1, 0}) {
        if (old.values[entry].id_count != 0) push(line, old.keys[entry], old.values[entry]);
      }
    }
  }

  bool has_dear_misses_;
  std::size_t max_lines_;
  std::size_t max_arena_ids_;
  Buffer<CacheLine> lines_;
  CacheIndex index_{};
  Buffer<Id> arena_;
  std::uint64_t insertions_ = 0;
};

}  // namespace tokenloom
