#include "tokenizer/stages/decoder.hpp"

#include <utility>

#include "tokenizer/stages/byte_alphabet.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {
namespace {

/// Hugging Face cleans up each token alone, with the space before it, so no rule reaches across two tokens.
void clean_up(std::string& text, std::size_t token_start) {
  const std::string_view token = std::string_view(text).substr(token_start);
  if (token.find_first_of(".?!,' ", 1) == std::string_view::npos) return;
  static constexpr std::pair<std::string_view, std::string_view> rules[] = {
      {" .", "."},   {" ?", "?"},           {" !", "!"},   {" ,", ","},     {" ' ", "'"},   {" n't", "n't"},
      {" 'm", "'m"}, {" do not", " don't"}, {" 's", "'s"}, {" 've", "'ve"}, {" 're", "'re"}};
  for (const auto& [from, to] : rules) {
    for (std::size_t at = text.find(from, token_start); at != std::string::npos;
         at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
  }
}

}  // namespace

void Decoder::decode(std::span<const std::string_view> tokens, std::string& text) const {
  if (kind == Kind::byte_level) {
    std::string bytes;
    for (const std::string_view token : tokens) append_spelled_bytes(bytes, token);
    unicode::append_lossy(text, bytes);
    return;
  }
  bool first = true;
  for (std::string_view token : tokens) {
    const std::size_t token_start = text.size();
    if (!std::exchange(first, false)) {
      if (kind == Kind::wordpiece && token.starts_with(continuation_prefix)) {
        token.remove_prefix(continuation_prefix.size());
      } else {
        text += ' ';
      }
    }
    text += token;
    if (kind == Kind::wordpiece && cleanup) clean_up(text, token_start);
  }
}

}  // namespace tokenloom
