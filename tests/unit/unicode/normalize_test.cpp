#include "unicode/normalize.hpp"

#include <gtest/gtest.h>

#include "unit/unicode/test_text.hpp"

namespace tokenloom::unicode {
namespace {

using enum NormalForm;
using Alignments = std::vector<Alignment>;

Alignments alignments_of(NormalForm form, std::string_view text) {
  Bytes out;
  Buffer<Alignment> alignments;
  normalize(form, text, out, &alignments);
  return {alignments.begin(), alignments.end()};
}

TEST(Normalize, TheFourFormsDiffer) {
  const std::string_view text = "\u1E9B\u0323";  // A long s with a dot above, then a dot below.
  EXPECT_EQ(normalized(nfc, text), "\u1E9B\u0323");
  EXPECT_EQ(normalized(nfd, text), "\u017F\u0323\u0307");
  EXPECT_EQ(normalized(nfkc, text), "\u1E69");
  EXPECT_EQ(normalized(nfkd, text), "s\u0323\u0307");
}

TEST(Normalize, Hangul) {
  EXPECT_EQ(normalized(nfd, "한가"), "\u1112\u1161\u11AB\u1100\u1161");
  EXPECT_EQ(normalized(nfc, "\u1112\u1161\u11AB\u11AB가\u11A7"), "한\u11AB가\u11A7");
}

TEST(Normalize, LeavesCharactersNewerThanUnicode9) {
  EXPECT_EQ(normalized(nfkc, "\u32FF\u337B"), "\u32FF平成");
}

TEST(Normalize, LowercasesWithoutContext) {
  EXPECT_EQ(lowercased("ΟΔΟΣ \u0130 @AZ[ PLAIN ASCII WORDS"), "οδοσ i\u0307 @az[ plain ascii words");
}

TEST(Normalize, Appends) {
  Bytes out;
  normalize(nfc, {}, out);
  normalize(nfc, "E\u0301", out);
  lowercase("SOME WORDS", out);
  EXPECT_EQ(bytes_of(out), "\u00C9some words");
}

TEST(Normalize, AlignsAsHuggingFaceDoes) {
  EXPECT_EQ(alignments_of(nfd, "a\u00E9b"), (Alignments{{0, 1}, {1, 3}, {1, 3}, {3, 4}}));
  EXPECT_EQ(alignments_of(nfc, "ae\u0301b"), (Alignments{{0, 1}, {1, 2}, {4, 5}}));
  EXPECT_EQ(alignments_of(nfkc, "\uFB01\u00E9"), (Alignments{{0, 3}, {0, 3}, {3, 5}}));
  // The dot below moves before the acute, which then takes its range from it.
  EXPECT_EQ(alignments_of(nfd, "\u00E9\u0323"), (Alignments{{0, 2}, {2, 4}, {2, 4}}));

  Bytes out;
  Buffer<Alignment> alignments;
  lowercase("\u0130ABCDEFGH\u212A", out, &alignments);
  Alignments expected{{0, 2}, {0, 2}};
  for (std::uint32_t begin = 2; begin < 10; ++begin) expected.push_back({begin, begin + 1});
  expected.push_back({10, 13});
  EXPECT_EQ(Alignments(alignments.begin(), alignments.end()), expected);
}

TEST(Normalize, SortsAMillionMarks) {
  constexpr std::size_t count = 500'000;
  EXPECT_TRUE(normalized(nfc, "a" + repeat("\u0301\u0316", count)) ==
              "\u00E1" + repeat("\u0316", count) + repeat("\u0301", count - 1));
}

}  // namespace
}  // namespace tokenloom::unicode
