#include "unicode/sentences.hpp"

#include <gtest/gtest.h>

#include "unit/unicode/test_text.hpp"

namespace tokenloom::unicode {
namespace {

/// Expects `cut` to find the bars of `marked` once they are taken out.
void expect_cuts(Offsets (*cut)(std::string_view, std::string_view),
                 std::initializer_list<std::string> marked) {
  for (const std::string& expected : marked) {
    std::string text = expected;
    std::erase(text, '|');
    std::string found;
    std::uint32_t begin = 0;
    for (const std::uint32_t end : cut(text, "A. ")) {
      found += (begin > 0 ? "|" : "") + text.substr(begin, end - begin);
      begin = end;
    }
    EXPECT_EQ(found, expected);
  }
}

TEST(SentenceBreaks, FollowTheRulesOfUax29) {
  expect_cuts(breaks_of, {"One. |Two!  |Three?\r\n|\n|four", "He said “Go.” |She went.", "It is 3.14 or so.",
                          "The U.S.A. is large.", "Cats etc. (and 2 dogs) ran.", "What?! |Yes..., it is.",
                          "Dr. |Smith", "你好。|再见！", "यह है। |वह है।", "x\u2029|y", "One. \u0301|Two. "});
}

TEST(SentenceBreaks, AreFoundAtEveryOffsetOnEveryTarget) {
  on_each_target([] {
    for (const std::uint32_t base : {0U, 4096U - 70}) {
      for (std::uint32_t size = base; size < base + 140; ++size) {
        const std::string start(size, 'a');
        ASSERT_EQ(breaks_of(start + ". B"), (Offsets{size + 2, size + 3}));
        ASSERT_EQ(breaks_of(start + "。B"), (Offsets{size + 3, size + 4}));
        ASSERT_EQ(breaks_of(start + "\r\n\n"), (Offsets{size + 2, size + 3}));
        ASSERT_EQ(breaks_of(start + ". "), (Offsets{size + 2}));
      }
    }
  });
}

TEST(SplitSentences, EmptyTextHasNone) {
  EXPECT_EQ(breaks_of(""), Offsets{});
  EXPECT_EQ(ends_of(""), Offsets{});
}

TEST(SplitSentences, AppendsWithTheOffset) {
  Buffer<std::uint32_t> ends;
  ends.push_back(100);
  split_sentences(PaddedText("One. Two.", " ").view(), 100, ends);
  EXPECT_EQ(Offsets(ends.begin(), ends.end()), (Offsets{100, 104, 109}));
}

TEST(SplitSentences, WhitespaceGoesWithTheNextSentence) {
  expect_cuts(ends_of, {"One.| Two!|  Three", "\n\n  Title|\r\n\r\n\tBody.| \n \u3000\nEnd. \n\n", " \n\n ",
                        "你好。|再见。", "One.| \x1C\nTwo"});
}

TEST(SplitSentences, AbbreviationsAndInitialsStayWhole) {
  expect_cuts(ends_of,
              {"Dr. Smith left.| So did we.", "By J. R. Tolkien.", "J. A. Smith", "Mr. and Mrs. Smith",
               "In St. Louis.", "He joined the U.S. Army.", "A city, e.g. Paris.", "A film, i.e. The Kid.",
               "(Prof.  Jones)", "“Dr.\u00A0Who”", "Roe v. Wade", "See No. 5 Downing Street.",
               "At 5 p.m. Monday", "А. С. Пушкин", "J.-P. Sartre and É. Zola", "By J. Heß", "J.K.罗琳"});
}

TEST(SplitSentences, LookalikesStillEndASentence) {
  expect_cuts(ends_of, {"So did I.| Then we left.", "He left the U.S.| A year passed.",
                        "On Main St.| The end.", "No.| Bob did.", "It was 5°C.| Snow fell.",
                        "Edit main.c.| Run it.", "Call 1Dr.| Bob", "Tel Aviv.| Bob", "Café.| Bob",
                        "(See the Dr.)| Bob did.", "Dr!| Bob", ".| Bob", "Them XXMessrs.| Bob"});
}

TEST(SplitSentences, ALineBreakEndsEvenAnAbbreviation) {
  expect_cuts(ends_of, {"Dr.|\nSmith", "Dr.| \r\nSmith", "J.|\u2028R", "Dr.|\fSmith", "Dr.| \x1C\nSmith"});
}

// A quadratic search would take hours on these.
TEST(SplitSentences, TakesLinearTime) {
  for (const char* unit : {".", " ", "\n", "”", "\u0301", ". ", "1", "J. "}) {
    const std::string text = "J." + repeat(unit, 500'000) + "B";
    EXPECT_LE(ends_of(text).size(), 2U) << unit;
  }
  EXPECT_EQ(ends_of(repeat(". 1a", 100'000)).size(), 1U);
  EXPECT_EQ(ends_of(repeat(". 1", 100'000)).size(), 100'001U);
}

}  // namespace
}  // namespace tokenloom::unicode
