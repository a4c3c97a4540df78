#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "tokenizer/stages/origins.hpp"

namespace tokenloom {

/// Something to look for in text: a string, or a regular expression that PCRE2 runs. Immutable.
class TextPattern {
 public:
  /// Whose syntax and meaning an expression has.
  enum class Dialect : std::uint8_t { literal, hugging_face, tiktoken };

  TextPattern() = default;
  /// Throws `unsupported` for an expression that is malformed, or that PCRE2 would read in another way.
  TextPattern(std::string_view source, Dialect dialect);

  const std::string& source() const { return source_; }
  Dialect dialect() const { return dialect_; }
  bool is_literal() const { return dialect_ == Dialect::literal; }

  /// Replaces `matches`, which may be empty ones. Throws `limit` if the expression backtracks without bound.
  void find_all(std::string_view text, Buffer<ByteSpan>& matches) const;

 private:
  std::string source_;
  Dialect dialect_ = Dialect::literal;
  std::shared_ptr<void> code_;
};

}  // namespace tokenloom
