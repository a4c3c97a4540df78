#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/stages/text_pattern.hpp"

namespace tokenloom {

/// Turns a list of tokens into another. Those above `sentencepiece` are Hugging Face's decoders of the same
/// names.
struct DecoderStep {
  enum class Kind : std::uint8_t {
    byte_level,
    wordpiece,  ///< `text` is the continuation prefix. With `flag`, drops the space before punctuation and
                ///< the like.
    metaspace,  ///< `text` is the mark. With `flag`, the first token's marks are dropped.
    replace,    ///< `pattern` by `text`.
    byte_fallback,
    fuse,
    strip,          ///< Up to `start` and `stop` times the character `text`, from the two ends.
    sentencepiece,  ///< `pattern` is the unknown piece and `text` its stand-in. Drops `start` leading marks.
    trim,           ///< As Python's `str.strip`.
    spaces,         ///< Between tokens, which is what Hugging Face does without a decoder.
  };

  Kind kind;
  std::string text{};
  bool flag = true;
  TextPattern pattern{};
  std::uint64_t start = 0;
  std::uint64_t stop = 0;
};

/// Joins tokens into text.
struct Decoder {
  std::vector<DecoderStep> steps;  ///< At least one.
  /// fairseq leaves out <s> and </s>, and decodes apart what two </s> separate. Each such part gets a line.
  bool has_fairseq_parts = false;

  /// Appends valid UTF-8.
  void decode(std::span<const std::string_view> tokens, std::string& text) const;

  /// Whether, once a text is not empty, each further token adds the same to it wherever it stands. Only byte
  /// tokens, such as "<0x0A>", are then decoded together.
  bool is_piecewise() const;
  /// Whether pieces are bytes that need not be whole characters. They are the same at a text's start.
  bool is_byte_level() const { return steps[0].kind == DecoderStep::Kind::byte_level; }
  /// Appends what `token` adds. If that is a byte that must go through `append_byte_run`, returns true.
  bool append_piece(std::string_view token, std::string& text) const;
  void append_byte_run(std::string_view bytes, std::string& text) const;
};

}  // namespace tokenloom
