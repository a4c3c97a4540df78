#pragma once

#include <cstdint>

#include "base/text_batch.hpp"

namespace tokenloom {

/// Words and how often each occurs, in an order that must decide nothing. A word may be listed more than
/// once.
struct WordCounts {
  TextBatch words;
  Buffer<std::uint64_t> counts;

  std::size_t size() const { return counts.size(); }
  void clear() {
    words.clear();
    counts.clear();
  }
};

}  // namespace tokenloom
