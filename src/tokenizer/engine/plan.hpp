#pragma once

#include <cstdint>

#include "tokenizer/definition.hpp"
#include "tokenizer/engine/scanner.hpp"

namespace tokenloom {

/// How a tokenizer's steps are shared out. Those that run early see whole texts, in the Segmenter. The others
/// see only the chunks that miss the cache. The default is right for every tokenizer: all runs early, and a
/// chunk is a word.
struct EncodingPlan {
  /// Which segments get a space in front: all, or some of those that do not start with one.
  enum class Prefix : std::uint8_t { none, always, all, all_unmarked, first_unmarked, printable_ascii };
  /// `replaced` means that the prefix and the late steps do its work.
  enum class Normalizing : std::uint8_t { early, late, replaced };
  /// Where the late work amounts to writing U+2581, if a chunk has no odd characters.
  enum class Marks : std::uint8_t { none, one_a_word, one_a_space };

  Normalizing normalizing = Normalizing::early;
  bool splits_early = true;
  bool tracks_origins = false;
  Prefix prefix = Prefix::none;

  CutRule cuts = CutRule::none;
  InnerCuts inner_cuts{};
  Marks marks = Marks::none;
  PreTokenizer late_steps{};  ///< If there are none, `pattern` splits chunks.
  SplitPattern pattern = SplitPattern::whole;
};

/// With inner cuts, a chunk that starts so may go on with a word, and gets no mark. So a text that starts so
/// needs a prefix.
inline bool starts_with_printable_ascii(std::string_view text) {
  return static_cast<unsigned>(text[0] - '!') <= '~' - '!';
}

/// The plan that leaves the most to the cache, among those that provably give the same ids.
EncodingPlan plan_encoding(const TokenizerDefinition& definition, bool allow_special);

}  // namespace tokenloom
