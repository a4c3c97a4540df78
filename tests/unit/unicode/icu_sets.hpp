#pragma once

#include <unicode/errorcode.h>
#include <unicode/uniset.h>

#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "unicode/utf8.hpp"

namespace tokenloom::unicode {

inline void require_success(const icu::ErrorCode& status) {
  if (status.isFailure()) throw std::runtime_error(status.errorName());
}

inline icu::UnicodeSet icu_set(const std::string& pattern) {
  icu::ErrorCode status;
  icu::UnicodeSet set(icu::UnicodeString::fromUTF8(pattern), status);
  require_success(status);
  return set;
}

inline std::string to_utf8(const icu::UnicodeString& text) {
  std::string out;
  return text.toUTF8String(out);
}

/// Seeded random strings. Each character comes from a pool chosen evenly, so small pools meet each other
/// often.
class RandomText {
 public:
  explicit RandomText(const std::vector<std::string>& pool_patterns) {
    for (const std::string& pattern : pool_patterns) {
      const icu::UnicodeSet set = icu_set(pattern).remove(0xD800, 0xDFFF);
      std::u32string& pool = pools_.emplace_back();
      for (const UChar32 code_point : set.codePoints()) pool += static_cast<char32_t>(code_point);
    }
  }

  std::string next(std::size_t max_characters) {
    std::string text;
    for (std::size_t count = random_() % (max_characters + 1); count > 0; --count) {
      const std::u32string& pool = pools_[random_() % pools_.size()];
      append(text, pool[random_() % pool.size()]);
    }
    return text;
  }

 private:
  std::mt19937 random_{12345};
  std::vector<std::u32string> pools_;
};

}  // namespace tokenloom::unicode
