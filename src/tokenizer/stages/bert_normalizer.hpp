#pragma once

#include <string_view>

#include "base/buffer.hpp"

namespace tokenloom {

/// Hugging Face's BertNormalizer. Its steps apply in the order of these switches.
struct BertNormalizer {
  bool clean_text = true;            ///< Deletes control characters and turns whitespace into spaces.
  bool handle_chinese_chars = true;  ///< Puts spaces around Han characters.
  bool strip_accents = true;         ///< NFD, then deletes nonspacing marks.
  bool lowercase = true;

  /// Appends to `out`. `text` is valid UTF-8.
  void normalize(std::string_view text, Bytes& out) const;
};

}  // namespace tokenloom
