#include "tokenizer/engine/plain_word.hpp"

#include <gtest/gtest.h>

#include <string>

namespace tokenloom {
namespace {

TEST(PlainWord, IsUpToSixteenLettersThatTheSplitterLeavesWhole) {
  for (std::size_t size = 1; size <= 18; ++size) {
    for (std::size_t place = 0; place < size; ++place) {
      for (int byte = 0; byte < 0xFF; ++byte) {
        std::string padded = std::string(size, 'q') + std::string(32, '!');
        padded[place] = static_cast<char>(byte);
        const std::string_view text(padded.data(), size);
        const bool is_letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
        const bool leads = byte == ' ' && place == 0 && size > 1;
        const bool expected = leads ? size <= 17 : is_letter && size <= 16;
        for (const SplitPattern pattern : {SplitPattern::gpt2, SplitPattern::cl100k, SplitPattern::qwen}) {
          ASSERT_EQ(is_plain_word(pattern, text), expected) << text;
          std::string_view rest = text;
          ASSERT_TRUE(!expected || take_word(pattern, rest) == text) << text;
        }
        ASSERT_FALSE(is_plain_word(SplitPattern::o200k, text));
      }
    }
  }
}

}  // namespace
}  // namespace tokenloom
