#pragma once

#include <bit>
#include <cstdint>

#include "base/buffer.hpp"
#include "tokenizer/hash.hpp"
#include "train/token_pair.hpp"

namespace tokenloom {

/// The current counts of some pairs.
class PairCounts {
 public:
  PairCounts() { resize(1024); }

  void insert(TokenPair pair, std::uint64_t count) {
    if (++size_ * 2 > slots_.size()) resize(slots_.size() * 2);
    find(pair.key()) = {pair.key(), count};
  }
  /// Does nothing for a pair that is not here.
  void lower(TokenPair pair, std::uint64_t amount) {
    Slot& slot = find(pair.key());
    slot.count -= slot.key == no_key ? 0 : amount;
  }
  std::uint64_t operator[](TokenPair pair) { return find(pair.key()).count; }
  void prefetch(TokenPair pair) const { __builtin_prefetch(&slots_[home(pair.key())]); }

 private:
  struct Slot {
    std::uint64_t key;
    std::uint64_t count;
  };
  static constexpr std::uint64_t no_key = UINT64_MAX;

  std::size_t home(std::uint64_t key) const {
    return static_cast<std::size_t>(key * golden_multiplier >> shift_);
  }
  /// The key's slot, or the empty one where it belongs.
  Slot& find(std::uint64_t key) {
    std::size_t index = home(key);
    while (slots_[index].key != key && slots_[index].key != no_key) index = (index + 1) & (slots_.size() - 1);
    return slots_[index];
  }
  void resize(std::size_t slot_count) {
    Buffer<Slot> old;
    old.swap(slots_);
    slots_.assign(slot_count, {no_key, 0});
    shift_ = 64 - std::countr_zero(slot_count);
    for (const Slot& slot : old) {
      if (slot.key != no_key) find(slot.key) = slot;
    }
  }

  Buffer<Slot> slots_;
  std::size_t size_ = 0;
  int shift_ = 0;
};

}  // namespace tokenloom
