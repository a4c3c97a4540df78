#include "tokenizer/load/configuration.hpp"

#include <algorithm>
#include <utility>

#include "base/concat.hpp"
#include "base/sort.hpp"
#include "tokenizer/load/entries.hpp"
#include "tokenizer/load/file_names.hpp"

namespace tokenloom {
namespace {

/// A token is given as a string, or as an object with its matching rules.
std::string_view content_of(const SourceFile& file, JsonValue token, std::string_view key) {
  const auto content = (token.is_object() ? token["content"] : token).text();
  if (!content) file.fail(concat(in_quotes(key), " must name a token"));
  return *content;
}

}  // namespace

Configuration::Configuration(const TokenizerFiles& files)
    : files_(files), settings_(open(tokenizer_config_name)), special_tokens_(open(special_tokens_name)) {}

std::optional<Configuration::JsonFile> Configuration::open(const std::string& name) const {
  const auto source = SourceFile::open(files_, name);
  if (!source) return std::nullopt;
  return JsonFile{*source, source->parse_object()};
}

void Configuration::read_roles(PerRole<std::string>& tokens) const {
  // As in transformers, special_tokens_map.json wins unless the settings are new enough to list the added
  // tokens.
  std::array order = {&settings_, &special_tokens_};
  if (settings_ && (*settings_)["added_tokens_decoder"]) std::swap(order[0], order[1]);
  for (const std::optional<JsonFile>* file : order) {
    if (!*file) continue;
    for (const Role role : all_roles) {
      const std::string key = concat(name_of(role), "_token");
      if (const JsonValue token = (**file)[key]) tokens[role] = content_of((*file)->source, token, key);
    }
  }
}

std::vector<std::string> Configuration::additional_special_tokens() const {
  constexpr std::string_view key = "additional_special_tokens";
  std::vector<std::string> tokens;
  for (const std::optional<JsonFile>* file : {&settings_, &special_tokens_}) {
    if (!*file) continue;
    (**file)[key].each_element(
        [&](JsonValue token) { tokens.emplace_back(content_of((*file)->source, token, key)); });
  }
  return tokens;
}

std::optional<bool> Configuration::flag(std::string_view key) const {
  if (!settings_ || !(*settings_)[key]) return std::nullopt;
  return settings_->source.flag(settings_->document.root(), key, false);
}

std::string_view Configuration::class_name() const {
  return settings_ ? settings_->source.text(settings_->document.root(), "tokenizer_class", "") : "";
}

bool Configuration::has_class(std::span<const std::string_view> known) const {
  return std::ranges::contains(known, class_name().substr(0, class_name().rfind("Tokenizer")));
}

void Configuration::require_class(std::span<const std::string_view> known) const {
  if (settings_ && !class_name().empty() && !has_class(known))
    settings_->source.refuse(
        concat("without a tokenizer.json, the tokenizer_class ", in_quotes(class_name())));
}

void Configuration::require_basic_tokenization() const {
  if (!settings_) return;
  if (!flag("do_basic_tokenize").value_or(true)) settings_->source.refuse("turning off do_basic_tokenize");
  if ((*settings_)["never_split"].size() > 0) settings_->source.refuse("never_split");
}

void Configuration::read_added_tokens(TokenizerDefinition& definition) const {
  std::vector<AddedToken> tokens;
  const auto add_all = [&](const SourceFile& source) {
    sort_stably(tokens, &AddedToken::id);
    add_tokens(source, std::move(tokens), definition);
  };
  if (const JsonValue listed = settings_ ? (*settings_)["added_tokens_decoder"] : JsonValue()) {
    listed.each_member([&](std::string_view id, JsonValue token) {
      tokens.push_back(read_added_token(settings_->source, token, parse_count(id)));
    });
    add_all(settings_->source);
  } else if (const auto file = open(added_tokens_name)) {
    file->document.root().each_member([&](std::string_view content, JsonValue id) {
      tokens.push_back({.content = std::string(content),
                        .id = checked_id(file->source, content, id.count()),
                        .normalized = true});
    });
    add_all(file->source);
  }
}

std::optional<std::uint64_t> Configuration::model_vocabulary_size() const {
  const auto file = open(model_config_name);
  return file ? (*file)["vocab_size"].count() : std::nullopt;
}

}  // namespace tokenloom
