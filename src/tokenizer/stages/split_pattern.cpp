#include "tokenizer/stages/split_pattern.hpp"

#include <algorithm>

#include "tokenizer/stages/word_character.hpp"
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

Properties properties_at(std::string_view text, std::size_t offset) {
  return unicode::properties_of(unicode::decode(text.data() + offset).code_point);
}

std::size_t run_end_of(std::string_view text, std::size_t offset, Properties wanted) {
  return run_end(text, offset, [wanted](Properties next) { return (next & wanted) != 0; });
}

constexpr Properties named = property::letter | property::number | property::whitespace;

std::size_t symbols_end(std::string_view text, std::size_t offset) {
  return run_end(text, offset, [](Properties next) { return (next & named) == 0; });
}

/// \s+(?!\S)|\s+, for the run of whitespace up to `end`.
std::size_t whitespace_size(std::string_view text, std::size_t end) {
  const std::size_t last = end - unicode::decode_before(text.data() + end).size;
  return end == text.size() || last == 0 ? end : last;
}

std::size_t gpt2_word_size(std::string_view text) {
  if (text[0] == '\'') {
    for (const std::string_view contraction : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
      if (text.starts_with(contraction)) return contraction.size();
    }
  }
  const std::size_t start = text[0] == ' ' && text.size() > 1 ? 1 : 0;
  const Properties first = properties_at(text, start);
  if ((first & property::letter) != 0) return run_end_of(text, start, property::letter);
  if ((first & property::number) != 0) return run_end_of(text, start, property::number);
  if ((first & property::whitespace) == 0) return symbols_end(text, start);
  return whitespace_size(text, run_end_of(text, start, property::whitespace));
}

/// (?i:'s|'t|'re|'ve|'m|'ll|'d), or 0.
std::size_t contraction_size(std::string_view text) {
  if (text.size() < 2 || text[0] != '\'') return 0;
  const int first = text[1] | 0x20;
  const int second = text.size() > 2 ? text[2] | 0x20 : 0;
  if (first == 's' || first == 't' || first == 'm' || first == 'd') return 2;
  const bool two_letters = first == 'l' ? second == 'l' : (first == 'r' || first == 'v') && second == 'e';
  return two_letters || text.starts_with("'\u017F") ? 3 : 0;  // The long s folds to s.
}

/// [^\r\n\p{L}\p{N}]?, if something follows it.
std::size_t word_prefix_size(std::string_view text) {
  const unicode::Decoded first = unicode::decode(&text.front());
  const bool excluded = text[0] == '\r' || text[0] == '\n' ||
                        unicode::has_any(first.code_point, property::letter | property::number);
  return excluded || first.size == text.size() ? 0 : first.size;
}

/// \p{N}{1,max_digits}| ?[^\s\p{L}\p{N}]+[tail]*|\s*[\r\n]+|\s+(?!\S)|\s+
std::size_t non_word_size(std::string_view text, int max_digits, std::string_view tail) {
  if ((properties_at(text, 0) & property::number) != 0) {
    return run_end(text, 0, [&max_digits](Properties next) {
      return (next & property::number) != 0 && max_digits-- > 0;
    });
  }
  const std::size_t start = text[0] == ' ' ? 1 : 0;
  if (const std::size_t end = symbols_end(text, start); end > start)
    return std::min(text.find_first_not_of(tail, end), text.size());
  const std::size_t end = run_end_of(text, 0, property::whitespace);
  const std::size_t line_break = text.substr(0, end).find_last_of("\r\n");
  return line_break != std::string_view::npos ? line_break + 1 : whitespace_size(text, end);
}

std::size_t cl100k_word_size(std::string_view text, int max_digits) {
  if (const std::size_t size = contraction_size(text)) return size;
  const std::size_t start = word_prefix_size(text);
  const std::size_t end = run_end_of(text, start, property::letter);
  return end > start ? end : non_word_size(text, max_digits, "\r\n");
}

std::size_t o200k_word_size(std::string_view text) {
  constexpr Properties caseless = property::other_letter | property::mark;
  const std::size_t start = word_prefix_size(text);
  // Upper*Lower+ comes first, and gives back capitals to end on a caseless character. Only then Upper+.
  const std::size_t capitals_end = run_end_of(text, start, property::upper | caseless);
  std::size_t end = run_end_of(text, capitals_end, property::lower | caseless);
  if (end == capitals_end) {
    while (end > start) {
      const unicode::Decoded last = unicode::decode_before(text.data() + end);
      if (unicode::has_any(last.code_point, caseless)) break;
      end -= last.size;
    }
    // A mark can be a word as well as a word's prefix.
    if (end == start && (start == 0 || (properties_at(text, 0) & property::mark) == 0)) {
      if (capitals_end == start) return non_word_size(text, 3, "\r\n/");
      end = capitals_end;
    }
  }
  return end + contraction_size(text.substr(end));
}

std::string_view take_between_whitespace(std::string_view& text, bool by_word_characters) {
  take(text, run_end_of(text, 0, property::whitespace));
  std::size_t end = 0;
  for (bool in_word = false; end < text.size();) {
    const auto [code_point, size] = unicode::decode(text.data() + end);
    const bool is_word = by_word_characters && is_word_character(code_point);
    if (unicode::is_whitespace(code_point) || (end > 0 && is_word != in_word)) break;
    in_word = is_word;
    end += size;
  }
  return take(text, end);
}

std::string_view take_bert_word(std::string_view& text) {
  take(text, run_end_of(text, 0, property::whitespace));
  if (text.empty()) return {};
  constexpr Properties separating = property::whitespace | property::bert_punctuation;
  const std::size_t end = run_end(text, 0, [](Properties next) { return (next & separating) == 0; });
  return take(text, end > 0 ? end : unicode::decode(&text.front()).size);
}

/// Apart, so that it does not weigh on the two commonest patterns.
[[gnu::noinline]] std::string_view take_other_word(SplitPattern pattern, std::string_view& text) {
  switch (pattern) {
    case SplitPattern::cl100k:
    case SplitPattern::qwen:
      return take(text, cl100k_word_size(text, pattern == SplitPattern::qwen ? 1 : 3));
    case SplitPattern::o200k:
      return take(text, o200k_word_size(text));
    case SplitPattern::whitespace:
    case SplitPattern::word_characters:
      return take_between_whitespace(text, pattern == SplitPattern::word_characters);
    case SplitPattern::separated: {
      const std::string_view word = take(text, text.find(word_separator));
      text.remove_prefix(1);
      return word;
    }
    default:
      return take(text, text.size());
  }
}

}  // namespace

std::string_view take_word(SplitPattern pattern, std::string_view& text) {
  if (text.empty()) return {};
  if (pattern == SplitPattern::gpt2) return take(text, gpt2_word_size(text));
  return pattern == SplitPattern::bert ? take_bert_word(text) : take_other_word(pattern, text);
}

}  // namespace tokenloom
