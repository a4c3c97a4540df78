#include "tokenizer/stages/pre_tokenizer.hpp"

#include "base/error.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

using Kind = PreTokenizerStep::Kind;
using Behavior = PreTokenizerStep::Behavior;
using Prepend = PreTokenizerStep::Prepend;

/// Unlike its patterns, Hugging Face's Digits knows the 13 numbers that came with Unicode 17.
bool is_digit(char32_t code_point) {
  return unicode::is_number(code_point) || code_point - 0x11DE0 < 10 || code_point - 0x16FF4 < 3;
}

void find_delimiters(const PreTokenizerStep& step, std::string_view text, Buffer<ByteSpan>& delimiters) {
  if (step.kind == Kind::split) return step.delimiter.find_all(text, delimiters);
  delimiters.clear();
  for (std::size_t offset = 0; offset < text.size();) {
    const auto [code_point, size] = unicode::decode(text.data() + offset);
    if (step.kind == Kind::digits ? is_digit(code_point) : unicode::is_bert_punctuation(code_point))
      delimiters.push_back(byte_span(offset, offset + size));
    offset += size;
  }
}

bool joins(Behavior behavior, bool after_delimiter, bool is_delimiter) {
  if (behavior == Behavior::contiguous) return after_delimiter == is_delimiter;
  if (behavior == Behavior::merged_with_previous) return !after_delimiter && is_delimiter;
  return behavior == Behavior::merged_with_next && after_delimiter && !is_delimiter;
}

}  // namespace

void WordSplitter::split(const PreTokenizer& steps, std::string_view text, std::span<const ByteSpan> origins,
                         bool starts_text) {
  text_ = text;
  origins_ = origins;
  words_.assign(text.empty() ? 0 : 1, byte_span(0, text.size()));
  for (const PreTokenizerStep& step : steps) {
    next_words_.clear();
    if (step.kind == Kind::prefix_space || step.kind == Kind::metaspace) {
      rewrite(step, starts_text);
    } else {
      for (const ByteSpan word : words_)
        step.kind == Kind::pattern ? split_by_pattern(step.pattern, word) : split_at_delimiters(step, word);
    }
    words_.swap(next_words_);
  }
}

void WordSplitter::split_by_pattern(SplitPattern pattern, ByteSpan word) {
  for (std::string_view rest = part_of(text_, word); !rest.empty();) {
    const std::size_t size = take_word(pattern, rest).size();
    if (size > 0) next_words_.push_back(byte_span(word.end - rest.size() - size, word.end - rest.size()));
  }
}

void WordSplitter::split_at_delimiters(const PreTokenizerStep& step, ByteSpan word) {
  find_delimiters(step, part_of(text_, word), delimiters_);
  ByteSpan open{word.begin, word.begin};
  bool after_delimiter = false;
  const auto close = [&] {
    if (open.begin < open.end && !(after_delimiter && step.behavior == Behavior::removed))
      next_words_.push_back(open);
    open.begin = open.end;
  };
  const auto extend = [&](std::uint32_t end, bool is_delimiter) {
    if (!joins(step.behavior, after_delimiter, is_delimiter)) close();
    open.end = end;
    after_delimiter = is_delimiter;
  };
  for (const ByteSpan delimiter : delimiters_) {
    if (open.end < word.begin + delimiter.begin) extend(word.begin + delimiter.begin, step.invert);
    extend(word.begin + delimiter.end, !step.invert);
  }
  if (open.end < word.end) extend(word.end, step.invert);
  close();
}

void WordSplitter::rewrite(const PreTokenizerStep& step, bool starts_text) {
  const std::string_view mark = step.kind == Kind::metaspace ? std::string_view(step.mark) : " ";
  const Prepend prepend = step.kind == Kind::metaspace ? step.prepend : Prepend::always;
  texts_[0].clear();
  rewritten_origins_[0].clear();
  const Rewriter rewriter{text_, texts_[0], origins_.empty() ? nullptr : rewritten_origins_.data()};
  for (const ByteSpan word : words_) {
    const std::size_t begin = rewriter.out.size();
    const std::string_view text = part_of(text_, word);
    const bool first = origins_.empty() ? starts_text && word.begin == 0 : origins_[word.begin].begin == 0;
    if ((prepend == Prepend::always || (prepend == Prepend::first && first)) && text[0] != ' ' &&
        !text.starts_with(mark)) {
      rewriter.put(mark, rewriter.character_at(word.begin));
    }
    for (std::size_t offset = 0; offset < text.size();) {
      const std::size_t space = std::min(text.find(' ', offset), text.size());
      rewriter.copy(word.begin + offset, word.begin + space);
      if (space < text.size()) rewriter.put(mark, rewriter.character_at(word.begin + space));
      offset = space + 1;
    }
    if (rewriter.out.size() >= UINT32_MAX)
      throw Error(ErrorCode::limit, "a text passes the limit of 4 GiB once its spaces are marked");
    next_words_.push_back(byte_span(begin, rewriter.out.size()));
  }
  for (ByteSpan& origin : rewritten_origins_[0]) origin = origin_of(origins_, origin);
  text_ = bytes_of(texts_[0]);
  origins_ = rewritten_origins_[0];
  texts_[0].swap(texts_[1]);
  rewritten_origins_[0].swap(rewritten_origins_[1]);
}

}  // namespace tokenloom
