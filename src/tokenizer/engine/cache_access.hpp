#pragma once

#include <hwy/cache_control.h>

#include <memory>
#include <mutex>
#include <shared_mutex>

#include "tokenizer/engine/word_cache.hpp"
#include "tokenizer/shared_cache.hpp"

namespace tokenloom {

/// An engine's way to its word cache. If that is shared, a slab is looked up under a lock for reading, and
/// new words are added only when nobody reads. Until then they wait here, and the thread goes on.
template <typename Id>
class CacheAccess {
 public:
  using Cache = WordCache<Id>;

  CacheAccess(std::size_t max_bytes, bool has_dear_misses, std::shared_ptr<SharedCache> shared)
      : shared_(std::move(shared)) {
    std::unique_lock<std::shared_mutex> lock;
    if (is_shared()) {
      lock = std::unique_lock(shared_->mutex);
      cache_ = std::static_pointer_cast<Cache>(shared_->words.lock());
    }
    if (!cache_) cache_ = std::make_shared<Cache>(max_bytes, has_dear_misses);
    if (is_shared()) shared_->words = cache_;
  }

  void expect(std::uint64_t text_bytes) { expected_bytes_ = text_bytes; }

  /// Calls `look(cache)`.
  template <typename Look>
  void read(const Look& look) {
    std::shared_lock<std::shared_mutex> lock;
    if (is_shared()) {
      lock = lock_for_reading();
      copies_.clear();
    }
    look(std::as_const(*cache_));
  }

  /// Call within `read`, before `hold` is called that many times.
  void prepare_to_hold(std::size_t count) {
    if (is_shared()) copies_.reserve(count * Cache::max_record_bytes / sizeof(Id));
  }
  /// Makes ids that lie in the cache last until `write`.
  std::span<const Id> hold(std::span<const Id> ids) {
    if (!is_shared()) return ids;
    Id* const copy = copies_.extend(ids.size());
    copy_padded(copy, ids.data(), ids.size_bytes());
    return {copy, ids.size()};
  }

  /// Calls `list(add)`, which calls `add(key, chunk, ids)` for each new word.
  template <typename List>
  void write(const List& list) {
    std::unique_lock<std::shared_mutex> lock;
    if (is_shared()) {
      lock = std::unique_lock(shared_->mutex, std::try_to_lock);
      if (!lock) return list([this](const auto&... word) { put_off(word...); });
    }
    Cache& cache = *cache_;
    cache.grow_if_needed(std::exchange(expected_bytes_, 0));
    if (is_shared()) add_waiting();
    list([&cache](const auto&... word) { cache.insert(word...); });
  }

 private:
  struct Waiting {
    ShortKey key;
    std::size_t chunk_size;
    std::size_t id_count;
  };
  /// Any more are forgotten, which costs only time.
  static constexpr std::size_t most_waiting = 4096;

  bool is_shared() const {
#ifdef __wasm__
    return false;
#else
    return shared_ != nullptr;
#endif
  }

  /// Adding a slab's words takes less time than going to sleep.
  std::shared_lock<std::shared_mutex> lock_for_reading() const {
    std::shared_lock lock(shared_->mutex, std::defer_lock);
    for (int turn = 0; turn < 4096; ++turn) {
      if (lock.try_lock()) return lock;
      hwy::Pause();
    }
    lock.lock();
    return lock;
  }

  void put_off(const ShortKey& key, std::string_view chunk, std::span<const Id> ids) {
    if (waiting_.size() == most_waiting || std::max(chunk.size(), ids.size_bytes()) > Cache::max_record_bytes)
      return;
    // All room comes first, so that running out of memory leaves the three lists in step.
    waiting_chunks_.room(chunk.size() + 1);
    waiting_ids_.room(ids.size() + 1);
    waiting_.push_back({key, chunk.size(), ids.size()});
    copy_padded(waiting_chunks_.extend(chunk.size()), std::to_address(chunk.begin()), chunk.size());
    copy_padded(waiting_ids_.extend(ids.size()), ids.data(), ids.size_bytes());
  }

  void add_waiting() {
    const char* chunk = waiting_chunks_.data();
    const Id* ids = waiting_ids_.data();
    for (const Waiting& word : waiting_) {
      cache_->insert(word.key, {chunk, word.chunk_size}, {ids, word.id_count});
      chunk += word.chunk_size;
      ids += word.id_count;
    }
    waiting_.clear();
    waiting_chunks_.clear();
    waiting_ids_.clear();
  }

  std::shared_ptr<SharedCache> shared_;
  std::shared_ptr<Cache> cache_;
  std::uint64_t expected_bytes_ = 0;

  Buffer<Id> copies_;
  Buffer<Waiting> waiting_;
  Bytes waiting_chunks_;
  Buffer<Id> waiting_ids_;
};

}  // namespace tokenloom
