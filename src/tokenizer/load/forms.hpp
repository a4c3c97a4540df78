#pragma once

// One reader for each form that a tokenizer comes in. Each fills in `definition` and returns the roles.

#include "base/json.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/load/configuration.hpp"
#include "tokenizer/load/load.hpp"
#include "tokenizer/load/model_recipe.hpp"
#include "tokenizer/load/source_file.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

struct Loading {
  const TokenizerOptions& options;
  const Configuration& configuration;
  TokenizerDefinition& definition;
  std::vector<std::string>& also_special;  ///< Marked once the roles are known.
  LoadTrace* trace;

  /// `vocabulary` is one of the definition's two.
  void set_model(ModelRecipe recipe, const Vocabulary& vocabulary) const;

  /// `defaults` are what the main file implies. Flags and configuration files come before them. It first adds
  /// the tokens of --special-token, so the vocabulary must be complete but for those.
  Roles find_roles(PerRole<std::string> defaults = {}) const;

  /// The plain forms have no template, but all models with these two tokens put them around a text.
  void use_usual_template(const Roles& roles) const {
    if (!roles[Role::cls].id || !roles[Role::sep].id) return;
    const TokenId cls = *roles[Role::cls].id;
    const TokenId sep = *roles[Role::sep].id;
    definition.template_prefix = {cls};
    definition.template_suffix = {sep};
    definition.pair_template =
        definition.vocabulary[sep] == "</s>" ? roberta_pair_template(cls, sep) : bert_pair_template(cls, sep);
  }
};

Roles read_tokenizer_json(const SourceFile& file, JsonValue root, const Loading& loading);
Roles read_vocab_json(const SourceFile& file, JsonValue root, const SourceFile& merges,
                      const Loading& loading);
Roles read_vocab_txt(const SourceFile& file, const Loading& loading);
Roles read_gluonnlp(const SourceFile& file, JsonValue root, const Loading& loading);
Roles read_tiktoken(const SourceFile& file, const Loading& loading);
/// `chosen`: the user named this file, not its folder.
Roles read_sentencepiece(const SourceFile& file, bool chosen, const Loading& loading);
Roles read_fairseq(const TokenizerFiles& files, const SourceFile& file, const Loading& loading);

/// The symbols that a fairseq dictionary does not list.
inline constexpr TokenId fairseq_implied_count = 4;
/// Reads a model's stages. Under a `dictionary` its pieces go to the inner vocabulary.
void read_sentencepiece_model(const SourceFile& file, const Loading& loading, const Vocabulary* dictionary);

}  // namespace tokenloom
