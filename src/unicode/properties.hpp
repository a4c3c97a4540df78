#pragma once

// Character classes, as Hugging Face tokenizers 0.23 sees them. Code points must be below `code_point_limit`.

#include <string_view>

#include "unicode/table_types.hpp"
#include "unicode/tables.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom::unicode {

/// Every bit of namespace `property` in one look-up.
inline Properties properties_of(char32_t code_point) { return tables::properties[code_point]; }
inline bool has_any(char32_t code_point, Properties wanted) {
  return (properties_of(code_point) & wanted) != 0;
}

// The classes of split patterns.
inline bool is_letter(char32_t code_point) { return has_any(code_point, property::letter); }
inline bool is_upper(char32_t code_point) { return has_any(code_point, property::upper); }
inline bool is_lower(char32_t code_point) { return has_any(code_point, property::lower); }
inline bool is_mark(char32_t code_point) { return has_any(code_point, property::mark); }
inline bool is_number(char32_t code_point) { return has_any(code_point, property::number); }
inline bool is_whitespace(char32_t code_point) { return has_any(code_point, property::whitespace); }

// The classes of normalizers and of BERT's pre-tokenizer.
inline bool is_bert_punctuation(char32_t code_point) {
  return has_any(code_point, property::bert_punctuation);
}
inline bool is_nonspacing_mark(char32_t code_point) { return has_any(code_point, property::nonspacing_mark); }

/// What Python's `str.strip` removes: White_Space and U+001C to U+001F.
inline bool is_trimmed_space(char32_t code_point) {
  if (code_point < 0x80) return code_point - 0x09 <= 0x0D - 0x09 || code_point - 0x1C <= 0x20 - 0x1C;
  return is_whitespace(code_point);
}

// These remove `is_trimmed_space` characters from valid UTF-8.
inline std::string_view trim_start(std::string_view text) {
  while (!text.empty()) {
    const Decoded first = decode(&text.front());
    if (!is_trimmed_space(first.code_point)) break;
    text.remove_prefix(first.size);
  }
  return text;
}

inline std::string_view trim_end(std::string_view text) {
  while (!text.empty()) {
    const Decoded last = decode_before(text.data() + text.size());
    if (!is_trimmed_space(last.code_point)) break;
    text.remove_suffix(last.size);
  }
  return text;
}

inline std::string_view trim(std::string_view text) { return trim_end(trim_start(text)); }

}  // namespace tokenloom::unicode
