#pragma once

#include <cstdint>

#include "train/word_counts.hpp"

namespace tokenloom {

/// The sum of many WordCounts, with each word once. Unlike a WordTable it is built to be small: the words lie
/// end to end, under an index of eight bytes a slot.
class WordTotals {
 public:
  /// The distinct words must stay under 4 GiB.
  void add(const WordCounts& more);
  const WordCounts& words() const { return words_; }
  /// Leaves it empty.
  WordCounts take();

 private:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t number;  ///< From 1; 0 while empty.
  };

  void make_room(std::size_t word_count);
  /// The first slot on the hash's path that is empty or `matches`.
  template <typename Matches>
  Slot& probe(std::uint32_t hash, const Matches& matches);

  WordCounts words_;
  Buffer<Slot> slots_;
};

}  // namespace tokenloom
