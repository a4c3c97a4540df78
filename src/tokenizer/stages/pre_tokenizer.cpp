#include "tokenizer/stages/pre_tokenizer.hpp"

#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

namespace property = unicode::property;
using unicode::Properties;

/// The end of the run of characters from `offset` whose properties satisfy `belongs`.
template <typename Belongs>
std::size_t run_end(std::string_view text, std::size_t offset, const Belongs& belongs) {
  while (offset < text.size()) {
    const unicode::Decoded next = unicode::decode(text.data() + offset);
    if (!belongs(unicode::properties_of(next.code_point))) break;
    offset += next.size;
  }
  return offset;
}

std::string_view take(std::string_view& text, std::size_t size) {
  const std::string_view front = text.substr(0, size);
  text.remove_prefix(size);
  return front;
}

std::size_t gpt2_word_size(std::string_view text) {
  if (text[0] == '\'') {
    for (const std::string_view contraction : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
      if (text.starts_with(contraction)) return contraction.size();
    }
  }
  const std::size_t start = text[0] == ' ' && text.size() > 1 ? 1 : 0;
  const Properties first = unicode::properties_of(unicode::decode(text.data() + start).code_point);
  const auto run_of = [&](Properties wanted) {
    return run_end(text, start, [wanted](Properties next) { return (next & wanted) != 0; });
  };
  if ((first & property::letter) != 0) return run_of(property::letter);
  if ((first & property::number) != 0) return run_of(property::number);
  if ((first & property::whitespace) == 0) {
    constexpr Properties named = property::letter | property::number | property::whitespace;
    return run_end(text, start, [](Properties next) { return (next & named) == 0; });
  }
  const std::size_t end = run_of(property::whitespace);
  const std::size_t last = end - unicode::decode_before(text.data() + end).size;
  return end == text.size() || last == 0 ? end : last;
}

std::string_view take_bert_word(std::string_view& text) {
  take(text, run_end(text, 0, [](Properties next) { return (next & property::whitespace) != 0; }));
  if (text.empty()) return {};
  constexpr Properties separating = property::whitespace | property::bert_punctuation;
  const std::size_t end = run_end(text, 0, [](Properties next) { return (next & separating) == 0; });
  return take(text, end > 0 ? end : unicode::decode(&text.front()).size);
}

}  // namespace

std::string_view take_word(SplitPattern pattern, std::string_view& text) {
  if (text.empty()) return {};
  return pattern == SplitPattern::gpt2 ? take(text, gpt2_word_size(text)) : take_bert_word(text);
}

}  // namespace tokenloom
