#include "tokenizer/stages/character_model.hpp"

#include <algorithm>
#include <charconv>

namespace tokenloom {

int fallback_byte(std::string_view token) {
  if (token.size() != 6 || !token.starts_with("<0x") || token[5] != '>') return -1;
  std::uint8_t byte = 0;
  return std::from_chars(&token[3], &token[5], byte, 16).ptr == &token[5] ? byte : -1;
}

std::vector<TokenId> find_fallback_tokens(const Vocabulary& vocabulary) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::vector<TokenId> ids;
  for (const char high : digits) {
    for (const char low : digits) {
      const char token[] = {'<', '0', 'x', high, low, '>'};
      ids.push_back(vocabulary.find({token, sizeof token}).value_or(no_token));
    }
  }
  return ids;
}

bool UnknownRules::has_tokens_for(std::string_view bytes) const {
  return !byte_ids.empty() && std::ranges::none_of(bytes, [this](char byte) {
    return byte_ids[static_cast<std::uint8_t>(byte)] == no_token;
  });
}

void UnknownRules::add(std::string_view word, std::size_t begin, std::size_t end,
                       const PieceSink& sink) const {
  const std::string_view run = word.substr(begin, end - begin);
  const TokenId spelled = spellings == nullptr ? no_token : spellings->find(run).value_or(no_token);
  if (spelled != no_token && spelled >= first_spelled) return sink.add(spelled, begin, end);
  if (!has_tokens_for(run)) return sink.add(id, begin, end);
  for (std::size_t place = begin; place < end; ++place) {
    sink.add(byte_ids[static_cast<std::uint8_t>(word[place])], bytes_share_span ? begin : place,
             bytes_share_span ? end : place + 1);
  }
}

bool tokens_stop_at_space_marks(const Vocabulary& vocabulary) {
  // No branch, so that it is vectorised. A mark may follow only another, or start its token.
  const std::string_view text = vocabulary.text();
  const auto has_mark = [text](std::size_t at) {
    return int{text[at] == space_mark[0]} & int{text[at + 1] == space_mark[1]} &
           int{text[at + 2] == space_mark[2]};
  };
  std::uint8_t spanned = text.size() > 4 && text.substr(2, 3) == space_mark;
  for (std::size_t at = 3; at + 2 < text.size(); ++at)
    spanned |=
        static_cast<std::uint8_t>(has_mark(at) & !has_mark(at - 3) & (text[at - 1] != Vocabulary::separator));
  if (spanned != 0) return false;
  // Else a run of unknown characters could span it.
  return vocabulary.find(space_mark).has_value();
}

}  // namespace tokenloom
