#include "train/pair_queue.hpp"

#include <bit>

#include "tokenizer/hash.hpp"

namespace tokenloom {

PairQueue::PairQueue(std::uint64_t min_count) : min_count_(min_count) { rebuild(); }

std::size_t PairQueue::home(std::uint64_t key) const {
  return static_cast<std::size_t>(key * golden_multiplier >> shift_);
}

PairQueue::Slot& PairQueue::find(std::uint64_t key) {
  std::size_t index = home(key);
  while (slots_[index].key != key && slots_[index].key != no_key) index = (index + 1) & (slots_.size() - 1);
  return slots_[index];
}

// Pairs that have become too rare are left behind.
void PairQueue::rebuild() {
  Buffer<Slot> kept;
  kept.swap(slots_);
  used_slots_ = 0;
  for (const Slot slot : kept) {
    kept[used_slots_] = slot;
    used_slots_ += slot.count >= min_count_ ? 1U : 0U;
  }
  kept.resize(used_slots_);
  slots_.assign(std::bit_ceil(std::max<std::size_t>(used_slots_ * 4, 1024)), {no_key, 0});
  shift_ = 64U - static_cast<unsigned>(std::countr_zero(slots_.size()));
  for (const Slot& slot : kept) find(slot.key) = slot;
}

void PairQueue::add(const Candidate& candidate) {
  if (used_slots_ * 2 >= slots_.size()) rebuild();
  find(candidate.pair.key()) = {candidate.pair.key(), candidate.count};
  ++used_slots_;
  heap_.push(candidate);
}

std::optional<PairQueue::Candidate> PairQueue::take_best() {
  while (!heap_.empty()) {
    Candidate best = heap_.top();
    heap_.pop();
    const std::uint64_t count = find(best.pair.key()).count;
    if (count == best.count) return best;
    best.count = count;
    if (count >= min_count_) heap_.push(best);
  }
  return std::nullopt;
}

}  // namespace tokenloom
