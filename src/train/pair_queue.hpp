#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "train/token_pair.hpp"

namespace tokenloom {

struct Candidate {
  std::uint64_t count;  ///< At least the pair's true count.
  TokenPair pair;
  /// The list of where the pair occurs.
  std::uint32_t first_place;
  std::uint32_t place_count;

  /// The commonest comes first, then the lowest left id, then the lowest right id, as in Hugging Face.
  bool operator<(const Candidate& other) const {
    return count != other.count ? count < other.count : pair.key() > other.pair.key();
  }
};

/// The pairs that may yet be merged. Counts only fall, and a new pair is never commoner than the last one
/// taken. So the queue can keep outdated counts and put them right as they near the top. Most pairs never do:
/// they wait unsorted in tiers by count, and only the highest tier is a heap.
class PairQueue {
 public:
  /// Pairs rarer than `min_count`, which is at least 1, are dropped.
  explicit PairQueue(std::uint64_t min_count) : min_count_(min_count) {}

  std::uint64_t min_count() const { return min_count_; }

  void add(const Candidate& candidate) {
    if (candidate.count < min_count_) return;
    const std::size_t tier = tier_of(candidate.count);
    if (tier < top_tier_) return tiers_[tier].push_back(candidate);
    heap_.push_back(candidate);
    std::push_heap(heap_.begin(), heap_.end());
  }

  /// `recount(Candidate&)` makes a count true.
  template <typename Recount>
  std::optional<Candidate> take_best(const Recount& recount) {
    while (!heap_.empty() || top_tier_ > 0) {
      if (heap_.empty()) {
        for (auto& tier = tiers_[--top_tier_]; !tier.empty(); tier.pop_front()) {
          recount(tier.front());
          add(tier.front());
        }
        continue;
      }
      std::pop_heap(heap_.begin(), heap_.end());
      Candidate best = heap_.back();
      heap_.pop_back();
      const std::uint64_t believed = best.count;
      recount(best);
      if (best.count == believed) return best;
      add(best);
    }
    return std::nullopt;
  }

 private:
  /// Eight tiers for each doubling.
  static constexpr std::size_t tier_count = 8 * 62;
  static std::size_t tier_of(std::uint64_t count) {
    const int shift = std::max(60 - std::countl_zero(count), 0);
    return static_cast<std::size_t>(8 * shift + (count >> shift));
  }

  std::uint64_t min_count_;
  std::vector<std::deque<Candidate>> tiers_{tier_count};
  std::size_t top_tier_ = tier_count;  ///< This and those above it are in the heap.
  std::vector<Candidate> heap_;
};

}  // namespace tokenloom
