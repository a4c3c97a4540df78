#pragma once

// What the generated tables hold. The generator in tools/unicode shares this file.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "unicode/utf8.hpp"

namespace tokenloom::unicode {

inline constexpr std::size_t table_block_size = 128;

/// A value for every code point, in two loads. Blocks of code points with equal values are stored once.
template <typename Value, std::size_t BlockCount>
struct CodePointTable {
  std::conditional_t<(BlockCount <= 256), std::uint8_t, std::uint16_t>
      blocks[code_point_limit / table_block_size];
  Value values[BlockCount * table_block_size];

  Value operator[](char32_t code_point) const {
    return values[(blocks[code_point / table_block_size] * table_block_size) +
                  (code_point % table_block_size)];
  }
};

/// A set of the bits in namespace `property`.
using Properties = std::uint16_t;

/// Each follows the Unicode version of the part of Hugging Face tokenizers that it serves: see
/// docs/unicode.md.
namespace property {
inline constexpr Properties upper = 1 << 0;         ///< Lu and Lt.
inline constexpr Properties lower = 1 << 1;         ///< Ll.
inline constexpr Properties other_letter = 1 << 2;  ///< Lm and Lo.
inline constexpr Properties letter = upper | lower | other_letter;
inline constexpr Properties mark = 1 << 3;        ///< M, as patterns see it.
inline constexpr Properties number = 1 << 4;      ///< N.
inline constexpr Properties whitespace = 1 << 5;  ///< White_Space.
inline constexpr Properties bert_punctuation = 1 << 6;
inline constexpr Properties bert_removed =
    1 << 7;  ///< Deleted by `clean_text`, even if also whitespace (U+0085).
inline constexpr Properties bert_chinese = 1 << 8;
inline constexpr Properties nonspacing_mark = 1 << 9;  ///< Deleted by BERT's `strip_accents`.
inline constexpr Properties combining_mark = 1 << 10;  ///< Deleted by the StripAccents normalizer.
inline constexpr Properties changed_by_lowercase = 1 << 11;
inline constexpr Properties changed_by_nfd =
    1 << 12;  ///< It decomposes, or has a combining class and so may move.
inline constexpr Properties punctuation = 1 << 13;  ///< ASCII punctuation and symbols, and P.
inline constexpr Properties unspaced_script = 1 << 14;
}  // namespace property

/// Above the combining class, which is the low byte: the forms whose quick check (UAX #15) does not answer
/// "yes".
namespace quick_check {
inline constexpr std::uint16_t not_nfd = 1 << 8;
inline constexpr std::uint16_t not_nfkd = 1 << 9;
inline constexpr std::uint16_t not_nfc = 1 << 10;
inline constexpr std::uint16_t not_nfkc = 1 << 11;
}  // namespace quick_check

/// Hangul syllables are in no table of mappings: they compose by arithmetic (Unicode Standard, section 3.12).
namespace hangul {
inline constexpr char32_t first_syllable = 0xAC00;
inline constexpr char32_t first_leading = 0x1100;
inline constexpr char32_t first_vowel = 0x1161;
inline constexpr char32_t no_trailing = 0x11A7;  ///< The trailing consonants follow it.
inline constexpr char32_t leading_count = 19;
inline constexpr char32_t vowel_count = 21;
inline constexpr char32_t trailing_count = 28;  ///< "None" included.

constexpr bool is_syllable(char32_t code_point) {
  return code_point - first_syllable < leading_count * vowel_count * trailing_count;
}
}  // namespace hangul

/// The Grapheme_Cluster_Break property of UAX #29, with the other properties that its rules use.
enum class GraphemeClass : std::uint8_t {
  other,
  control,  ///< CR and LF too.
  extend,   ///< ZWJ too.
  linker,   ///< An Extend that joins Indic consonants.
  spacing_mark,
  prepend,
  consonant,
  pictograph,
  regional_indicator,
  leading,  ///< This class and those below are Hangul.
  vowel,
  trailing,
  syllable,
};

/// The Sentence_Break property of UAX #29, with the values that no rule tells apart merged.
enum class SentenceClass : std::uint8_t {
  other,
  ignored,  ///< Extend and Format.
  space,
  close,
  numeric,
  continuation,  ///< SContinue.
  lower,         ///< This class and those below end rule SB8's search for a lower-case letter.
  upper,
  other_letter,
  separator,   ///< Sep, CR and LF.
  full_stop,   ///< ATerm.
  terminator,  ///< STerm.
};

/// Recognises the first bytes of every separator, full stop and terminator, and of few other characters,
/// using only 16-entry look-ups, which are one vector instruction each.
struct CandidateFilter {
  /// A byte matches on its own if it equals the entry for its low four bits.
  std::uint8_t single[16];
  /// Three bytes match if some bit is set in all of low[i][byte i & 15] and high[i][byte i >> 4].
  std::uint8_t low[3][16];
  std::uint8_t high[3][16];
};

}  // namespace tokenloom::unicode
