#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "unicode/normalize.hpp"
#include "unicode/sentences.hpp"

namespace tokenloom::unicode {

inline std::string repeat(std::string_view text, std::size_t count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

inline std::string normalized(NormalForm form, std::string_view text) {
  Bytes out;
  normalize(form, text, out);
  return {out.begin(), out.end()};
}

inline std::string lowercased(std::string_view text) {
  Bytes out;
  lowercase(text, out);
  return {out.begin(), out.end()};
}

/// Text followed by exactly the 64 bytes that may be read, so that AddressSanitizer sees any read outside.
class PaddedText {
 public:
  PaddedText(std::string_view text, std::string_view filler) : bytes_(text.size() + padding) {
    for (std::size_t i = 0; i < bytes_.size(); ++i) {
      bytes_[i] = i < text.size() ? text[i] : filler[(i - text.size()) % filler.size()];
    }
  }
  std::string_view view() const { return {bytes_.data(), bytes_.size() - padding}; }

 private:
  static constexpr std::size_t padding = 64;
  std::vector<char> bytes_;
};

using Offsets = std::vector<std::uint32_t>;

inline Offsets breaks_of(std::string_view text, std::string_view filler = "A. ") {
  Buffer<std::uint32_t> breaks;
  find_sentence_breaks(PaddedText(text, filler).view(), breaks);
  return {breaks.begin(), breaks.end()};
}

inline Offsets ends_of(std::string_view text, std::string_view filler = "A. ") {
  Buffer<std::uint32_t> ends;
  split_sentences(PaddedText(text, filler).view(), 0, ends);
  return {ends.begin(), ends.end()};
}

/// Runs `check` once on each instruction set that this CPU has.
template <typename Check>
void on_each_target(const Check& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace tokenloom::unicode
