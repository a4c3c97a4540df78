// A dict.txt is a line for each symbol: the symbol, a space and a count. Four symbols come first and are not
// listed. The symbols are the pieces of a SentencePiece model, or the ids of a byte-level BPE in decimal.

#include <algorithm>
#include <array>

#include "base/concat.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/file_names.hpp"
#include "tokenizer/load/forms.hpp"
#include "tokenizer/load/merges.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

constexpr std::array<std::string_view, fairseq_implied_count> implied_symbols = {"<s>", "<pad>", "</s>",
                                                                                 "<unk>"};
constexpr TokenId unknown_id = 3;

void read_symbols(const SourceFile& file, Vocabulary& symbols) {
  symbols.reserve(static_cast<std::size_t>(std::min<std::uint64_t>(file.line_count(), max_vocabulary_size)));
  for (const std::string_view symbol : implied_symbols) symbols.add(symbol, symbols.size());
  file.each_line([&](std::string_view line, std::uint64_t number) {
    constexpr std::string_view overwrite = " #fairseq:overwrite";
    std::string_view entry = unicode::trim_end(line);
    if (entry.empty()) return;
    const bool overwrites = entry.ends_with(overwrite);
    if (overwrites) entry.remove_suffix(overwrite.size());
    const std::size_t space = entry.rfind(' ');
    const std::string_view count = space == std::string_view::npos ? "" : entry.substr(space + 1);
    if (!parse_count(count.substr(count.starts_with('-') ? 1 : 0)))
      file.fail(concat("expected a symbol, a space and a count, found ", in_quotes(line)), number);
    const std::string_view symbol = entry.substr(0, space);
    const auto known = symbols.find(symbol);
    if (known && !overwrites)
      file.fail(
          concat(in_quotes(symbol), " is there twice; end the line with", overwrite, " if that is meant"),
          number);
    if (known && *known < implied_symbols.size()) file.refuse(concat("overwriting ", in_quotes(symbol)));
    symbols.add(symbol, checked_id(file, symbol, symbols.size(), number));
  });
}

/// GPT-2's ids follow from its merges: first the bytes in the order of their spellings, then what each merge
/// makes.
void number_as_gpt2(const SourceFile& merges, Vocabulary& vocabulary) {
  for (char32_t spelling = 0; vocabulary.size() < 256; ++spelling) {
    std::string token;
    unicode::append(token, spelling);
    if (spelled_byte(spelling) >= 0) vocabulary.add(token, vocabulary.size());
  }
  merges.each_line([&](std::string_view line, std::uint64_t number) {
    std::string token(line);
    std::erase(token, ' ');
    if (!line.empty() && !line.starts_with("#version"))
      vocabulary.add(token, checked_id(merges, token, vocabulary.size(), number));
  });
  vocabulary.add("<|endoftext|>", checked_id(merges, "<|endoftext|>", vocabulary.size()));
}

/// Spells each symbol that is the id of a token as that token. False if a symbol is a number but no such id.
bool respell(const Vocabulary& symbols, const Vocabulary& tokens, Vocabulary& respelled) {
  respelled = {};
  respelled.reserve(symbols.token_count());
  for (TokenId id = 0; id < symbols.size(); ++id) {
    if (!symbols.has(id)) continue;
    const auto number = parse_count(symbols[id]);
    if (number && (*number >= tokens.size() || !tokens.has(static_cast<TokenId>(*number)))) return false;
    const std::string_view token = number ? tokens[static_cast<TokenId>(*number)] : symbols[id];
    if (!respelled.find(token)) respelled.add(token, id);
  }
  return true;
}

bool same_ids(const Vocabulary& some, const Vocabulary& all) {
  for (TokenId id = 0; id < some.size(); ++id) {
    if (some.has(id) && all.find(some[id]) != id) return false;
  }
  return true;
}

void read_byte_level(const TokenizerFiles& files, const SourceFile& file, const SourceFile& merges,
                     const std::string& merges_file_name, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  Vocabulary symbols;
  read_symbols(file, symbols);
  Vocabulary& tokens = definition.inner_vocabulary;
  Vocabulary listed;
  if (const auto encoder = SourceFile::open(files, partner_name(merges_file_name)))
    read_vocabulary(*encoder, encoder->parse_object().root(), listed);
  // RoBERTa's vocab.json is not the one that the symbols refer to: it has the dictionary's ids already.
  number_as_gpt2(merges, tokens);
  bool fits = respell(symbols, tokens, definition.vocabulary);
  if (listed.size() > 0 && !(fits && same_ids(definition.vocabulary, listed))) {
    tokens = std::move(listed);
    fits = !tokens.find("madeupword0000") && respell(symbols, tokens, definition.vocabulary);
  }
  if (!fits)
    file.fail(
        concat("its symbols do not fit ", merges_file_name, ", which is truncated or another vocabulary's"));
  check_byte_tokens(merges, tokens);
  definition.pre_tokenizer = {{PreTokenizerStep::Kind::pattern, SplitPattern::gpt2}};
  loading.set_model({ModelRecipe::Kind::byte_bpe, read_merges(merges, tokens)}, tokens);
  definition.decoder.steps = {{DecoderStep::Kind::byte_level}};
  for (TokenId id = 0; id < tokens.size(); ++id)
    definition.renumbering.push_back(symbols.find(concat(id)).value_or(unknown_id));
  for (TokenId& id : definition.renumbering) {
    if (!definition.vocabulary.has(id)) id = unknown_id;
  }
}

void read_pieces(const SourceFile& file, const SourceFile& model, const Loading& loading) {
  using Kind = DecoderStep::Kind;
  TokenizerDefinition& definition = loading.definition;
  read_symbols(file, definition.vocabulary);
  read_sentencepiece_model(model, loading, &definition.vocabulary);
  const Vocabulary& pieces = definition.inner_vocabulary;
  for (TokenId id = 0; id < pieces.size(); ++id)
    definition.renumbering.push_back(definition.vocabulary.find(pieces[id]).value_or(unknown_id));
  definition.decoder.steps = {{Kind::fuse},
                              {Kind::replace, "", false, {" ", TextPattern::Dialect::literal}},
                              {Kind::metaspace, std::string(space_mark), false},
                              {Kind::trim}};
}

}  // namespace

Roles read_fairseq(const TokenizerFiles& files, const SourceFile& file, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  const auto* const name = std::ranges::find_if(
      fairseq_partner_names, [&files](const char* each) { return files.contents.contains(each); });
  if (name == std::end(fairseq_partner_names)) {
    file.fail(
        "a fairseq dictionary needs its sentencepiece.bpe.model, or GPT-2's vocab.bpe or merges.txt, beside "
        "it",
        0, ErrorCode::not_found);
  }
  if (is_merges_name(*name)) {
    read_byte_level(files, file, *SourceFile::open(files, *name), *name, loading);
  } else {
    read_pieces(file, *SourceFile::open(files, *name, SourceFile::binary), loading);
  }
  definition.decoder.has_fairseq_parts = true;
  for (TokenId id = 0; id < implied_symbols.size(); ++id)
    definition.added_tokens.push_back({std::string(implied_symbols[id]), id, true});
  Roles roles = loading.find_roles();
  loading.use_usual_template(roles);
  return roles;
}

}  // namespace tokenloom
