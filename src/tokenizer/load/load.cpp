#include "tokenizer/load/load.hpp"

#include <map>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/load/file_names.hpp"
#include "tokenizer/load/forms.hpp"

namespace tokenloom {
namespace {

std::string main_file_name(const TokenizerFiles& files) {
  if (!files.chosen.empty()) return is_merges_name(files.chosen) ? partner_name(files.chosen) : files.chosen;
  for (const char* name : {tokenizer_json_name, vocab_txt_name, vocab_json_name}) {
    if (files.contents.contains(name)) return name;
  }
  throw Error(ErrorCode::not_found, "found no tokenizer.json, vocab.txt, or vocab.json with merges.txt",
              {files.folder});
}

SourceFile require(const TokenizerFiles& files, const std::string& name) {
  if (auto file = SourceFile::open(files, name)) return std::move(*file);
  throw Error(ErrorCode::not_found, concat("the tokenizer's file ", name, " is missing"), {files.folder});
}

/// Some of these would otherwise pass for a vocab.txt.
void refuse_other_formats(const std::string& name) {
  static constexpr std::pair<std::string_view, std::string_view> formats[] = {
      {".model", "SentencePiece"},
      {".tiktoken", "tiktoken"},
      {"dict.txt", "fairseq"},
      {".vocab", "GluonNLP or SentencePiece"}};
  for (const auto& [ending, format] : formats) {
    if (name.ends_with(ending))
      throw Error(ErrorCode::unsupported, concat(format, " files are not supported"), {name});
  }
}

bool is_json(const std::string& name, std::string_view text) {
  if (name.ends_with(".json") || name.ends_with(".txt")) return name.ends_with(".json");
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && text[start] == '{';
}

Roles read_any_form(const TokenizerFiles& files, const Loading& loading) {
  const std::string name = main_file_name(files);
  refuse_other_formats(name);
  const SourceFile file = require(files, name);
  if (!is_json(name, file.text())) return read_vocab_txt(file, loading);
  const JsonDocument document = file.parse_object();
  // In a vocab.json "model" may be a token.
  if (document.root()["model"].is_object()) return read_tokenizer_json(file, document.root(), loading);
  if (name == tokenizer_json_name) file.fail("there is no \"model\" object");
  const std::string merges = is_merges_name(files.chosen) ? files.chosen : partner_name(name);
  return read_vocab_json(file, document.root(), require(files, merges), loading);
}

void mark_special_tokens(const Roles& roles, const Loading& loading) {
  TokenizerDefinition& definition = loading.definition;
  std::map<TokenId, AddedToken> tokens;
  for (AddedToken& token : definition.added_tokens) tokens[token.id] = std::move(token);
  const auto mark = [&](TokenId id) {
    // An undeclared token gets the rules that it has in BERT's and RoBERTa's tokenizer.json.
    const bool byte_level = !definition.continuation_prefix;
    const AddedToken usual{.content = std::string(definition.vocabulary[id]),
                           .id = id,
                           .lstrip = byte_level && id == roles[Role::mask].id,
                           .normalized = byte_level};
    tokens.try_emplace(id, usual).first->second.special = true;
  };
  for (const Role role : all_roles) {
    if (const auto id = roles[role].id) mark(*id);
  }
  for (const std::string& token : loading.configuration.additional_special_tokens()) {
    if (const auto id = definition.vocabulary.find(token)) mark(*id);
  }
  definition.added_tokens.clear();
  for (auto& [id, token] : tokens) definition.added_tokens.push_back(std::move(token));
}

}  // namespace

Roles load_definition(const TokenizerFiles& files, const TokenizerOptions& options,
                      TokenizerDefinition& definition) {
  const Configuration configuration(files);
  const Loading loading{options, configuration, definition};
  Roles roles = read_any_form(files, loading);
  const bool lowercases = definition.normalizer && definition.normalizer->lowercase;
  if (options.lowercase.value_or(lowercases) != lowercases) {
    throw Error(ErrorCode::bad_option,
                concat(lowercases ? "--no-lowercase" : "--lowercase", " contradicts this tokenizer, which ",
                       lowercases ? "lower-cases" : "keeps case", "; the flag is for a bare vocab.txt"));
  }
  mark_special_tokens(roles, loading);
  return roles;
}

}  // namespace tokenloom
