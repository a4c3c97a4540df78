#include "tokenizer/tokenizer.hpp"

#include <algorithm>
#include <utility>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/figures.hpp"
#include "tokenizer/decode_table.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/hash.hpp"
#include "tokenizer/load/load.hpp"

namespace tokenloom {
namespace {

std::string facts_of(const NormalizerStep& step) {
  const BertNormalizer& bert = step.bert;
  if (step.kind == NormalizerStep::Kind::bert)
    return concat(' ', bert.clean_text, bert.handle_chinese_chars, bert.strip_accents, bert.lowercase);
  const SentencePieceNormalizer& rules = step.sentencepiece;
  std::string facts = concat(" n", static_cast<int>(step.kind), static_cast<int>(step.form),
                             step.pattern.is_literal(), step.pattern.source(), '\0', step.content, '\0',
                             rules.map ? rules.map->hash() : 0, rules.adds_prefix, rules.collapses_spaces);
  if (rules.user_defined) {
    for (const AddedToken& piece : rules.user_defined->tokens())
      facts += concat(' ', piece.id, piece.content);
  }
  return facts;
}

std::string facts_of(std::span<const PreTokenizerStep> steps) {
  const bool prefixed = steps.size() == 2 && steps[0].kind == PreTokenizerStep::Kind::prefix_space;
  if ((steps.size() == 1 || prefixed) && steps.back().kind == PreTokenizerStep::Kind::pattern)
    return concat(static_cast<int>(steps.back().pattern), prefixed);
  std::string facts;
  for (const PreTokenizerStep& step : steps) {
    facts += concat('p', static_cast<int>(step.kind), static_cast<int>(step.pattern),
                    static_cast<int>(step.behavior), static_cast<int>(step.prepend), step.invert,
                    step.delimiter.is_literal(), step.delimiter.source(), '\0', step.mark);
  }
  return facts;
}

std::string fingerprint_of(const TokenizerDefinition& definition, bool allow_special) {
  std::string facts =
      concat(definition.vocabulary.size(), ' ', definition.model->name(), ' ', definition.model->hash(), ' ',
             facts_of(definition.pre_tokenizer), allow_special);
  for (const NormalizerStep& step : definition.normalizer.steps) facts += facts_of(step);
  facts += bytes_of(definition.renumbering);
  // File forms differ in how they declare special tokens, which matters only if something is sought in the
  // text.
  if (allow_special || !std::ranges::all_of(definition.added_tokens, &AddedToken::special)) {
    for (const AddedToken& token : definition.added_tokens) {
      facts += concat(' ', token.id, ':', hash_token_bytes(token.content), ':', token.special,
                      token.single_word, token.lstrip, token.rstrip, token.normalized);
    }
  }
  return to_hex(hash_token_bytes(facts), 16);
}

}  // namespace

void TokenizerOptions::declare(OptionTable& table) {
  table.flag("lowercase", lowercase,
             "Whether a bare vocab.txt is for lower-cased text (default: from its files)");
  table.flag("allow-special", allow_special,
             "Turn special-token text in the input, such as [SEP], into that token");
  table.list("special-token", special_tokens, "S...", "Special tokens to add; a new one takes the next id");
  table.text("split-pattern", split_pattern, "PATTERN",
             "How a .tiktoken file splits words: gpt2, cl100k, o200k, qwen or a regular expression (default: "
             "that of a known file)");
  for (const Role role : all_roles) {
    table.text(concat(name_of(role), "-token"), role_tokens[role], "TOKEN",
               concat("The token that ", purpose_of(role), " (default: the tokenizer's)"));
  }
}

TokenizerOptions TokenizerOptions::parse(const Arguments& arguments) {
  TokenizerOptions options;
  if (arguments.empty()) return options;
  OptionTable table;
  options.declare(table);
  table.set(arguments);
  return options;
}

std::shared_ptr<const Tokenizer> Tokenizer::load(const TokenizerFiles& files,
                                                 const TokenizerOptions& options) {
  return std::make_shared<const Tokenizer>(files, options);
}

Tokenizer::Tokenizer(const TokenizerFiles& files, const TokenizerOptions& options)
    : definition_(std::make_unique<TokenizerDefinition>()),
      allow_special_(options.allow_special),
      roles_(load_definition(files, options, *definition_)),
      size_(definition_->vocabulary.size()),
      special_(size()),
      fingerprint_(fingerprint_of(*definition_, allow_special_)) {
  for (const AddedToken& token : definition_->added_tokens) {
    special_[token.id] = token.special;
    if (std::string sought = definition_->sought_text(token); sought != token.content)
      respelled_[token.id] = std::move(sought);
  }
}

Tokenizer::~Tokenizer() = default;

std::optional<TokenId> Tokenizer::id_of(std::string_view token) const {
  return definition_->vocabulary.find(token);
}

std::optional<std::string_view> Tokenizer::token_of(TokenId id) const {
  return definition_->vocabulary.has(id) ? std::optional(definition_->vocabulary[id]) : std::nullopt;
}

bool Tokenizer::is_special(TokenId id) const { return id < special_.size() && special_[id]; }

std::span<const TokenId> Tokenizer::ordinary_ids() const {
  return ordinary_ids_.get([this] {
    Buffer<TokenId> ids;
    ids.reserve(size());
    for (TokenId id = 0; id < size(); ++id) {
      if (definition_->vocabulary.has(id) && !special_[id]) ids.push_back(id);
    }
    return ids;
  });
}

std::optional<TokenId> Tokenizer::find_role(Role role) const { return roles_[role].id; }

TokenId Tokenizer::role(Role role) const {
  if (const auto id = find_role(role)) return *id;
  throw Error(ErrorCode::bad_tokenizer,
              concat(roles_[role].problem, "; name one with --", name_of(role), "-token"));
}

std::span<const TokenId> Tokenizer::template_prefix() const { return definition_->template_prefix; }

std::span<const TokenId> Tokenizer::template_suffix() const { return definition_->template_suffix; }

const Template& Tokenizer::pair_template() const { return definition_->pair_template; }

void Tokenizer::check_id(TokenId id) const {
  if (!definition_->vocabulary.has(id)) [[unlikely]]
    throw Error(ErrorCode::bad_input, concat("no token has the id ", id, "; the highest is ", size() - 1));
}

bool Tokenizer::is_skipped(TokenId id) const {
  // Hugging Face decodes respelled tokens as normalized, and then no longer knows them for special.
  return special_[id] && !respelled_.contains(id);
}

std::string Tokenizer::description() const {
  std::string text =
      concat(definition_->model->name(), ", ", counted(definition_->vocabulary.token_count(), "token"));
  if (!definition_->renumbering.empty()) text += " in a fairseq dictionary";
  if (!definition_->casing_source.empty()) {
    text += concat(definition_->normalizer.lowercases() ? ", lower-casing (" : ", cased (",
                   definition_->casing_source, ')');
  }
  return text;
}

const std::string& Tokenizer::fingerprint() const { return fingerprint_; }

}  // namespace tokenloom
