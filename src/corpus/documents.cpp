#include "corpus/documents.hpp"

#include "corpus/lines.hpp"
#include "unicode/properties.hpp"
#include "unicode/sentences.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

void DocumentBuilder::begin() {
  first_byte_ = batch_.texts.bytes.size();
  first_text_ = batch_.texts.size();
}

void DocumentBuilder::discard() {
  batch_.texts.bytes.resize(first_byte_);
  batch_.texts.ends.resize(first_text_);
  if (holds_turns_) batch_.weights.resize(first_text_);
}

void DocumentBuilder::add_turn(std::string_view turn, float weight) {
  turn = unicode::trim(turn);
  char* out = room(turn.size());
  bool after_space = false;
  while (!turn.empty()) {
    const char* at = &turn.front();
    const auto [code_point, size] = unicode::decode(at);
    const bool is_space = unicode::is_trimmed_space(code_point);
    // Most text is ASCII, where nothing should branch on where the spaces fall.
    if (size == 1 || is_space) [[likely]] {
      *out = is_space ? ' ' : *at;
      out += is_space && after_space ? 0 : 1;
    } else {
      out = std::copy_n(at, size, out);
    }
    after_space = is_space;
    turn.remove_prefix(size);
  }
  batch_.texts.bytes.set_end(out);
  batch_.texts.end_text();
  batch_.weights.push_back(weight);
}

void DocumentBuilder::add_sentence(std::string_view sentence) {
  if (sentence.empty()) return;
  if (holds_turns_) return add_turn(sentence, 1);
  Bytes& bytes = batch_.texts.bytes;
  if (rule_ != SentenceRule::given && bytes.size() > first_byte_ &&
      !unicode::is_trimmed_space(unicode::decode(&sentence.front()).code_point) &&
      !unicode::is_trimmed_space(unicode::decode_before(bytes.end()).code_point)) {
    bytes.push_back(' ');
  }
  bytes.append(sentence);
  if (rule_) batch_.texts.end_text();
}

// In place: a line's added space fits where the line end before it was.
void DocumentBuilder::cut_at_line_ends() {
  Bytes& bytes = batch_.texts.bytes;
  const std::string_view text = bytes_of(bytes).substr(first_byte_);
  bytes.resize(first_byte_);
  each_line(text, [&](std::string_view rest) {
    // A JSON string may still hold CRs.
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find('\r'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      const std::string_view sentence = unicode::trim(line);
      if (sentence.empty()) continue;
      if (bytes.size() > first_byte_) bytes.push_back(' ');
      std::memmove(bytes.extend(sentence.size()), sentence.data(), sentence.size());
      batch_.texts.end_text();
    }
  });
}

void DocumentBuilder::end_document() {
  TextBatch& texts = batch_.texts;
  const std::string_view text = bytes_of(texts.bytes).substr(first_byte_);
  if (texts.size() == first_text_ && !text.empty()) {
    if (holds_turns_) {
      const std::string lines(text);
      discard();
      each_line(lines, [&](std::string_view line) {
        if (!is_blank(line)) add_turn(line, 1);
      });
    } else if (!rule_ || rule_ == SentenceRule::given) {
      texts.end_text();
    } else if (rule_ == SentenceRule::line) {
      cut_at_line_ends();
    } else {
      unicode::split_sentences(text, static_cast<std::uint32_t>(first_byte_), texts.ends);
    }
  }
  batch_.document_sizes.push_back(static_cast<std::uint32_t>(texts.size() - first_text_));
  begin();
}

}  // namespace tokenloom
