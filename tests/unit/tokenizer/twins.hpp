#pragma once

// Slow and obvious versions of the splitters, the normalizer and the models.

#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <utility>

#include "fixtures.hpp"
#include "support/character_classes.hpp"
#include "tokenizer/stages/bert_normalizer.hpp"
#include "unicode/normalize.hpp"
#include "unicode/properties.hpp"

namespace tokenloom::test {

inline std::u32string to_utf32(std::string_view text) {
  std::u32string out;
  for (; !text.empty(); text.remove_prefix(unicode::decode(&text.front()).size))
    out += unicode::decode(&text.front()).code_point;
  return out;
}

inline std::string to_utf8(std::u32string_view text) {
  std::string out;
  for (const char32_t character : text) unicode::append(out, character);
  return out;
}

/// Tries the alternatives of GPT-2's pattern in order.
inline std::size_t gpt2_match(std::u32string_view text) {
  for (const std::u32string_view ending : {U"'s", U"'t", U"'re", U"'ve", U"'m", U"'ll", U"'d"}) {
    if (text.starts_with(ending)) return ending.size();
  }
  using Class = bool (*)(char32_t);
  const Class is_other = [](char32_t next) {
    return !unicode::is_whitespace(next) && !unicode::is_letter(next) && !unicode::is_number(next);
  };
  const auto run = [&](std::size_t end, Class belongs) {
    while (end < text.size() && belongs(text[end])) ++end;
    return end;
  };
  const std::size_t space = text[0] == ' ' ? 1 : 0;
  for (const Class belongs : {Class{unicode::is_letter}, Class{unicode::is_number}, is_other}) {
    if (run(space, belongs) > space) return run(space, belongs);
  }
  for (std::size_t end = run(0, unicode::is_whitespace); end > 0; --end) {
    if (end == text.size() || unicode::is_whitespace(text[end])) return end;
  }
  return run(0, unicode::is_whitespace);
}

class SlowBpe {
 public:
  SlowBpe(TokenizerPointer tokenizer, const std::string& merges) : tokenizer_(std::move(tokenizer)) {
    std::istringstream lines(merges);
    std::size_t rank = 0;
    for (std::string line; std::getline(lines, line);) ranks_[line] = rank++;
  }

  Ids operator()(const std::string& text) const {
    Ids ids;
    const std::u32string characters = to_utf32(text);
    for (std::u32string_view rest = characters; !rest.empty();) {
      const std::size_t size = gpt2_match(rest);
      for (const std::string& token : merge(to_utf8(rest.substr(0, size))))
        ids.push_back(tokenizer_->id_of(token).value());
      rest.remove_prefix(size);
    }
    return ids;
  }

 private:
  Strings merge(const std::string& word) const {
    Strings tokens;
    for (const char byte : word) tokens.push_back(spelled({&byte, 1}));
    const auto rank_at = [&](std::size_t index) {
      const auto found =
          index + 1 < tokens.size() ? ranks_.find(tokens[index] + ' ' + tokens[index + 1]) : ranks_.end();
      return found == ranks_.end() ? SIZE_MAX : found->second;
    };
    std::vector<std::size_t> ranks(tokens.size());
    for (std::size_t index = 0; index < tokens.size(); ++index) ranks[index] = rank_at(index);
    for (;;) {
      const auto best = std::ranges::min_element(ranks) - ranks.begin();
      if (ranks[best] == SIZE_MAX) return tokens;
      tokens[best] += tokens[best + 1];
      tokens.erase(tokens.begin() + best + 1);
      ranks.erase(ranks.begin() + best + 1);
      ranks[best] = rank_at(best);
      if (best > 0) ranks[best - 1] = rank_at(best - 1);
    }
  }

  TokenizerPointer tokenizer_;
  std::map<std::string, std::size_t> ranks_;
};

/// One step after the other.
inline std::u32string slow_bert_normalize(const BertNormalizer& steps, const std::string& original) {
  std::u32string text;
  for (char32_t next : to_utf32(original)) {
    if (steps.clean_text && unicode::is_bert_removed(next)) continue;
    if (steps.clean_text && unicode::is_whitespace(next)) next = ' ';
    text += steps.handle_chinese_chars && unicode::is_bert_chinese(next) ? std::u32string{' ', next, ' '}
                                                                         : std::u32string{next};
  }
  if (steps.strip_accents) {
    Bytes decomposed;
    unicode::normalize(unicode::NormalForm::nfd, to_utf8(text), decomposed);
    text = to_utf32(bytes_of(decomposed));
    std::erase_if(text, unicode::is_nonspacing_mark);
  }
  if (!steps.lowercase) return text;
  Bytes lowered;
  unicode::lowercase(to_utf8(text), lowered);
  return to_utf32(bytes_of(lowered));
}

inline Ids slow_pieces(const Tokenizer& tokenizer, const std::u32string& word) {
  if (word.size() > 100) return {tokenizer.role(Role::unk)};
  Ids ids;
  for (std::size_t start = 0, end = word.size(); start < word.size();) {
    if (end == start) return {tokenizer.role(Role::unk)};
    if (const auto id = tokenizer.id_of((start > 0 ? "##" : "") + to_utf8(word.substr(start, end - start)))) {
      ids.push_back(*id);
      start = std::exchange(end, word.size());
    } else {
      --end;
    }
  }
  return ids;
}

inline Ids slow_wordpiece(const Tokenizer& tokenizer, const BertNormalizer& steps, const std::string& text) {
  std::vector<std::u32string> words(1);
  for (const char32_t next : slow_bert_normalize(steps, text)) {
    if (unicode::is_whitespace(next)) {
      words.emplace_back();
    } else if (unicode::is_bert_punctuation(next)) {
      words.insert(words.end(), {{next}, {}});
    } else {
      words.back() += next;
    }
  }
  Ids ids;
  for (const std::u32string& word : words)
    std::ranges::copy(slow_pieces(tokenizer, word), std::back_inserter(ids));
  return ids;
}

}  // namespace tokenloom::test
