#include "unicode/utf8.hpp"

#include <gtest/gtest.h>

namespace tokenloom::unicode {
namespace {

TEST(Utf8, EncodesOneToFourBytes) {
  std::string text;
  for (const char32_t code_point : {0x24, 0xA3, 0x20AC, 0x10348}) append(text, code_point);
  EXPECT_EQ(text, "\x24\xC2\xA3\xE2\x82\xAC\xF0\x90\x8D\x88");
}

TEST(Utf8, EveryCodePointDecodesFromBothEnds) {
  for (char32_t code_point = 0; code_point < code_point_limit; ++code_point) {
    char bytes[max_utf8_size];
    const char* end = encode(code_point, bytes);
    for (const Decoded decoded : {decode(bytes), decode_before(end)}) {
      if (decoded.code_point != code_point || bytes + decoded.size != end)
        FAIL() << std::uint32_t{code_point};
    }
  }
}

TEST(Utf8, LocatesTheFirstInvalidSequence) {
  EXPECT_EQ(find_invalid_utf8({}), std::string_view::npos);
  EXPECT_EQ(find_invalid_utf8("a\u00E9\uD7FF\uE000\U0010FFFF"), std::string_view::npos);
  const std::string valid = std::string(100, 'a') + "é";
  for (const char* invalid : {"\x80", "\xC0\xAF", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF0\x8F\xBF\xBF",
                              "\xF4\x90\x80\x80", "\xF5\x80\x80\x80", "\xE2\x82", "\xE2\x82z\xFF"}) {
    EXPECT_EQ(find_invalid_utf8(valid + invalid), valid.size()) << testing::PrintToString(invalid);
  }
}

TEST(Utf8, ReplacesEachMaximalInvalidSubpart) {
  std::string out = "é";
  append_lossy(out, "x\xF1\x80\x80\xE1\x80\xC2y\x80\xBFz\xED\xA0\x80€\xF0\x9F");
  EXPECT_EQ(out, "éx\uFFFD\uFFFD\uFFFDy\uFFFD\uFFFDz\uFFFD\uFFFD\uFFFD€\uFFFD");
}

TEST(Utf8, ReplacesAMillionInvalidBytes) {
  std::string out;
  append_lossy(out, std::string(1'000'000, '\xFF'));
  EXPECT_EQ(out.size(), 3'000'000U);
}

}  // namespace
}  // namespace tokenloom::unicode
