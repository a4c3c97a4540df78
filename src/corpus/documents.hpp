#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text_batch.hpp"
#include "corpus/options.hpp"

namespace tokenloom {

/// Documents as the texts to tokenize: one for each document, or one for each sentence.
struct DocumentBatch {
  TextBatch texts;
  Buffer<std::uint32_t> document_sizes;  ///< Texts in each document.
  Buffer<float> weights;                 ///< Of each text; empty unless they are turns.

  void clear() {
    texts.clear();
    document_sizes.clear();
    weights.clear();
  }
};

/// Adds documents to a batch, cutting them into sentences if there is a rule. No cut loses the space between
/// two sentences: the later one keeps the whitespace before it, or gets one space, so byte-level BPE never
/// sees "sat.It". All text must be valid UTF-8.
class DocumentBuilder {
 public:
  DocumentBuilder(DocumentBatch& batch, std::optional<SentenceRule> rule) : batch_(batch), rule_(rule) {
    begin();
  }
  /// One whose sentences, or else lines, are the turns of dialogues.
  static DocumentBuilder of_dialogues(DocumentBatch& batch) {
    DocumentBuilder builder(batch, SentenceRule::line);
    builder.holds_turns_ = true;
    return builder;
  }

  /// Where to write up to `byte_count` bytes of the current document's text. Follow with `wrote`.
  char* room(std::size_t byte_count) { return batch_.texts.bytes.room(byte_count); }
  void wrote(std::size_t byte_count) { batch_.texts.bytes.extend(byte_count); }
  /// Adds a sentence that is not to be cut further. A document has either these or plain text.
  void add_sentence(std::string_view sentence);
  bool holds_turns() const { return holds_turns_; }
  /// Adds a turn, with one space between its words and none around them.
  void add_turn(std::string_view turn, float weight);
  /// Forgets what the current document has so far.
  void discard();
  void end_document();

  void add_document(std::string_view text) {
    batch_.texts.bytes.append(text);
    end_document();
  }

 private:
  void begin();
  void cut_at_line_ends();

  DocumentBatch& batch_;
  std::optional<SentenceRule> rule_;
  bool holds_turns_ = false;
  std::size_t first_byte_ = 0;
  std::size_t first_text_ = 0;
};

}  // namespace tokenloom
