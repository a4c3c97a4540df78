#include <gtest/gtest.h>

#include "unicode/utf8.hpp"
#include "unit/unicode/icu_sets.hpp"

namespace tokenloom::unicode {
namespace {

TEST(Utf8AgainstIcu, RandomBytesAreRepairedAlike) {
  // Both sides of every limit on a lead or continuation byte.
  const std::string_view alphabet =
      "a\x7F\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xDF\xE0\xE1\xED\xEF\xF0\xF1\xF4\xF5\xFF";
  std::mt19937 random(1);
  for (int round = 0; round < 50'000; ++round) {
    std::string bytes(random() % 7, '\0');
    for (char& byte : bytes) byte = alphabet[random() % alphabet.size()];
    const std::string expected = to_utf8(icu::UnicodeString::fromUTF8(bytes));
    std::string repaired;
    append_lossy(repaired, bytes);
    ASSERT_EQ(repaired, expected) << testing::PrintToString(bytes);
    ASSERT_EQ(find_invalid_utf8(bytes), expected.find("\uFFFD")) << testing::PrintToString(bytes);
  }
}

}  // namespace
}  // namespace tokenloom::unicode
