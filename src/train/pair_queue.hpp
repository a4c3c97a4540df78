#pragma once

#include <cstdint>
#include <optional>
#include <queue>

#include "base/buffer.hpp"

namespace tokenloom {

struct TokenPair {
  std::uint32_t left;
  std::uint32_t right;

  std::uint64_t key() const { return std::uint64_t{left} << 32 | right; }
};

/// The pairs that may yet be merged. A pair is added once, with the highest count that it will ever have. So
/// the heap can keep outdated counts, and an entry is put right only when it comes to the top.
class PairQueue {
 public:
  struct Candidate {
    std::uint64_t count;
    TokenPair pair;
    /// The caller's list of where the pair occurs.
    std::uint32_t first_place;
    std::uint32_t place_count;

    /// The commonest comes first, then the lowest left id, then the lowest right id, as in Hugging Face.
    bool operator<(const Candidate& other) const {
      return count != other.count ? count < other.count : pair.key() > other.pair.key();
    }
  };

  /// Pairs rarer than `min_count`, which is at least 1, never come out.
  explicit PairQueue(std::uint64_t min_count);

  std::uint64_t min_count() const { return min_count_; }
  void add(const Candidate& candidate);
  /// Does nothing for a pair that was never added.
  void lower(TokenPair pair, std::uint64_t amount) {
    Slot& slot = find(pair.key());
    slot.count -= slot.key == no_key ? 0 : amount;
  }
  void prefetch(TokenPair pair) const { __builtin_prefetch(&slots_[home(pair.key())]); }
  std::optional<Candidate> take_best();

 private:
  struct Slot {
    std::uint64_t key;
    std::uint64_t count;
  };
  static constexpr std::uint64_t no_key = UINT64_MAX;

  std::size_t home(std::uint64_t key) const;
  /// The key's slot, or the empty one where it belongs.
  Slot& find(std::uint64_t key);
  void rebuild();

  std::uint64_t min_count_;
  std::priority_queue<Candidate> heap_;
  Buffer<Slot> slots_;
  std::size_t used_slots_ = 0;
  unsigned shift_ = 0;
};

}  // namespace tokenloom
