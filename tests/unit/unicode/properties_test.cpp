#include "unicode/properties.hpp"

#include <gtest/gtest.h>
#include "support/character_classes.hpp"

namespace tokenloom::unicode {
namespace {

TEST(Properties, EachPartHasItsOwnUnicodeVersion) {
  EXPECT_TRUE(is_letter(U'\U0002EBF0'));   // Unicode 15.1.
  EXPECT_FALSE(is_letter(U'\U000323B0'));  // Unicode 17.
  EXPECT_TRUE(is_punctuation(U'\u2E43'));  // Unicode 9.
  EXPECT_FALSE(is_bert_punctuation(U'\u2E43'));
}

TEST(Properties, UnspacedScripts) {
  for (const char32_t code_point : std::u32string_view(U"漢々ひカーกກកကཀ")) {
    EXPECT_TRUE(is_unspaced_script(code_point)) << std::uint32_t{code_point};
  }
  for (const char32_t code_point : std::u32string_view(U"a1я한क。\u02BC\u0E31\u3099")) {
    EXPECT_FALSE(is_unspaced_script(code_point)) << std::uint32_t{code_point};
  }
}

TEST(Properties, TrimsAsPythonDoes) {
  const std::string_view text = "\x1C \u00A0é b\u3000\r\n";
  EXPECT_EQ(trim_start(text), "é b\u3000\r\n");
  EXPECT_EQ(trim_end(text), "\x1C \u00A0é b");
  EXPECT_EQ(trim(text), "é b");
  EXPECT_EQ(trim("\uFEFFx\u200B"), "\uFEFFx\u200B");
  EXPECT_EQ(trim_end(" \u2028"), "");
  EXPECT_EQ(trim({}), "");
}

}  // namespace
}  // namespace tokenloom::unicode
