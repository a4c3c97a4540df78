#pragma once

#include <array>
#include <cstdint>

#include "tokenizer/engine/probe.hpp"
#include "tokenizer/engine/scanner.hpp"
#include "train/word_table.hpp"

namespace tokenloom {

/// Counts the words of GPT-2's pattern. Each thread needs its own, and hands on its counts now and then.
class WordCounter {
 public:
  /// The texts must be valid UTF-8. No word crosses the end of one.
  void count(const TextBatch& texts);
  /// Whether it is time to `drain`, which keeps a counter under about 150 MB.
  bool is_full() const;
  /// Replaces `out` with all that was counted since the last call.
  void drain(WordCounts& out);

 private:
  void count_slab();

  WordTable chunks_;
  Scan scan_;
  Buffer<std::uint32_t> chunks_until_;

  // For each chunk of the slab.
  alignas(64) std::array<ShortKey, Scan::slab_bytes> keys_;
  alignas(64) std::array<std::uint32_t, Scan::slab_bytes + prefetch_distance> line_offsets_;
  std::array<std::uint16_t, Scan::slab_bytes + 1> set_aside_;
};

}  // namespace tokenloom
