#pragma once

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <array>
#include <set>
#include <stdexcept>
#include <string>

#include "tools/unicode/source_writer.hpp"
#include "tools/unicode/versions.hpp"

namespace tokenloom::unicode::generator {

inline const icu::Normalizer2& icu_normalizer(const char* name, UNormalization2Mode mode) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getInstance(nullptr, name, mode, status);
  if (U_FAILURE(status))
    throw std::runtime_error(concat("ICU has no ", name, " data: ", u_errorName(status)));
  return *normalizer;
}

// Unicode never changes how an existing character normalises, so leaving out newer ones gives the older
// version.
inline std::int64_t normalization_from_icu(UChar32 code_point) {
  if (!exists_in(normalization_version, code_point)) return 0;
  const auto unless_yes = [&](UProperty check, std::uint16_t bit) {
    return u_getIntPropertyValue(code_point, check) == UNORM_YES ? 0 : bit;
  };
  return u_getCombiningClass(code_point) | unless_yes(UCHAR_NFD_QUICK_CHECK, quick_check::not_nfd) |
         unless_yes(UCHAR_NFKD_QUICK_CHECK, quick_check::not_nfkd) |
         unless_yes(UCHAR_NFC_QUICK_CHECK, quick_check::not_nfc) |
         unless_yes(UCHAR_NFKC_QUICK_CHECK, quick_check::not_nfkc);
}

inline bool has_listed_mappings(UChar32 code_point) {
  return exists_in(normalization_version, code_point) &&
         !hangul::is_syllable(static_cast<char32_t>(code_point));
}

/// In UTF-8; empty if there is none.
inline std::string decomposition_from_icu(const icu::Normalizer2& normalizer, UChar32 code_point) {
  icu::UnicodeString decomposition;
  std::string text;
  if (normalizer.getDecomposition(code_point, decomposition) && has_listed_mappings(code_point)) {
    decomposition.toUTF8String(text);
  }
  return text;
}

inline void add_decompositions(SourceWriter& writer, const std::string& name,
                               const std::function<std::string(UChar32)>& decomposition_of) {
  Numbers texts{0};
  std::map<std::string, std::int64_t> offsets{{"", 0}};
  writer.add_table(concat("An offset into `", name, "_texts`, or 0 for none."), "std::uint16_t",
                   name + "_offsets", [&](UChar32 code_point) {
                     const std::string text = decomposition_of(code_point);
                     const auto [entry, is_new] = offsets.try_emplace(text, std::ssize(texts));
                     if (is_new) {
                       texts.push_back(std::ssize(text));
                       for (const char byte : text) texts.push_back(static_cast<unsigned char>(byte));
                     }
                     return entry->second;
                   });
  writer.add_array("Full decompositions: a byte count, then UTF-8.", "std::uint8_t", name + "_texts", texts);
}

inline void add_compositions(SourceWriter& writer) {
  const icu::Normalizer2& nfc = icu_normalizer("nfc", UNORM2_COMPOSE);
  std::set<std::array<UChar32, 3>> compositions;
  for (UChar32 composite = 0; composite <= UCHAR_MAX_VALUE; ++composite) {
    icu::UnicodeString parts;
    if (!nfc.getRawDecomposition(composite, parts) || !has_listed_mappings(composite)) continue;
    if (u_hasBinaryProperty(composite, UCHAR_FULL_COMPOSITION_EXCLUSION)) continue;
    compositions.insert({parts.char32At(0), parts.char32At(parts.moveIndex32(0, 1)), composite});
  }
  std::array<Numbers, 3> columns;
  for (const auto& row : compositions) {
    for (std::size_t i = 0; i < row.size(); ++i) columns[i].push_back(row[i]);
  }
  writer.add_array("The first of each pair that composes, in order.", "char32_t", "composition_firsts",
                   columns[0]);
  writer.add_array("The second of each pair.", "char32_t", "composition_seconds", columns[1]);
  writer.add_array("What each pair becomes.", "char32_t", "composites", columns[2]);
}

inline void add_normalization_tables(SourceWriter& writer) {
  const icu::Normalizer2& nfd = icu_normalizer("nfc", UNORM2_DECOMPOSE);
  const icu::Normalizer2& nfkd = icu_normalizer("nfkc", UNORM2_DECOMPOSE);
  writer.start_file("normalization_tables.cpp");
  writer.add_table("The combining class, and the bits of namespace `quick_check`.", "std::uint16_t",
                   "normalization", normalization_from_icu);
  add_decompositions(writer, "canonical",
                     [&](UChar32 code_point) { return decomposition_from_icu(nfd, code_point); });
  add_decompositions(writer, "compatibility", [&](UChar32 code_point) {
    const std::string text = decomposition_from_icu(nfkd, code_point);
    return text == decomposition_from_icu(nfd, code_point) ? std::string() : text;
  });
  add_compositions(writer);
}

}  // namespace tokenloom::unicode::generator
