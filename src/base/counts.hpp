#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tokenloom {

enum class Counter : std::uint8_t {
  documents,
  sequences,
  tokens,
  unknown_tokens,
  bad_records,
  empty_documents,
  empty_sentences,
  text_bytes,
  words,
  distinct_words,
  merges,
  vocabulary_entries,
  examples,
  label_0,
  label_1,
  example_tokens,
  chosen_tokens,
  masked_tokens,
  replaced_tokens,
  kept_tokens,
  truncated_examples,
  truncated_tokens,
  blank_lines,
  header_rows,
  quoted_lines,
  learned_tokens,
  short_documents,
  long_documents,
  dropped_responses,
  unused_turns,
  validation_documents,
  validation_examples,
};

/// The counters as the manifest spells them, in their order.
inline constexpr auto counter_names = std::to_array<std::string_view>({
    "documents",
    "sequences",
    "tokens",
    "unknown_tokens",
    "bad_records",
    "empty_documents",
    "empty_sentences",
    "text_bytes",
    "words",
    "distinct_words",
    "merges",
    "vocabulary_entries",
    "examples",
    "label_0",
    "label_1",
    "example_tokens",
    "chosen_tokens",
    "masked_tokens",
    "replaced_tokens",
    "kept_tokens",
    "truncated_examples",
    "truncated_tokens",
    "blank_lines",
    "header_rows",
    "quoted_lines",
    "learned_tokens",
    "short_documents",
    "long_documents",
    "dropped_responses",
    "unused_turns",
    "validation_documents",
    "validation_examples",
});

inline std::string_view name_of(Counter counter) {
  return counter_names.at(static_cast<std::size_t>(counter));
}

/// What a run has seen, made and dropped. Each task counts its own share.
class Counts {
 public:
  std::uint64_t& operator[](Counter counter) { return values_[static_cast<std::size_t>(counter)]; }
  std::uint64_t operator[](Counter counter) const { return values_[static_cast<std::size_t>(counter)]; }
  Counts& operator+=(const Counts& other) {
    for (std::size_t index = 0; index < values_.size(); ++index) values_[index] += other.values_[index];
    return *this;
  }

 private:
  std::array<std::uint64_t, counter_names.size()> values_{};
};

}  // namespace tokenloom
