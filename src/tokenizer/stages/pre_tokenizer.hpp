#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/stages/split_pattern.hpp"
#include "tokenizer/stages/text_pattern.hpp"

namespace tokenloom {

/// Hugging Face's pre-tokenizers, taken apart into steps that each split words or rewrite them.
struct PreTokenizerStep {
  enum class Kind : std::uint8_t {
    pattern,       ///< Splits by one of our own patterns.
    split,         ///< Splits at the matches of `delimiter`.
    digits,        ///< Splits at each digit.
    punctuation,   ///< Splits at each punctuation mark.
    prefix_space,  ///< Puts a space before each word that has none.
    metaspace,     ///< Writes spaces as `mark`, and may put one in front.
  };
  /// What becomes of the delimiters.
  enum class Behavior : std::uint8_t {
    removed,
    isolated,
    merged_with_previous,
    merged_with_next,
    contiguous
  };
  /// Which words get a mark in front.
  enum class Prepend : std::uint8_t { always, first, never };

  Kind kind;
  SplitPattern pattern{};
  TextPattern delimiter{};
  Behavior behavior = Behavior::isolated;
  bool invert = false;  ///< What does not match is the delimiter.
  std::string mark{};
  Prepend prepend = Prepend::never;
};
using PreTokenizer = std::vector<PreTokenizerStep>;

/// Whether it is BertPreTokenizer and nothing else, as WordPiece needs.
inline bool is_bert_split(std::span<const PreTokenizerStep> steps) {
  return steps.size() == 1 && steps[0].kind == PreTokenizerStep::Kind::pattern &&
         steps[0].pattern == SplitPattern::bert;
}

/// Runs a pre-tokenizer, and holds the words of the last text.
class WordSplitter {
 public:
  /// `origins` are those of `text`'s bytes, or empty. Without them, `starts_text` says whether nothing came
  /// before.
  void split(const PreTokenizer& steps, std::string_view text, std::span<const ByteSpan> origins,
             bool starts_text);

  /// Places in `text()`, none empty.
  std::span<const ByteSpan> words() const { return words_; }
  /// The text that was given, or a rewritten one.
  std::string_view text() const { return text_; }
  std::span<const ByteSpan> origins() const { return origins_; }

 private:
  void split_by_pattern(SplitPattern pattern, ByteSpan word);
  void split_at_delimiters(const PreTokenizerStep& step, ByteSpan word);
  void rewrite(const PreTokenizerStep& step, bool starts_text);

  std::string_view text_;
  std::span<const ByteSpan> origins_;
  Buffer<ByteSpan> words_;
  Buffer<ByteSpan> next_words_;
  Buffer<ByteSpan> delimiters_;
  std::array<Bytes, 2> texts_;  ///< The first is written next.
  std::array<Origins, 2> rewritten_origins_;
};

}  // namespace tokenloom
