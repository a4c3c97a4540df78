#pragma once

#include <unicode/uchar.h>

#include "tools/unicode/source_writer.hpp"

namespace tokenloom::unicode::generator {

inline GraphemeClass grapheme_class_of(UChar32 code_point) {
  using enum GraphemeClass;
  const int conjunct = u_getIntPropertyValue(code_point, UCHAR_INDIC_CONJUNCT_BREAK);
  if (conjunct == U_INCB_CONSONANT) return consonant;
  if (conjunct == U_INCB_LINKER) return linker;
  if (u_hasBinaryProperty(code_point, UCHAR_EXTENDED_PICTOGRAPHIC) != 0) return pictograph;
  switch (u_getIntPropertyValue(code_point, UCHAR_GRAPHEME_CLUSTER_BREAK)) {
    case U_GCB_CONTROL:
    case U_GCB_CR:
    case U_GCB_LF:
      return control;
    case U_GCB_EXTEND:
    case U_GCB_ZWJ:
      return extend;
    case U_GCB_SPACING_MARK:
      return spacing_mark;
    case U_GCB_PREPEND:
      return prepend;
    case U_GCB_REGIONAL_INDICATOR:
      return regional_indicator;
    case U_GCB_L:
      return leading;
    case U_GCB_V:
      return vowel;
    case U_GCB_T:
      return trailing;
    case U_GCB_LV:
    case U_GCB_LVT:
      return syllable;
    default:
      return other;
  }
}

inline void add_grapheme_tables(SourceWriter& writer) {
  writer.start_file("grapheme_tables.cpp");
  Numbers ranges;
  for (UChar32 code_point = 0; code_point <= UCHAR_MAX_VALUE; ++code_point) {
    const auto value = static_cast<int>(grapheme_class_of(code_point));
    if (ranges.empty() || (ranges.back() & 0xFF) != value) ranges.push_back(code_point << 8 | value);
  }
  writer.add_array("The first code point of each range, above a byte with its GraphemeClass.",
                   "std::uint32_t", "grapheme_ranges", ranges);
}

}  // namespace tokenloom::unicode::generator
