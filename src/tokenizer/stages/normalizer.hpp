#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/stages/bert_normalizer.hpp"
#include "tokenizer/stages/sentencepiece_normalizer.hpp"
#include "tokenizer/stages/text_pattern.hpp"

namespace tokenloom {

/// All but `sentencepiece` are Hugging Face's normalizers of the same names.
struct NormalizerStep {
  enum class Kind : std::uint8_t {
    bert,
    normal_form,
    lowercase,
    strip_accents,
    strip_left,
    strip_right,
    replace,
    prepend,
    precompiled,
    sentencepiece,
  };

  Kind kind;
  BertNormalizer bert{};
  unicode::NormalForm form{};
  TextPattern pattern{};
  std::string content{};                    ///< What replaces the pattern, or is prepended.
  SentencePieceNormalizer sentencepiece{};  ///< `precompiled` uses its map alone.
};

/// Changes text before it is split into words. Immutable while in use.
struct Normalizer {
  /// The caller's, to be reused.
  struct Scratch {
    std::array<Bytes, 2> texts;
    Origins origins;
    Buffer<ByteSpan> spans;
  };

  std::vector<NormalizerStep> steps;

  bool empty() const { return steps.empty(); }
  /// Whether it is one step, of this kind.
  bool is(NormalizerStep::Kind kind) const { return steps.size() == 1 && steps[0].kind == kind; }
  bool lowercases() const;

  /// Appends to `out`. If there are `origins`, replaces them with those in `text` of the bytes appended.
  void normalize(std::string_view text, Bytes& out, Scratch& scratch, Origins* origins = nullptr) const;
};

}  // namespace tokenloom
