#include "tokenizer/stages/inner_cuts.hpp"

#include <algorithm>

namespace tokenloom {

bool is_ascii_letter(char byte) { return static_cast<std::uint8_t>((byte | 0x20) - 'a') < 26; }

void InnerCuts::restrict_to(const std::function<bool(char)>& allows) {
  for (char byte = 0; byte < 0x7F; ++byte) {
    if (allows(byte)) continue;
    if (is_ascii_letter(byte)) *this = {};
    after_letter.remove(byte);
    before_letter.remove(byte);
  }
}

InnerCuts find_inner_cuts(const Vocabulary& vocabulary) {
  std::array<bool, 128> follows_letter{};
  std::array<bool, 128> precedes_letter{};
  const std::string_view text = vocabulary.text();
  const auto changes_class = [text](std::size_t index) {
    const auto first = static_cast<std::int8_t>(text[index - 1]);
    const auto second = static_cast<std::int8_t>(text[index]);
    return static_cast<std::uint8_t>((is_ascii_letter(first) != is_ascii_letter(second)) &
                                     ((first | second) >= 0));
  };
  // Such places are rare, and a block without any takes a few vector instructions.
  constexpr std::size_t block_bytes = 256;
  for (std::size_t begin = 1; begin < text.size(); begin += block_bytes) {
    const std::size_t end = std::min(begin + block_bytes, text.size());
    std::uint8_t found = 0;
    for (std::size_t index = begin; index < end; ++index) found |= changes_class(index);
    for (std::size_t index = begin; found != 0 && index < end; ++index) {
      if (changes_class(index) == 0) continue;
      (is_ascii_letter(text[index]) ? precedes_letter[text[index - 1]] : follows_letter[text[index]]) = true;
    }
  }
  InnerCuts cuts;
  for (char byte = '\t'; byte < 0x7F; ++byte) {
    if (byte == ' ' || is_ascii_letter(byte)) continue;
    if (!follows_letter[byte]) cuts.after_letter.add(byte);
    if (!precedes_letter[byte]) cuts.before_letter.add(byte);
  }
  return cuts;
}

}  // namespace tokenloom
