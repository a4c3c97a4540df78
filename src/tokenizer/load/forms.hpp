#pragma once

// One reader for each form that a tokenizer comes in. Each fills in `definition` and returns the roles.

#include "base/json.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/load/configuration.hpp"
#include "tokenizer/load/source_file.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

struct Loading {
  const TokenizerOptions& options;
  const Configuration& configuration;
  TokenizerDefinition& definition;

  /// `defaults` are what the main file implies. Flags and configuration files come before them.
  Roles find_roles(PerRole<std::string> defaults = {}) const {
    configuration.read_roles(defaults);
    return assign_roles(definition, options.role_tokens, defaults);
  }

  /// The plain forms have no template, but all models with these two tokens put them around a text.
  void use_usual_template(const Roles& roles) const {
    if (!roles[Role::cls].id || !roles[Role::sep].id) return;
    definition.template_prefix = {*roles[Role::cls].id};
    definition.template_suffix = {*roles[Role::sep].id};
  }
};

Roles read_tokenizer_json(const SourceFile& file, JsonValue root, const Loading& loading);
Roles read_vocab_json(const SourceFile& file, JsonValue root, const SourceFile& merges,
                      const Loading& loading);
Roles read_vocab_txt(const SourceFile& file, const Loading& loading);

}  // namespace tokenloom
