#pragma once

#include <cstdint>
#include <string_view>

#include "tokenizer/short_key.hpp"
#include "tokenizer/stages/split_pattern.hpp"

namespace tokenloom {

/// Whether `text` is some ASCII letters, perhaps after a space, that `pattern` keeps together. Most new
/// chunks are, and this tells without a loop whose end the CPU would have to guess. Reads past the end.
inline bool is_plain_word(SplitPattern pattern, std::string_view text) {
  if (pattern != SplitPattern::gpt2 && pattern != SplitPattern::cl100k && pattern != SplitPattern::qwen)
    return false;
  const std::size_t space = text[0] == ' ';
  if (text.size() - space - 1 >= ShortKey::max_bytes) return false;
  // In a key, the letters of either case are 85 to 9E once bit 5 is cleared, and only the padding is zero.
  const auto others = [](std::uint64_t bytes) {
    constexpr std::uint64_t each = 0x0101010101010101;
    const std::uint64_t low = bytes & (each * 0x5F);
    const std::uint64_t letters = bytes & (low + (each * (0x80 - 0x05))) & ~(low + (each * (0x80 - 0x1F)));
    const std::uint64_t present = bytes | ((bytes & (each * 0x7F)) + (each * 0x7F));
    return present & ~letters & (each * 0x80);
  };
  const ShortKey key = ShortKey::of(&text[space], text.size() - space);
  return (others(key.low) | others(key.high)) == 0;
}

}  // namespace tokenloom
