#pragma once

#include <unicode/uchar.h>

#include <array>
#include <stdexcept>
#include <string>

#include "tools/unicode/source_writer.hpp"

namespace tokenloom::unicode::generator {

inline SentenceClass sentence_class_from_icu(UChar32 code_point) {
  switch (u_getIntPropertyValue(code_point, UCHAR_SENTENCE_BREAK)) {
    case U_SB_EXTEND:
    case U_SB_FORMAT:
      return SentenceClass::ignored;
    case U_SB_SP:
      return SentenceClass::space;
    case U_SB_CLOSE:
      return SentenceClass::close;
    case U_SB_NUMERIC:
      return SentenceClass::numeric;
    case U_SB_SCONTINUE:
      return SentenceClass::continuation;
    case U_SB_LOWER:
      return SentenceClass::lower;
    case U_SB_UPPER:
      return SentenceClass::upper;
    case U_SB_OLETTER:
      return SentenceClass::other_letter;
    case U_SB_SEP:
    case U_SB_CR:
    case U_SB_LF:
      return SentenceClass::separator;
    case U_SB_ATERM:
      return SentenceClass::full_stop;
    case U_SB_STERM:
      return SentenceClass::terminator;
    default:
      return SentenceClass::other;
  }
}

/// The bit of CandidateFilter that stands for a character of two or three bytes. Characters that share a bit
/// also let every mixture of their nibbles through. Any grouping is correct; this one lets no letter of a
/// widely used script through but a few of Vietnamese, and neither curly quotes nor dashes.
inline int filter_bit(unsigned lead, unsigned second) {
  if (lead == 0xD8 || lead == 0xDB) return 0;
  if (lead < 0xE0) return 1;
  if (lead == 0xE0) return 2;
  if (lead == 0xE1) return 3;
  if (lead <= 0xE3) return second == 0x80 ? 4 : 5;
  return lead == 0xEF ? 6 : 7;
}

inline std::string candidate_filter_from_icu() {
  Numbers single(16);
  const auto unused_entry = [](std::size_t nibble) { return static_cast<std::int64_t>(nibble ^ 1); };
  for (std::size_t nibble = 0; nibble < 16; ++nibble) single[nibble] = unused_entry(nibble);
  std::array<Numbers, 3> low{Numbers(16), Numbers(16), Numbers(16)};
  std::array<Numbers, 3> high = low;

  for (UChar32 code_point = 0; code_point <= UCHAR_MAX_VALUE; ++code_point) {
    if (sentence_class_from_icu(code_point) < SentenceClass::separator) continue;
    std::string text;
    append(text, static_cast<char32_t>(code_point));
    const auto byte = [&](std::size_t index) -> unsigned { return static_cast<unsigned char>(text[index]); };

    // Four-byte characters are rare enough to pass on their lead byte alone.
    if (text.size() == 1 || text.size() == 4) {
      std::int64_t& entry = single[byte(0) & 15];
      if (entry != unused_entry(byte(0) & 15) && entry != byte(0)) {
        throw std::runtime_error("two single-byte candidates share their low four bits");
      }
      entry = byte(0);
      continue;
    }
    const int bit = 1 << filter_bit(byte(0), byte(1));
    for (std::size_t index = 0; index < 3; ++index) {
      const bool any_byte = index == text.size();
      for (unsigned nibble = 0; nibble < 16; ++nibble) {
        if (any_byte || nibble == (byte(index) & 15)) low[index][nibble] |= bit;
        if (any_byte || nibble == byte(index) >> 4) high[index][nibble] |= bit;
      }
    }
  }
  const auto rows = [](const std::array<Numbers, 3>& table) {
    return concat('{', SourceWriter::list(table[0]), ", ", SourceWriter::list(table[1]), ", ",
                  SourceWriter::list(table[2]), '}');
  };
  return concat('{', SourceWriter::list(single), ", ", rows(low), ", ", rows(high), '}');
}

inline void add_sentence_tables(SourceWriter& writer) {
  writer.start_file("sentence_tables.cpp");
  writer.add_table("A SentenceClass.", "std::uint8_t", "sentence_classes",
                   [](UChar32 code_point) { return static_cast<int>(sentence_class_from_icu(code_point)); });
  writer.add("Where a sentence may end.", "CandidateFilter sentence_candidates", candidate_filter_from_icu());
}

}  // namespace tokenloom::unicode::generator
