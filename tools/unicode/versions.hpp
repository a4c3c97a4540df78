#pragma once

#include <unicode/uchar.h>

#include <cstdint>

namespace tokenloom::unicode::generator {

// Hugging Face tokenizers 0.23 takes its Unicode data from several libraries, each of another age. Its
// lower-casing is as new as ICU's.
inline constexpr int pattern_version = 16;
inline constexpr int normalization_version = 9;
inline constexpr int bert_version = 8;

inline bool exists_in(int major_version, UChar32 code_point) {
  UVersionInfo age;
  u_charAge(code_point, age);
  return age[0] != 0 && age[0] <= major_version;
}

/// The general category that a code point had in a Unicode version, as a U_GC_*_MASK.
inline std::uint32_t category_in(int major_version, UChar32 code_point) {
  struct Change {
    UChar32 code_point;
    int last_version;  ///< The newest of the versions above that has the former category.
    std::uint32_t former_category;
  };
  // ICU knows when a character was added but not when it changed. These were found by probing Hugging Face.
  static constexpr Change changes[] = {
      {0x0295, pattern_version, U_GC_LL_MASK},        {0x166D, bert_version, U_GC_PO_MASK},
      {0x1734, bert_version, U_GC_MN_MASK},           {0x1885, bert_version, U_GC_LO_MASK},
      {0x1886, bert_version, U_GC_LO_MASK},           {0x1CF2, normalization_version, U_GC_MC_MASK},
      {0x1CF3, normalization_version, U_GC_MC_MASK},  {0xA9BD, bert_version, U_GC_MC_MASK},
      {0x111C9, normalization_version, U_GC_PO_MASK}, {0x1171E, bert_version, U_GC_MN_MASK},
  };
  if (!exists_in(major_version, code_point)) return U_GC_CN_MASK;
  for (const Change& change : changes) {
    if (change.code_point == code_point && major_version <= change.last_version)
      return change.former_category;
  }
  return U_GET_GC_MASK(code_point);
}

}  // namespace tokenloom::unicode::generator
