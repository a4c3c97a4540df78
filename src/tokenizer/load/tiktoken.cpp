// A .tiktoken file is a line for each token: its bytes in base64, a space, and its rank, which is also its
// id.

#include <algorithm>
#include <memory>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/load/base64.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/forms.hpp"
#include "tokenizer/stages/bpe.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"
#include "tokenizer/stages/byte_level_extras.hpp"

namespace tokenloom {
namespace {

/// Working out a token's merge takes time in the square of its size. Real tokens have at most 128 bytes.
constexpr std::size_t max_token_bytes = 1024;

struct SpecialToken {
  std::string_view content{};
  TokenId id = 0;
};

struct KnownFile {
  std::uint64_t hash;  ///< Of its lines, each ended by LF.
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

/// Fills `raw` with the tokens' bytes, and returns the file's hash.
std::uint64_t read_ranks(const SourceFile& file, Vocabulary& raw) {
  raw.reserve(static_cast<std::size_t>(std::min<std::uint64_t>(file.line_count(), max_vocabulary_size)));
  Bytes lines;
  lines.reserve(file.text().size() + 1);
  std::string token;
  file.each_line([&](std::string_view line, std::uint64_t number) {
    if (line.empty()) return;
    const std::size_t space = line.find(' ');
    if (space == std::string_view::npos || !decode_base64(line.substr(0, space), token) || token.empty())
      file.fail(concat("expected a token in base64, a space and a rank, found ", in_quotes(line)), number);
    if (token.size() > max_token_bytes)
      file.fail(concat("a token passes the limit of ", max_token_bytes, " bytes"), number, ErrorCode::limit);
    const TokenId id = checked_id(file, line.substr(0, space), parse_id(line.substr(space + 1)), number);
    const std::uint32_t count = raw.token_count();
    if (!raw.has(id)) raw.add(token, id);
    if (raw.token_count() == count) file.fail("this line repeats a token or a rank", number);
    lines.append(line);
    lines.push_back('\n');
  });
  return hash_token_bytes(bytes_of(lines));
}

/// tiktoken joins any two neighbours that spell a token. But what happens inside a token's bytes does not
/// depend on those around them, so it only ever comes from one pair: the last that is left when its bytes
/// merge alone.
class MergeFinder {
 public:
  explicit MergeFinder(const Vocabulary& raw) : raw_(raw) {
    byte_pairs_.assign(256 * 256, no_rank);
    for (TokenId id = 0; id < raw.size(); ++id) {
      if (raw.has(id) && raw[id].size() == 1) byte_ids_[static_cast<std::uint8_t>(raw[id][0])] = id;
      if (raw.has(id) && raw[id].size() == 2) byte_pairs_[load_unaligned<std::uint16_t>(raw[id].data())] = id;
    }
  }

  /// Empty if its bytes never merge into it.
  std::optional<Merge> find(TokenId id) {
    const std::string_view token = raw_[id];
    std::size_t count = token.size();
    for (std::uint32_t place = 0; place < count; ++place) {
      parts_[place] = {place, byte_ids_[static_cast<std::uint8_t>(token[place])],
                       byte_pairs_[load_unaligned<std::uint16_t>(token.data() + place)]};
    }
    parts_[count].begin = static_cast<std::uint32_t>(count);
    const auto look_up = [&](Part* part) {
      part->rank = raw_.find(token.substr(part->begin, part[2].begin - part->begin)).value_or(no_rank);
    };
    while (count > 2) {
      Part* const lowest =
          std::ranges::min_element(parts_.data(), parts_.data() + count - 1, {}, &Part::rank);
      if (lowest->rank == no_rank) return std::nullopt;
      lowest->id = lowest->rank;
      std::copy(lowest + 2, parts_.data() + count + 1, lowest + 1);
      if (--count == 2) break;
      if (lowest + 1 < parts_.data() + count) look_up(lowest);
      if (lowest > parts_.data()) look_up(lowest - 1);
    }
    return Merge{parts_[0].id, parts_[1].id, id};
  }

 private:
  static constexpr TokenId no_rank = UINT32_MAX;
  struct Part {
    std::uint32_t begin;
    TokenId id;
    TokenId rank;  ///< Of what it spells with the next.
  };

  const Vocabulary& raw_;
  std::array<TokenId, 256> byte_ids_{};
  Buffer<TokenId> byte_pairs_;
  std::array<Part, max_token_bytes + 1> parts_{};
};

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
  Vocabulary raw;
  const KnownFile* known = std::ranges::find(known_files, read_ranks(file, raw), &KnownFile::hash);
  if (known == std::end(known_files)) known = nullptr;
  definition.pre_tokenizer.push_back(split_step(file, loading.options.split_pattern, known));

  vocabulary.reserve(raw.token_count());
  Bytes spelling;
  for (TokenId id = 0; id < raw.size(); ++id) {
    if (!raw.has(id)) continue;
    spelling.clear();
    append_spelling(spelling, raw[id]);
    vocabulary.add(bytes_of(spelling), id);
  }
  check_byte_tokens(file, vocabulary);

  MergeFinder finder(raw);
  Buffer<Merge> merges;
  bool all_merge = true;
  for (TokenId id = 0; id < raw.size(); ++id) {
    if (!raw.has(id) || raw[id].size() < 2) continue;
    const auto merge = finder.find(id);
    // Bytes that UTF-8 never has may lack a token, and then stand as id 0.
    if (merge && raw.has(merge->left) && raw.has(merge->right) && raw[id].starts_with(raw[merge->left]) &&
        raw[id].substr(raw[merge->left].size()) == raw[merge->right]) {
      merges.push_back(*merge);
    } else {
      all_merge = false;
    }
  }
  definition.model = std::make_unique<BytePairModel>(vocabulary, merges);
  if (!all_merge)
    definition.model = std::make_unique<ByteLevelExtras>(std::move(definition.model), vocabulary, true);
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
