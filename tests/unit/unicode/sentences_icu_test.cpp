#include <gtest/gtest.h>
#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>

#include "unicode/properties.hpp"
#include "unicode/sentences.hpp"
#include "unit/unicode/icu_sets.hpp"
#include "unit/unicode/test_text.hpp"

namespace tokenloom::unicode {
namespace {

Offsets breaks_by_icu(const std::string& text) {
  icu::ErrorCode status;
  static const std::unique_ptr<icu::BreakIterator> iterator(
      icu::BreakIterator::createSentenceInstance(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer source(utext_openUTF8(nullptr, text.data(), std::ssize(text), status));
  require_success(status);
  iterator->setText(source.getAlias(), status);
  Offsets breaks;
  while (iterator->next() != icu::BreakIterator::DONE) breaks.push_back(iterator->current());
  return breaks;
}

RandomText text_of_all_classes() {
  return RandomText({"[:SB=Other:]", "[:SB=Extend:]",  "[:SB=Format:]",    "[:SB=Sp:]",
                     "[:SB=Close:]", "[:SB=Numeric:]", "[:SB=SContinue:]", "[:SB=Lower:]",
                     "[:SB=Upper:]", "[:SB=OLetter:]", "[:SB=Sep:]",       "[:SB=ATerm:]",
                     "[:SB=STerm:]", R"([\r\n])",      "[:ASCII:]",        "[.]",
                     "[.!?]",        R"([\u0020])",    R"([\u0020])",      "[A-Z]",
                     "[a-z]"});
}

// Each would change the outcome if it were taken for text.
constexpr std::string_view fillers[] = {"A", " A", "\n", "a", "\u0301", "\xFF"};

TEST(SentencesAgainstIcu, RandomStringsOnEveryTarget) {
  RandomText random = text_of_all_classes();
  std::vector<std::pair<std::string, Offsets>> cases;
  for (int round = 0; round < 20'000; ++round) {
    const std::string text = random.next(round % 500 == 0 ? 8000 : 24);
    cases.emplace_back(text, breaks_by_icu(text));
  }
  on_each_target([&] {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const auto& [text, expected] = cases[i];
      ASSERT_EQ(breaks_of(text, fillers[i % std::size(fillers)]), expected) << testing::PrintToString(text);
    }
  });
}

TEST(SentencesAgainstIcu, EveryTerminatorAndSeparatorOnEveryTarget) {
  const icu::UnicodeSet enders = icu_set(R"([[:SB=ATerm:][:SB=STerm:][:SB=Sep:]\r\n])");
  std::string text;
  for (const UChar32 code_point : enders.codePoints()) {
    text += "中";
    append(text, static_cast<char32_t>(code_point));
  }
  const Offsets expected = breaks_by_icu(text);
  ASSERT_EQ(std::ssize(expected), enders.size());
  on_each_target([&] { EXPECT_EQ(breaks_of(text), expected); });
}

TEST(SentencesAgainstIcu, EveryCodePointHasItsClass) {
  using enum SentenceClass;
  const std::pair<SentenceClass, const char*> classes[] = {
      {other, "[:SB=Other:]"},
      {ignored, "[[:SB=Extend:][:SB=Format:]]"},
      {space, "[:SB=Sp:]"},
      {close, "[:SB=Close:]"},
      {numeric, "[:SB=Numeric:]"},
      {continuation, "[:SB=SContinue:]"},
      {lower, "[:SB=Lower:]"},
      {upper, "[:SB=Upper:]"},
      {other_letter, "[:SB=OLetter:]"},
      {separator, "[[:SB=Sep:][:SB=CR:][:SB=LF:]]"},
      {full_stop, "[:SB=ATerm:]"},
      {terminator, "[:SB=STerm:]"},
  };
  for (const auto& [expected, pattern] : classes) {
    const icu::UnicodeSet set = icu_set(pattern);
    for (const UChar32 code_point : set.codePoints()) {
      if (SentenceClass{tables::sentence_classes[code_point]} != expected) FAIL() << code_point;
    }
  }
}

TEST(SentencesAgainstIcu, SplittingOnlyMovesBreaksOrDropsThoseAfterAFullStop) {
  RandomText random = text_of_all_classes();
  for (std::size_t round = 0; round < 20'000; ++round) {
    const std::string text = random.next(24) + " \n";
    const auto moved_back = [&](std::size_t end) { return trim_end({text.data(), end}).size(); };
    const Offsets found = ends_of(text, fillers[round % std::size(fillers)]);
    Offsets expected;
    for (const std::uint32_t boundary : breaks_by_icu(text)) {
      const auto end = static_cast<std::uint32_t>(moved_back(boundary));
      if (end == 0 || end == moved_back(text.size()) || std::ranges::count(expected, end) > 0) continue;
      const bool may_drop = text[end - 1] == '.' && text.find_first_of("\r\n", end) >= boundary;
      if (!may_drop || std::ranges::count(found, end) > 0) expected.push_back(end);
    }
    expected.push_back(static_cast<std::uint32_t>(text.size()));
    ASSERT_EQ(found, expected) << testing::PrintToString(text);
  }
}

}  // namespace
}  // namespace tokenloom::unicode
