#include "unicode/graphemes.hpp"

#include <algorithm>

#include "unicode/tables.hpp"

namespace tokenloom::unicode {
namespace {

using enum GraphemeClass;

constexpr char32_t non_joiner = 0x200C;
constexpr char32_t joiner = 0x200D;

GraphemeClass class_of(char32_t code_point) {
  if (code_point < 0x80) return code_point - ' ' <= '~' - ' ' ? other : control;
  return static_cast<GraphemeClass>(
      *(std::ranges::upper_bound(tables::grapheme_ranges, code_point << 8 | 0xFF) - 1) & 0xFF);
}

/// Takes the last character off `text`. At the start there is, as it were, a control character.
char32_t pop(std::string_view& text) {
  if (text.empty()) return 0;
  const Decoded last = decode_before(text.data() + text.size());
  text.remove_suffix(last.size);
  return last.code_point;
}

bool ends_in_linked_consonant(std::string_view text) {
  for (bool linked = false;;) {
    const char32_t last = pop(text);
    const GraphemeClass kind = class_of(last);
    if (last == non_joiner || (kind != extend && kind != linker)) return linked && kind == consonant;
    linked |= kind == linker;
  }
}

bool ends_in_joined_pictograph(std::string_view text) {
  if (pop(text) != joiner) return false;
  for (;;) {
    const char32_t last = pop(text);
    const GraphemeClass kind = class_of(last);
    if (last == joiner || (kind != extend && kind != linker)) return kind == pictograph;
  }
}

bool ends_in_half_a_flag(std::string_view text) {
  bool odd = false;
  while (class_of(pop(text)) == regional_indicator) odd = !odd;
  return odd;
}

}  // namespace

bool is_grapheme_boundary(std::string_view text, std::size_t offset) {
  if (offset == 0 || offset == text.size()) return true;
  const char32_t previous = decode_before(text.data() + offset).code_point;
  const char32_t next = decode(text.data() + offset).code_point;
  const GraphemeClass before = class_of(previous);
  const GraphemeClass after = class_of(next);
  if (before == control || after == control) return previous != '\r' || next != '\n';
  if (before == prepend) return false;
  switch (after) {
    case extend:
    case linker:
    case spacing_mark:
      return false;
    case leading:
    case syllable:
      return before != leading;
    case vowel:
      return before != leading && before != vowel &&
             (before != syllable || (previous - hangul::first_syllable) % hangul::trailing_count != 0);
    case trailing:
      return before != vowel && before != trailing && before != syllable;
    case consonant:
      return !ends_in_linked_consonant(text.substr(0, offset));
    case pictograph:
      return !ends_in_joined_pictograph(text.substr(0, offset));
    case regional_indicator:
      return !ends_in_half_a_flag(text.substr(0, offset));
    default:
      return true;
  }
}

std::vector<char32_t> grapheme_prefixes() {
  std::vector<char32_t> prefixes;
  const auto& ranges = tables::grapheme_ranges;
  for (std::size_t index = 0; index + 1 < std::size(ranges); ++index) {
    if (static_cast<GraphemeClass>(ranges[index] & 0xFF) != prepend) continue;
    for (char32_t each = ranges[index] >> 8; each < ranges[index + 1] >> 8; ++each) prefixes.push_back(each);
  }
  return prefixes;
}

}  // namespace tokenloom::unicode
