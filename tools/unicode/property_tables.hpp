#pragma once

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <utility>

#include "tools/unicode/normalization_tables.hpp"
#include "tools/unicode/source_writer.hpp"
#include "tools/unicode/versions.hpp"

namespace tokenloom::unicode::generator {

inline bool is_chinese_for_bert(UChar32 code_point) {
  // Hugging Face starts the sixth range at 2B920, where Google's BERT has 2B820.
  static constexpr std::pair<UChar32, UChar32> ranges[] = {
      {0x4E00, 0x9FFF},   {0x3400, 0x4DBF},   {0x20000, 0x2A6DF}, {0x2A700, 0x2B73F},
      {0x2B740, 0x2B81F}, {0x2B920, 0x2CEAF}, {0xF900, 0xFAFF},   {0x2F800, 0x2FA1F},
  };
  return std::ranges::any_of(
      ranges, [&](auto range) { return range.first <= code_point && code_point <= range.second; });
}

inline bool is_written_without_spaces(UChar32 code_point) {
  static constexpr UScriptCode scripts[] = {
      USCRIPT_HAN,      USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_BOPOMOFO, USCRIPT_YI,
      USCRIPT_TANGUT,   USCRIPT_NUSHU,    USCRIPT_THAI,     USCRIPT_LAO,      USCRIPT_KHMER,
      USCRIPT_MYANMAR,  USCRIPT_TIBETAN,  USCRIPT_TAI_LE,   USCRIPT_LANNA,    USCRIPT_NEW_TAI_LUE,
      USCRIPT_TAI_VIET, USCRIPT_JAVANESE, USCRIPT_BALINESE,
  };
  const std::uint32_t category = U_GET_GC_MASK(code_point);
  if ((category & U_GC_M_MASK) != 0) return false;
  // The two kana share a few letters, such as the long-vowel sign, which therefore have the script "Common".
  if ((category & U_GC_L_MASK) != 0 && uscript_hasScript(code_point, USCRIPT_KATAKANA)) return true;
  return std::ranges::count(scripts, u_getIntPropertyValue(code_point, UCHAR_SCRIPT)) > 0;
}

inline Properties properties_from_icu(UChar32 code_point) {
  const std::uint32_t category = U_GET_GC_MASK(code_point);
  const std::uint32_t pattern_category = category_in(pattern_version, code_point);
  const std::uint32_t bert_category = category_in(bert_version, code_point);
  const bool ascii_punctuation = code_point < 0x80 && (category & (U_GC_P_MASK | U_GC_S_MASK)) != 0;
  const bool bert_control = (bert_category & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK)) != 0 &&
                            code_point != '\t' && code_point != '\n' && code_point != '\r';

  Properties properties = 0;
  const auto set = [&](Properties bit, auto condition) {
    if (condition) properties |= bit;
  };
  set(property::upper, pattern_category & (U_GC_LU_MASK | U_GC_LT_MASK));
  set(property::lower, pattern_category & U_GC_LL_MASK);
  set(property::other_letter, pattern_category & (U_GC_LM_MASK | U_GC_LO_MASK));
  set(property::mark, pattern_category & U_GC_M_MASK);
  set(property::number, pattern_category & U_GC_N_MASK);
  set(property::whitespace, u_isUWhiteSpace(code_point));
  set(property::bert_punctuation, ascii_punctuation || (bert_category & U_GC_P_MASK) != 0);
  set(property::bert_removed, bert_control || code_point == 0xFFFD);
  set(property::bert_chinese, is_chinese_for_bert(code_point));
  set(property::nonspacing_mark, bert_category & U_GC_MN_MASK);
  set(property::combining_mark, category_in(normalization_version, code_point) & U_GC_M_MASK);
  set(property::changed_by_lowercase, u_tolower(code_point) != code_point);
  set(property::changed_by_nfd, normalization_from_icu(code_point) & (0xFF | quick_check::not_nfd));
  set(property::punctuation, ascii_punctuation || (category & U_GC_P_MASK) != 0);
  set(property::unspaced_script, is_written_without_spaces(code_point));
  return properties;
}

inline void add_property_tables(SourceWriter& writer) {
  writer.start_file("property_tables.cpp");
  writer.add_table("The bits of namespace `property`.", "Properties", "properties", properties_from_icu);

  Numbers distances{0};
  writer.add_table("An index into `lowercase_distances`.", "std::uint8_t", "lowercase",
                   [&](UChar32 code_point) {
                     const UChar32 distance = u_tolower(code_point) - code_point;
                     const auto index = std::ranges::find(distances, distance) - distances.begin();
                     if (index == std::ssize(distances)) distances.push_back(distance);
                     return index;
                   });
  writer.add_array("What simple lower-casing adds to a code point.", "std::int32_t", "lowercase_distances",
                   distances);
}

}  // namespace tokenloom::unicode::generator
