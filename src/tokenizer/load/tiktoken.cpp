// A .tiktoken file is a line for each token: its bytes in base64, a space, and its rank, which is also its
// id.

#include <algorithm>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/hash.hpp"
#include "tokenizer/load/base64.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/forms.hpp"
#include "tokenizer/load/tiktoken_model.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"

namespace tokenloom {
namespace {

/// Real tokens have at most 128 bytes.
constexpr std::size_t max_token_bytes = 1024;

struct SpecialToken {
  std::string_view content{};
  TokenId id = 0;
};

struct KnownFile {
  std::uint64_t hash;
  SplitPattern pattern;
  std::array<SpecialToken, 5> special_tokens;
};

// tiktoken's own form of the cl100k pattern keeps a text's last whitespace together. That changes no id,
// since no token of cl100k has anything but line breaks after a line break.
constexpr KnownFile known_files[] = {
    {0x3CB2FBE95939BD2D, SplitPattern::gpt2, {{{"<|endoftext|>", 50256}}}},
    {0xAA5D7BF38900641A,
     SplitPattern::cl100k,
     {{{"<|endoftext|>", 100257},
       {"<|fim_prefix|>", 100258},
       {"<|fim_middle|>", 100259},
       {"<|fim_suffix|>", 100260},
       {"<|endofprompt|>", 100276}}}},
    {0x72A095E82CA109D6, SplitPattern::o200k, {{{"<|endoftext|>", 199999}, {"<|endofprompt|>", 200018}}}},
};

/// The tokens as bytes, by rank.
struct RawTokens {
  Bytes bytes;
  Buffer<std::string_view> by_rank;
};

/// Of its lines, each ended by LF.
std::uint64_t hash_of(const SourceFile& file) {
  const std::string_view text = file.text();
  std::uint8_t is_odd = text.starts_with('\n') || !text.ends_with('\n');
  for (std::size_t at = 1; at < text.size(); ++at)
    is_odd |= static_cast<std::uint8_t>(int{text[at] == '\n'} &
                                        (int{text[at - 1] == '\n'} | int{text[at - 1] == '\r'}));
  if (is_odd == 0) return hash_token_bytes(text);
  std::string lines;
  file.each_line([&](std::string_view line, std::uint64_t /*number*/) {
    if (!line.empty()) lines += concat(line, '\n');
  });
  return hash_token_bytes(lines);
}

void read_ranks(const SourceFile& file, Vocabulary& vocabulary, RawTokens& raw) {
  // They are shorter than their base64, so they never move.
  raw.bytes.reserve(file.text().size());
  raw.by_rank.reserve(
      static_cast<std::size_t>(std::min<std::uint64_t>(file.line_count(), max_vocabulary_size)));
  vocabulary.reserve(raw.by_rank.capacity() + KnownFile().special_tokens.size());
  const auto refuse_repeat = [&](std::uint64_t number) {
    file.fail("this line repeats a token or a rank", number);
  };
  Bytes spelling;
  file.each_line([&](std::string_view line, std::uint64_t number) {
    if (line.empty()) return;
    const std::size_t space = line.find(' ');
    const std::size_t start = raw.bytes.size();
    if (space == 0 || space == std::string_view::npos ||
        !append_from_base64(raw.bytes, line.substr(0, space)))
      file.fail(concat("expected a token in base64, a space and a rank, found ", in_quotes(line)), number);
    const std::string_view token = bytes_of(raw.bytes).substr(start);
    if (token.size() > max_token_bytes)
      file.fail(concat("a token passes the limit of ", max_token_bytes, " bytes"), number, ErrorCode::limit);
    const TokenId id = checked_id(file, line.substr(0, space), parse_count(line.substr(space + 1)), number);
    if (vocabulary.has(id)) refuse_repeat(number);
    spelling.clear();
    append_spelling(spelling, token);
    vocabulary.append(bytes_of(spelling), id);
    while (raw.by_rank.size() <= id) raw.by_rank.push_back({});
    raw.by_rank[id] = token;
  });
  const std::optional<TokenId> repeat = vocabulary.index_appended();
  if (!repeat) return;
  file.each_line([&](std::string_view line, std::uint64_t number) {
    if (parse_count(line.substr(line.find(' ') + 1)) == *repeat) refuse_repeat(number);
  });
}

PreTokenizerStep split_step(const SourceFile& file, const std::string& option, const KnownFile* known) {
  using Kind = PreTokenizerStep::Kind;
  if (option.empty()) {
    if (known != nullptr) return {Kind::pattern, known->pattern};
    file.fail(
        "this is not r50k_base, cl100k_base or o200k_base, or it is damaged, so how it splits words is "
        "unknown; say how with --split-pattern");
  }
  for (const auto key : {&NamedPattern::name, &NamedPattern::expression}) {
    if (const auto pattern = find_pattern(key, option)) return {Kind::pattern, *pattern};
  }
  // A misspelt name is a valid expression, which would drop nearly all the text.
  if (option.find_first_of("\\[.") == std::string::npos ||
      unicode::find_invalid_utf8(option) != std::string::npos) {
    throw Error(ErrorCode::bad_option,
                concat("--split-pattern must be gpt2, cl100k, o200k, qwen or a regular ", "expression, not ",
                       in_quotes(option)));
  }
  return {.kind = Kind::split,
          .delimiter = {option, TextPattern::Dialect::tiktoken},
          .behavior = PreTokenizerStep::Behavior::removed,
          .invert = true};
}

}  // namespace

Roles read_tiktoken(const SourceFile& file, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  Vocabulary& vocabulary = definition.vocabulary;
  RawTokens raw;
  read_ranks(file, vocabulary, raw);
  const KnownFile* known = std::ranges::find(known_files, hash_of(file), &KnownFile::hash);
  if (known == std::end(known_files)) known = nullptr;
  definition.pre_tokenizer.push_back(split_step(file, loading.options.split_pattern, known));

  check_byte_tokens(file, vocabulary);

  loading.set_model(find_tiktoken_merges(vocabulary, raw.by_rank), vocabulary);
  definition.decoder.steps = {{DecoderStep::Kind::byte_level}};

  for (const auto& [content, id] :
       known != nullptr ? known->special_tokens : std::span<const SpecialToken>()) {
    if (content.empty()) continue;
    vocabulary.add(content, id);
    definition.added_tokens.push_back({std::string(content), id, true});
  }
  return loading.find_roles();
}

}  // namespace tokenloom
