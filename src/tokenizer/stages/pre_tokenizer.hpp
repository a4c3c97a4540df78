#pragma once

#include <cstdint>
#include <string_view>

namespace tokenloom {

/// How text is split into the words that a model sees.
enum class SplitPattern : std::uint8_t {
  gpt2,  ///< 's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
  bert,  ///< Whitespace separates words and is dropped; each punctuation mark is a word.
};

/// Takes the next word off the front of `text`, which is valid UTF-8. Empty when there is none.
std::string_view take_word(SplitPattern pattern, std::string_view& text);

}  // namespace tokenloom
