// Each class is restated as an ICU set pattern, sharing nothing with the generator.

#include <gtest/gtest.h>

#include "support/character_classes.hpp"
#include "unicode/properties.hpp"
#include "unit/unicode/icu_sets.hpp"

namespace tokenloom::unicode {
namespace {

void expect_class(bool (*is_member)(char32_t), const std::string& pattern) {
  icu::UnicodeSet difference;
  for (char32_t code_point = 0; code_point < code_point_limit; ++code_point) {
    if (is_member(code_point)) difference.add(static_cast<UChar32>(code_point));
  }
  difference.complementAll(icu_set(pattern));
  icu::UnicodeString listing;
  EXPECT_EQ(to_utf8(difference.toPattern(listing, true)), "[]") << pattern;
}

TEST(PropertiesAgainstIcu, PatternClassesAreUnicode16) {
  expect_class(is_letter, "[[:L:]&[:age=16.0:]]");
  expect_class(is_upper, "[[[:Lu:][:Lt:]]&[:age=16.0:]]");
  expect_class(is_lower, R"([[[:Ll:]\u0295]&[:age=16.0:]])");
  expect_class(is_other_letter, R"([[[:Lm:][:Lo:]]&[:age=16.0:]-[\u0295]])");
  expect_class(is_mark, "[[:M:]&[:age=16.0:]]");
  expect_class(is_number, "[[:N:]&[:age=16.0:]]");
  expect_class(is_whitespace, "[:White_Space:]");
}

TEST(PropertiesAgainstIcu, BertClassesAreUnicode8) {
  expect_class(is_bert_punctuation, R"([[[:P:]&[:age=8.0:]][[:S:]&[:ASCII:]]\u166D\U000111C9])");
  expect_class(is_bert_removed, R"([[[:Cc:][:Cf:][:Co:]\uFFFD]&[:age=8.0:]-[\t\n\r]])");
  expect_class(is_bert_chinese, R"([\u3400-\u4DBF\u4E00-\u9FFF\uF900-\uFAFF\U00020000-\U0002A6DF
                                    \U0002A700-\U0002B81F\U0002B920-\U0002CEAF\U0002F800-\U0002FA1F])");
  expect_class(is_nonspacing_mark,
               R"([[[:Mn:]\u1734\U0001171E]&[:age=8.0:]-[\u1885\u1886\uA9BD\U000111C9]])");
}

TEST(PropertiesAgainstIcu, NormalizerClassesAreUnicode9) {
  expect_class(is_combining_mark, R"([[[:M:]\u1CF2\u1CF3]&[:age=9.0:]-[\U000111C9]])");
  expect_class(is_lowercase_nfd_stable,
               "[^[:Changes_When_Lowercased:][[[:NFD_QC=No:][:^ccc=0:]]&[:age=9.0:]]]");
}

TEST(PropertiesAgainstIcu, OurClassesAreCurrent) {
  expect_class(is_punctuation, "[[:P:][[:S:]&[:ASCII:]]]");
  expect_class(is_trimmed_space, R"([[:White_Space:]\u001C-\u001F])");
  expect_class(
      is_unspaced_script,
      "[[[:Hani:][:Hira:][:Kana:][:Bopo:][:Yiii:][:Tang:][:Nshu:][:Thai:][:Laoo:][:Khmr:][:Mymr:][:Tibt:]"
      "[:Tale:][:Talu:][:Lana:][:Tavt:][:Java:][:Bali:][[:scx=Kana:]&[:L:]]]-[:M:]]");
}

}  // namespace
}  // namespace tokenloom::unicode
