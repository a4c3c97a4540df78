#include "tokenizer/stages/text_pattern.hpp"

#include <algorithm>

#include "tokenizer/stages/regex.hpp"

namespace tokenloom {

TextPattern::TextPattern(std::string_view source, Dialect dialect) : source_(source), dialect_(dialect) {
  constexpr std::size_t max_bytes = 16384;
  if (source.empty() || source.size() > max_bytes) refuse_pattern(source, "it is empty or too long");
  // Most files that come from SentencePiece models have this expression and no other.
  if (dialect != Dialect::literal && source != " {2,}") code_ = compile_regex(source, dialect);
}

void TextPattern::find_all(std::string_view text, Buffer<ByteSpan>& matches) const {
  matches.clear();
  if (code_) return find_regex(code_.get(), source_, text, matches);
  const std::string_view sought = is_literal() ? std::string_view(source_) : "  ";
  for (std::size_t begin = 0, end = 0; (begin = text.find(sought, end)) != std::string_view::npos;) {
    end = is_literal() ? begin + sought.size() : std::min(text.find_first_not_of(' ', begin), text.size());
    matches.push_back(byte_span(begin, end));
  }
}

}  // namespace tokenloom
