#include "tokenizer/stages/decoder.hpp"

#include <algorithm>
#include <array>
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

void append_sentencepiece_bytes(std::string_view bytes, std::string& text) {
  while (!bytes.empty()) {
    const std::string_view valid = bytes.substr(0, unicode::find_invalid_utf8(bytes));
    text.append(valid).append(valid.size() < bytes.size() ? replacement_character : "");
    bytes.remove_prefix(std::min(valid.size() + 1, bytes.size()));
  }
}

void append_sentencepiece(const DecoderStep& step, std::string_view token, bool drops_mark,
                          std::string& text) {
  if (token == step.pattern.source()) {
    text += step.text;
  } else {
    append_replaced(text, token.substr(drops_mark ? space_mark.size() : 0), space_mark, " ");
  }
}

void decode_as_sentencepiece(const DecoderStep& step, Tokens tokens, std::string& text) {
  const std::size_t start = text.size();
  for (std::uint64_t droppable = step.start; !tokens.empty(); tokens = tokens.subspan(1)) {
    append_sentencepiece_bytes(take_bytes(tokens), text);
    if (tokens.empty()) break;
    const bool drops_mark = text.size() == start && droppable > 0 && tokens[0].starts_with(space_mark);
    droppable -= drops_mark;
    append_sentencepiece(step, tokens[0], drops_mark, text);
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

bool Decoder::is_piecewise() const {
  const DecoderStep& first = steps[0];
  if (has_fairseq_parts || first.kind == Kind::byte_fallback) return false;
  if (first.kind != Kind::replace) return steps.size() == 1;
  if (!first.pattern.is_literal() || first.text.size() > first.pattern.source().size()) return false;
  // Llama's chain, or its start.
  constexpr std::array chain = {Kind::replace, Kind::byte_fallback, Kind::fuse, Kind::strip};
  return steps.size() <= chain.size() && steps.back().stop == 0 &&
         std::ranges::equal(steps, std::span(chain).first(steps.size()), {}, &DecoderStep::kind);
}

bool Decoder::append_piece(std::string_view token, std::string& text) const {
  const DecoderStep& step = steps[0];
  const std::size_t start = text.size();
  int byte = -1;
  if (step.kind == Kind::byte_level) {
    append_spelled_bytes(text, token);
  } else if (step.kind == Kind::fuse) {
    text += token;
  } else if (step.kind == Kind::sentencepiece) {
    byte = fallback_byte(token);
    append_sentencepiece(step, token, false, text);
  } else {
    Buffer<ByteSpan> matches;
    decode_token(step, token, false, text, matches);
    if (steps.size() > 1) byte = fallback_byte(std::string_view(text).substr(start));
  }
  if (byte < 0) return false;
  text.resize(start);
  text += static_cast<char>(byte);
  // sentencepiece replaces only the bad bytes of a run, so an ASCII byte, such as a line end, stands alone.
  return byte >= 0x80 || step.kind != Kind::sentencepiece;
}

void Decoder::append_byte_run(std::string_view bytes, std::string& text) const {
  if (steps[0].kind == Kind::sentencepiece) return append_sentencepiece_bytes(bytes, text);
  if (unicode::find_invalid_utf8(bytes) == std::string_view::npos) {
    text += bytes;
  } else {
    for (std::size_t count = bytes.size(); count > 0; --count) text += replacement_character;
  }
}

}  // namespace tokenloom
