#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/text_batch.hpp"
#include "tokenizer/stages/inner_cuts.hpp"

namespace tokenloom {

/// Where text can safely be cut into chunks, each of which encodes alone as it does in context. Cuts are a
/// subset of the true word boundaries, so a chunk is usually one word and sometimes several.
enum class CutRule : std::uint8_t {
  gpt2,
  bert,               ///< Whitespace belongs to no chunk.
  bert_han,           ///< Han characters stand alone too.
  gpt2_after_digits,  ///< For GPT-2's pattern on text that is first split at digits.
  cl100k,             ///< Qwen's pattern too.
  o200k,
  spaces,            ///< Before each run of spaces.
  marks,             ///< Before each run of U+2581.
  spaces_and_marks,  ///< Before each run of both.
  none,              ///< Each text is one chunk.
};

/// A pass over a batch of texts, a slab at a time. No chunk crosses the end of a text.
struct Scan {
  /// Large enough to have some dozens of misses to overlap, small enough to stay near L1.
  static constexpr std::size_t slab_bytes = 8192;

  /// Starts again, on `batch`, which must hold some bytes.
  void start(const TextBatch& batch);
  bool finished() const { return offset > texts->bytes.size(); }
  /// Finds the chunks that end in the next slab. For each text that ends there, sets `chunks_until[text]` to
  /// the number of these chunks that are not in later texts.
  void advance(CutRule rule, std::uint32_t* chunks_until);

  InnerCuts inner_cuts;  ///< Further cuts, for the rules that cut at spaces or marks.
  const TextBatch* texts = nullptr;
  std::size_t offset = 0;      ///< Bytes scanned.
  std::size_t text_count = 0;  ///< Texts that have ended.

  /// Chunk i is the bytes from begins[i] to ends[i]. Both have room for whole vectors to be stored.
  std::size_t chunk_count = 0;
  std::array<std::uint32_t, slab_bytes + 128> begins;
  const std::uint32_t* ends = nullptr;

  // What one slab leaves for the next. A chunk that is still open begins at begins[chunk_count].
  bool chunk_open = false;
  std::array<std::uint64_t, 10> carried{};
  std::array<std::uint32_t, slab_bytes + 128> separate_ends;
};

}  // namespace tokenloom
