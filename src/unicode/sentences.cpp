// By UAX #29 a sentence ends only after a paragraph separator, or after a terminator with its closing marks
// and spaces. So vector code finds those characters, and the rules run only there, named below by their
// numbers.
//
// No search passes another separator or terminator, so the time is linear.

#include "unicode/sentences.hpp"

#include <algorithm>

#include "unicode/abbreviations.hpp"
#include "unicode/properties.hpp"
#include "unicode/sentence_candidates.hpp"

namespace tokenloom::unicode {
namespace {

using enum SentenceClass;

SentenceClass class_of(char32_t code_point) {
  return static_cast<SentenceClass>(tables::sentence_classes[code_point]);
}

/// Walks forward over characters. The end of the text looks like a separator that cannot be passed.
class Cursor {
 public:
  Cursor(const char* position, const char* end) : position_(position), end_(end) { read(); }

  const char* position() const { return position_; }
  SentenceClass kind() const { return kind_; }

  /// Passes a character and those that SB5 attaches to it.
  void advance() {
    do {
      position_ += size_;
      read();
    } while (kind_ == ignored);
  }
  void skip(SentenceClass skipped) {
    while (kind_ == skipped) advance();
  }

 private:
  void read() {
    const Decoded next = position_ < end_ ? decode(position_) : Decoded{U'\n', 0};
    size_ = next.size;
    kind_ = class_of(next.code_point);
  }

  const char* position_;
  const char* end_;
  unsigned size_ = 0;
  SentenceClass kind_ = other;
};

bool follows_cased_letter(const char* begin, const char* position) {
  while (position > begin) {
    const Decoded previous = decode_before(position);
    const SentenceClass kind = class_of(previous.code_point);
    if (kind != ignored) return kind == upper || kind == lower;
    position -= previous.size;
  }
  return false;
}

bool next_letter_is_lower(Cursor cursor) {
  while (cursor.kind() < lower) cursor.advance();
  return cursor.kind() == lower;
}

/// The boundary that the character at `candidate` causes, or null. It must not be the text's last byte. A
/// separator that follows is a candidate of its own, so the boundary after it is left to it.
inline const char* boundary_after(const char* candidate, const char* begin, const char* end) {
  Cursor cursor(candidate, end);
  const SentenceClass kind = cursor.kind();
  if (kind < separator) return nullptr;
  if (candidate[0] == '\r' && candidate[1] == '\n') return nullptr;  // SB3
  if (kind == separator) return candidate + decode(candidate).size;  // SB4

  cursor.advance();
  if (kind == full_stop) {
    if (cursor.kind() == numeric) return nullptr;                                          // SB6
    if (cursor.kind() == upper && follows_cased_letter(begin, candidate)) return nullptr;  // SB7
  }
  cursor.skip(close);
  cursor.skip(space);
  if (cursor.kind() == continuation || cursor.kind() >= separator) return nullptr;  // SB8a, SB9, SB10
  if (kind == full_stop && next_letter_is_lower(cursor)) return nullptr;            // SB8
  return cursor.position();                                                         // SB11
}

/// Calls `visit(cause, boundary)` for each boundary strictly inside the text; `cause` points at the separator
/// or terminator. The commonest kind, a full stop and one space before an ASCII capital, goes to
/// `visit_plain(cause)`.
template <typename VisitPlain, typename Visit>
void each_inner_boundary(std::string_view text, const VisitPlain& visit_plain, const Visit& visit) {
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  std::uint16_t offsets[candidate_capacity];
  // The last byte causes no inner boundary. Leaving it out keeps the search within 64 bytes of the end.
  for (std::size_t base = 0; base + 1 < text.size(); base += candidate_chunk_bytes) {
    const std::size_t byte_count = std::min(candidate_chunk_bytes, text.size() - 1 - base);
    const std::size_t count = find_sentence_candidates(begin + base, byte_count, offsets);
    for (std::size_t i = 0; i < count; ++i) {
      const char* cause = begin + base + offsets[i];
      if (cause[0] == '.' && cause[1] == ' ' && cause[2] >= 'A' && cause[2] <= 'Z' && end - cause > 2) {
        visit_plain(cause);
      } else if (cause[0] == '\n') {
        visit(cause, cause + 1);
      } else if (const char* boundary = boundary_after(cause, begin, end);
                 boundary != nullptr && boundary < end) {
        visit(cause, boundary);
      }
    }
  }
}

}  // namespace

void find_sentence_breaks(std::string_view text, Buffer<std::uint32_t>& breaks) {
  if (text.empty()) return;
  const auto add = [&](const char* boundary) {
    breaks.push_back(static_cast<std::uint32_t>(boundary - text.data()));
  };
  each_inner_boundary(
      text, [&](const char* stop) { add(stop + 2); },
      [&](const char*, const char* boundary) { add(boundary); });
  add(text.data() + text.size());
}

void split_sentences(std::string_view text, std::uint32_t offset, Buffer<std::uint32_t>& ends) {
  if (text.empty()) return;
  const std::string_view content = trim_end(text);
  const char* const begin = content.data();
  const char* const end = begin + content.size();
  const auto add = [&](const char* position) {
    ends.push_back(offset + static_cast<std::uint32_t>(position - begin));
  };

  const char* last_boundary = begin;
  const auto visit_plain = [&](const char* stop) {
    if (is_abbreviation_stop({begin, stop}, {stop + 2, end})) return;
    add(stop + 1);
    last_boundary = stop + 2;
  };
  const auto visit = [&](const char* cause, const char* boundary) {
    const std::string_view sentence = trim_end({last_boundary, boundary});
    const char* sentence_end = sentence.data() + sentence.size();
    // UAX #29 counts vertical tabs and form feeds as spaces, but they end a line.
    if (*cause == '.' && sentence_end == cause + 1 &&
        std::none_of(sentence_end, boundary, [](char byte) { return byte == '\v' || byte == '\f'; }) &&
        is_abbreviation_stop({begin, cause}, {boundary, end})) {
      return;
    }
    if (!sentence.empty()) add(sentence_end);
    last_boundary = boundary;
  };
  each_inner_boundary(content, visit_plain, visit);
  add(begin + text.size());
}

}  // namespace tokenloom::unicode
