#include <gtest/gtest.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "unicode/normalize.hpp"
#include "unit/unicode/icu_sets.hpp"
#include "unit/unicode/test_text.hpp"

namespace tokenloom::unicode {
namespace {

using enum NormalForm;

const icu::UnicodeSet& unicode9() {
  static const icu::UnicodeSet set = [] {
    icu::UnicodeSet characters = icu_set("[:age=9.0:]");
    characters.freeze();
    return characters;
  }();
  return set;
}

std::string normalized_by_icu(NormalForm form, const std::string& text) {
  icu::ErrorCode status;
  const icu::Normalizer2* normalizer =
      icu::Normalizer2::getInstance(nullptr, form == nfc || form == nfd ? "nfc" : "nfkc",
                                    form == nfc || form == nfkc ? UNORM2_COMPOSE : UNORM2_DECOMPOSE, status);
  require_success(status);
  icu::UnicodeString result;
  icu::FilteredNormalizer2(*normalizer, unicode9())
      .normalize(icu::UnicodeString::fromUTF8(text), result, status);
  return to_utf8(result);
}

/// Calls `check` with runs of code points that cover them all. Spaces keep each from its neighbours.
template <typename Check>
void each_run_of_code_points(const Check& check) {
  constexpr char32_t run_size = 0x800;
  for (char32_t first = 0; first < code_point_limit; first += run_size) {
    if (first == 0xD800) continue;
    std::string text;
    for (char32_t code_point = first; code_point < first + run_size; ++code_point) {
      append(text, code_point);
      text += ' ';
    }
    SCOPED_TRACE(testing::Message() << "from U+" << std::hex << std::uint32_t{first});
    check(text);
  }
}

TEST(NormalizeAgainstIcu, EveryCodePointInEveryForm) {
  each_run_of_code_points([](const std::string& text) {
    for (const NormalForm form : {nfc, nfd, nfkc, nfkd}) {
      EXPECT_TRUE(normalized(form, text) == normalized_by_icu(form, text)) << static_cast<int>(form);
    }
    const std::string decomposed = normalized(nfd, text);
    EXPECT_TRUE(decomposed == text || normalized(nfc, decomposed) == normalized_by_icu(nfc, text));
  });
}

TEST(NormalizeAgainstIcu, EveryCodePointLowercased) {
  each_run_of_code_points([](const std::string& text) {
    EXPECT_TRUE(lowercased(text) ==
                to_utf8(icu::UnicodeString::fromUTF8(text).toLower(icu::Locale::getRoot())));
  });
}

TEST(NormalizeAgainstIcu, EveryCombiningClass) {
  for (UChar32 code_point = 0; code_point <= UCHAR_MAX_VALUE; ++code_point) {
    const int expected = unicode9().contains(code_point) ? u_getCombiningClass(code_point) : 0;
    if (combining_class(static_cast<char32_t>(code_point)) != expected) FAIL() << code_point;
  }
}

TEST(NormalizeAgainstIcu, RandomStrings) {
  RandomText random({"[aeouAEOUsαω]", "[:ASCII:]", "[:^ccc=0:]", "[:NFC_QC=Maybe:]", "[:NFC_QC=No:]",
                     "[[:NFKD_QC=No:]-[:Hangul:]]", R"([\u00C0-\u017F\u1E00-\u1FFF])",
                     R"([\u0300-\u0304\u0308\u031B\u0323\u0327\u0344\u0345\u0F73])",
                     R"([\u1100\u1112\u1113\u1161\u1175\u1176\u11A7\u11A8\u11C2\u11C3\uAC00\uAC01])",
                     R"([\u09BE\u09C7\u0DCA\u0DCF\u0DD9\U00011930\U00011935])"});
  for (std::size_t round = 0; round < 20'000; ++round) {
    const std::string text = random.next(6) + std::string(round % 19, 'e') + random.next(6);
    for (const NormalForm form : {nfc, nfd, nfkc, nfkd}) {
      ASSERT_EQ(normalized(form, text), normalized_by_icu(form, text))
          << static_cast<int>(form) << ' ' << text;
    }
  }
}

}  // namespace
}  // namespace tokenloom::unicode
