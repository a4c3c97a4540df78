#include "tokenizer/load/load.hpp"

#include <map>
#include <utility>

#include "base/compact_build.hpp"
#include "base/concat.hpp"
#include "tokenizer/compiled/read.hpp"
#include "tokenizer/load/file_names.hpp"
#include "tokenizer/load/forms.hpp"

namespace tokenloom {
namespace {

std::string main_file_name(const TokenizerFiles& files) {
  if (!files.chosen.empty()) return is_merges_name(files.chosen) ? partner_name(files.chosen) : files.chosen;
  for (const char* name : main_file_names) {
    if (files.contents.contains(name)) return name;
  }
  throw Error(ErrorCode::not_found,
              "found no tokenizer.json, vocab.txt, vocab.json with merges.txt, dict.txt or SentencePiece "
              "model; name a .loom file, or a file of any other name, itself",
              {files.folder});
}

SourceFile require(const TokenizerFiles& files, const std::string& name,
                   SourceFile::Content content = SourceFile::utf8) {
  if (auto file = SourceFile::open(files, name, content)) return std::move(*file);
  throw Error(ErrorCode::not_found, concat("the tokenizer's file ", name, " is missing"), {files.folder});
}

/// Its first field is a piece, with a text and then a score, whose tag is a control character.
bool is_sentencepiece(const std::string& name, std::string_view bytes) {
  const bool starts_well = bytes.size() > 2 && bytes[0] == '\n' && bytes[2] == '\n';
  return name.ends_with(".model") || (starts_well && bytes.substr(0, 64).contains('\x15'));
}

/// Llama 3 has such a file as its tokenizer.model. The first rank goes to "!" or to NUL.
bool is_tiktoken(const std::string& name, std::string_view text) {
  return name.ends_with(".tiktoken") || text.starts_with("IQ== 0") || text.starts_with("AA== 0");
}

bool is_json(const std::string& name, std::string_view text) {
  if (name.ends_with(".json") || name.ends_with(".txt")) return name.ends_with(".json");
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && text[start] == '{';
}

/// The parser checks UTF-8 too, so ours, which words it better, runs only if that fails.
JsonDocument parse_unchecked(const TokenizerFiles& files, const std::string& name, const SourceFile& bytes) {
  try {
    return bytes.parse_object();
  } catch (const Error&) {
    require(files, name);
    throw;
  }
}

Roles read_any_form(const TokenizerFiles& files, const std::string& name, const Loading& loading) {
  const SourceFile bytes = require(files, name, SourceFile::binary);
  if (is_tiktoken(name, bytes.text())) return read_tiktoken(require(files, name), loading);
  if (!loading.options.split_pattern.empty())
    throw Error(ErrorCode::bad_option, "--split-pattern is for .tiktoken files; this tokenizer has its own");
  if (is_compiled(name, bytes.text())) return read_compiled(bytes.text(), loading);
  if (is_sentencepiece(name, bytes.text())) return read_sentencepiece(bytes, !files.chosen.empty(), loading);
  if (is_fairseq_name(name)) return read_fairseq(files, require(files, name), loading);
  if (!is_json(name, bytes.text())) {
    const SourceFile file = require(files, name);
    if (name.ends_with(".vocab") && file.text().contains('\t'))
      file.fail("this is SentencePiece's list of pieces; name the .model file that goes with it");
    return read_vocab_txt(file, loading);
  }
  const JsonDocument document = parse_unchecked(files, name, bytes);
  const SourceFile& file = bytes;
  // In a vocab.json "model" may be a token.
  if (document.root()["model"].is_object()) return read_tokenizer_json(file, document.root(), loading);
  if (name == tokenizer_json_name) file.fail("there is no \"model\" object");
  if (document.root()["token_to_idx"].is_object()) return read_gluonnlp(file, document.root(), loading);
  const std::string merges = is_merges_name(files.chosen) ? files.chosen : partner_name(name);
  return read_vocab_json(file, document.root(), require(files, merges), loading);
}

/// Of several with one id, the last counts.
std::map<TokenId, AddedToken> by_id(const std::vector<AddedToken>& tokens) {
  std::map<TokenId, AddedToken> found;
  for (const AddedToken& token : tokens) found[token.id] = token;
  return found;
}

std::vector<AddedToken> listed(std::map<TokenId, AddedToken> tokens) {
  std::vector<AddedToken> list;
  list.reserve(tokens.size());
  for (auto& [id, token] : tokens) list.push_back(std::move(token));
  return list;
}

void mark_special_tokens(const Roles& roles, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  std::map<TokenId, AddedToken> tokens = by_id(definition.added_tokens);
  const auto mark = [&](TokenId id) {
    // An undeclared token gets the rules that it has in BERT's and RoBERTa's tokenizer.json.
    const bool byte_level = definition.spelling == Spelling::bytes;
    const AddedToken usual{.content = std::string(definition.vocabulary[id]),
                           .id = id,
                           .lstrip = byte_level && id == roles[Role::mask].id,
                           .normalized = byte_level};
    tokens.try_emplace(id, usual).first->second.special = true;
  };
  for (const Role role : all_roles) {
    if (const auto id = roles[role].id) mark(*id);
  }
  for (const std::string& token : loading.also_special) {
    if (const auto id = definition.vocabulary.find(token)) mark(*id);
  }
  definition.added_tokens = listed(std::move(tokens));
}

}  // namespace

void Loading::set_model(ModelRecipe recipe, const Vocabulary& vocabulary) const {
  if (trace != nullptr) trace->on_model(recipe, vocabulary);
  build_model(std::move(recipe), vocabulary, definition);
}

Roles Loading::find_roles(PerRole<std::string> defaults) const {
  Vocabulary& vocabulary = definition.vocabulary;
  for (const std::string& token : options.special_tokens) {
    if (token.empty() || unicode::find_invalid_utf8(token) != std::string_view::npos)
      throw Error(ErrorCode::bad_option, "--special-token must be UTF-8 text");
    const TokenId id = vocabulary.find(token).value_or(vocabulary.size());
    if (id >= max_vocabulary_size)
      throw Error(ErrorCode::limit, "--special-token makes the vocabulary too large");
    if (id == vocabulary.size()) vocabulary.add(token, id);
    definition.added_tokens.push_back({token, id, true});
  }
  configuration.read_roles(defaults);
  Roles roles = assign_roles(definition, options.role_tokens, defaults);
  if (is_compact_build() || trace == nullptr) return roles;
  for (const Role role : all_roles) {
    if (!options.role_tokens[role].empty()) defaults[role] = options.role_tokens[role];
  }
  trace->role_sources = {listed(by_id(definition.added_tokens)), defaults, also_special};
  return roles;
}

Roles load_definition(const TokenizerFiles& files, const TokenizerOptions& options,
                      TokenizerDefinition& definition, LoadTrace* trace) {
  const std::string name = main_file_name(files);
  // A compiled tokenizer is complete, whatever lies beside it.
  const auto main = files.contents.find(name);
  const TokenizerFiles none;
  const Configuration configuration(main != files.contents.end() && is_compiled(name, main->second) ? none
                                                                                                    : files);
  std::vector<std::string> also_special = configuration.additional_special_tokens();
  const Loading loading{options, configuration, definition, also_special, trace};
  Roles roles;
  try {
    roles = read_any_form(files, name, loading);
  } catch (const Error& error) {
    // The stages know no files.
    if (!error.position().file.empty() || error.code() == ErrorCode::bad_option ||
        error.code() == ErrorCode::not_found)
      throw;
    throw Error(error.code(), error.cause(), {require(files, name, SourceFile::binary).path()});
  }
  const bool lowercases = definition.normalizer.lowercases();
  if (options.lowercase.value_or(lowercases) != lowercases) {
    throw Error(ErrorCode::bad_option,
                concat(lowercases ? "--no-lowercase" : "--lowercase", " contradicts this tokenizer, which ",
                       lowercases ? "lower-cases" : "keeps case", "; the flag is for a bare vocab.txt"));
  }
  mark_special_tokens(roles, loading);
  return roles;
}

}  // namespace tokenloom
