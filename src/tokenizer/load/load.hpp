#pragma once

#include <functional>

#include "tokenizer/definition.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

struct ModelRecipe;

/// What decides the roles and which tokens are special, besides the vocabulary.
struct RoleSources {
  std::vector<AddedToken> added_tokens{};  ///< As declared, in order of id.
  PerRole<std::string> named{};            ///< Empty where convention decides.
  std::vector<std::string> also_special{};
};

/// What a finished definition no longer shows.
struct LoadTrace {
  /// Sees what the model is about to be built from. More tokens may join the vocabulary afterwards.
  std::function<void(const ModelRecipe&, const Vocabulary&)> on_model;
  RoleSources role_sources{};
};

/// Fills an empty `definition` from whichever form `files` hold, and returns the roles. Afterwards its added
/// tokens are in order of id, once each, and include every token with a role.
Roles load_definition(const TokenizerFiles& files, const TokenizerOptions& options,
                      TokenizerDefinition& definition, LoadTrace* trace = nullptr);

}  // namespace tokenloom
