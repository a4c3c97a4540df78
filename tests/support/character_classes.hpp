#pragma once

// Names for the properties whose bits the product tests directly.

#include "unicode/properties.hpp"

namespace tokenloom::unicode {

inline bool is_other_letter(char32_t code_point) { return has_any(code_point, property::other_letter); }
inline bool is_bert_removed(char32_t code_point) { return has_any(code_point, property::bert_removed); }
inline bool is_bert_chinese(char32_t code_point) { return has_any(code_point, property::bert_chinese); }
inline bool is_combining_mark(char32_t code_point) { return has_any(code_point, property::combining_mark); }
/// Lower-casing and NFD neither change nor move it. It may still be a nonspacing mark.
inline bool is_lowercase_nfd_stable(char32_t code_point) {
  return !has_any(code_point, property::changed_by_lowercase | property::changed_by_nfd);
}
inline bool is_punctuation(char32_t code_point) { return has_any(code_point, property::punctuation); }
/// Of a script written without spaces (Han, kana, Thai, Tibetan, ...), and not a combining mark.
inline bool is_unspaced_script(char32_t code_point) { return has_any(code_point, property::unspaced_script); }

}  // namespace tokenloom::unicode
