#include "tokenizer/stages/decoder.hpp"

#include <utility>

#include "base/error.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"
#include "tokenizer/stages/character_model.hpp"
#include "unicode/properties.hpp"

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

using Kind = DecoderStep::Kind;
using Tokens = std::span<const std::string_view>;

/// A step's output.
struct TokenList {
  void end_token() { ends.push_back(text.size()); }
  std::vector<std::string_view> views() const {
    std::vector<std::string_view> tokens;
    std::size_t begin = 0;
    for (const std::size_t end : ends) {
      tokens.emplace_back(text.data() + begin, end - begin);
      begin = end;
    }
    return tokens;
  }

  std::string& text;
  Buffer<std::size_t> ends{};
};

void append_replaced(std::string& out, std::string_view token, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = token.find(from)) != std::string_view::npos;
       token.remove_prefix(at + from.size()))
    out.append(token.substr(0, at)).append(to);
  out += token;
}

/// Takes the byte tokens off the front.
std::string take_bytes(Tokens& tokens) {
  std::string bytes;
  for (; !tokens.empty() && fallback_byte(tokens[0]) >= 0; tokens = tokens.subspan(1))
    bytes += static_cast<char>(fallback_byte(tokens[0]));
  return bytes;
}

constexpr std::string_view replacement_character = "\uFFFD";

void join_fallback_bytes(Tokens tokens, TokenList& out) {
  while (!tokens.empty()) {
    const std::string bytes = take_bytes(tokens);
    const bool valid = unicode::find_invalid_utf8(bytes) == std::string_view::npos;
    for (std::size_t count = valid ? 1 : bytes.size(); count > 0; --count) {
      out.text += bytes.empty() ? tokens[0] : valid ? std::string_view(bytes) : replacement_character;
      out.end_token();
    }
    if (bytes.empty()) tokens = tokens.subspan(1);
  }
}

void decode_as_sentencepiece(const DecoderStep& step, Tokens tokens, std::string& text) {
  const std::size_t start = text.size();
  for (std::uint64_t droppable = step.start; !tokens.empty(); tokens = tokens.subspan(1)) {
    const std::string bytes = take_bytes(tokens);
    for (std::string_view rest = bytes; !rest.empty();) {
      const std::string_view valid = rest.substr(0, unicode::find_invalid_utf8(rest));
      text.append(valid).append(valid.size() < rest.size() ? replacement_character : "");
      rest.remove_prefix(std::min(valid.size() + 1, rest.size()));
    }
    if (tokens.empty()) break;
    std::string_view token = tokens[0];
    if (text.size() == start && droppable > 0 && token.starts_with(space_mark)) {
      token.remove_prefix(space_mark.size());
      --droppable;
    }
    append_replaced(text, tokens[0] == step.pattern.source() ? std::string_view(step.text) : token,
                    space_mark, " ");
  }
}

void decode_token(const DecoderStep& step, std::string_view token, bool first, std::string& text,
                  Buffer<ByteSpan>& matches) {
  const std::size_t token_start = text.size();
  switch (step.kind) {
    case Kind::metaspace:
      return append_replaced(text, token, step.text, first && step.flag ? "" : " ");
    case Kind::replace: {
      step.pattern.find_all(token, matches);
      std::size_t copied = 0;
      for (const ByteSpan match : matches)
        text.append(part_of(token, byte_span(std::exchange(copied, match.end), match.begin)))
            .append(step.text);
      token.remove_prefix(copied);
      break;
    }
    case Kind::strip:
      for (auto left = step.start; left > 0 && token.starts_with(step.text); --left)
        token.remove_prefix(step.text.size());
      for (auto left = step.stop; left > 0 && token.ends_with(step.text); --left)
        token.remove_suffix(step.text.size());
      break;
    case Kind::trim:
      token = unicode::trim(token);
      break;
    default:
      if (first) break;
      if (step.kind == Kind::wordpiece && token.starts_with(step.text)) {
        token.remove_prefix(step.text.size());
      } else {
        text += ' ';
      }
  }
  text += token;
  if (step.kind == Kind::wordpiece && step.flag) clean_up(text, token_start);
}

void run(const DecoderStep& step, Tokens tokens, TokenList& out) {
  if (step.kind == Kind::byte_fallback) return join_fallback_bytes(tokens, out);
  if (step.kind == Kind::byte_level) {
    std::string bytes;
    for (const std::string_view token : tokens) append_spelled_bytes(bytes, token);
    unicode::append_lossy(out.text, bytes);
  } else if (step.kind == Kind::sentencepiece) {
    decode_as_sentencepiece(step, tokens, out.text);
  } else if (step.kind == Kind::fuse) {
    for (const std::string_view token : tokens) out.text += token;
  } else {
    Buffer<ByteSpan> matches;
    for (const std::string_view& token : tokens) {
      decode_token(step, token, &token == tokens.data(), out.text, matches);
      out.end_token();
    }
    return;
  }
  out.end_token();
}

/// `most_bytes` keeps a chain of replacements from making a text of any size.
void run_all(std::span<const DecoderStep> steps, Tokens tokens, std::uint64_t most_bytes, std::string& text) {
  std::string between;
  TokenList out{steps.size() == 1 ? text : between};
  run(steps[0], tokens, out);
  if (between.size() > most_bytes)
    throw Error(ErrorCode::limit, "the decoder makes a text over 32 times as long");
  if (steps.size() > 1) run_all(steps.subspan(1), out.views(), most_bytes, text);
}

}  // namespace

void Decoder::decode(Tokens tokens, std::string& text) const {
  std::uint64_t most_bytes = 1024;
  for (const std::string_view token : steps.size() > 1 ? tokens : Tokens())
    most_bytes += token.size() * 32ULL;
  if (!has_fairseq_parts) return run_all(steps, tokens, most_bytes, text);
  std::vector<std::string_view> part;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index] != "<s>" && tokens[index] != "</s>") part.push_back(tokens[index]);
    if (index == 0 || tokens[index] != "</s>" || tokens[index - 1] != "</s>") continue;
    run_all(steps, std::exchange(part, {}), most_bytes, text);
    text += '\n';
  }
  run_all(steps, part, most_bytes, text);
}

}  // namespace tokenloom
