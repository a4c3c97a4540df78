#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dataset/dataset.hpp"
#include "format/read/shard_reader.hpp"

namespace tokenloom {

/// What became of some tokens. The three kinds of chosen token are shown as they were before masking.
enum class Mark : char { plain = 'p', masked = 'm', replaced = 'r', kept = 'k', learned = 'l' };

struct Span {
  std::string text;  ///< From the corpus, so hosts must show it as plain text.
  Mark mark = Mark::plain;
  bool starts_segment = false;
};

/// An example as people read it.
struct Sample {
  std::uint64_t length = 0;  ///< In tokens. Only the first `most_sampled_tokens` are in the spans.
  std::optional<std::uint64_t> label{};
  std::vector<Span> spans{};
};
inline constexpr std::size_t most_sampled_tokens = 1024;

/// The field that holds this, if the layout has one.
const std::vector<double>* find_row(const Layout& layout, const Record& record, Content content);
/// A record's tokens, less its padding.
std::size_t length_of(const Layout& layout, const Record& record);

/// The record's shapes and ranges must be sound.
Sample decode_sample(const Layout& layout, const Record& record, const Tokenizer& tokenizer);
/// A dataset's first few examples. A manifest keeps them, so that they can be shown without the tokenizer.
std::vector<Sample> first_samples(Dataset& dataset, Objective& objective, std::uint64_t epoch,
                                  const Tokenizer& tokenizer);

/// As a text, and a string such as "|p12 m4": for each span, "|" if it starts a segment, its mark, and its
/// size in bytes.
void write_sample(const Sample& sample, JsonNode node);
Sample read_sample(JsonValue value);

}  // namespace tokenloom
