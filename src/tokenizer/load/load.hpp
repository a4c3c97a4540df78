#pragma once

#include <functional>

#include "tokenizer/definition.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

struct ModelRecipe;

/// Sees what the model is about to be built from. More tokens may join the vocabulary afterwards.
using ModelObserver = std::function<void(const ModelRecipe&, const Vocabulary&)>;

/// Fills an empty `definition` from whichever form `files` hold, and returns the roles. Afterwards its added
/// tokens are in order of id, once each, and include every token with a role.
Roles load_definition(const TokenizerFiles& files, const TokenizerOptions& options,
                      TokenizerDefinition& definition, const ModelObserver& observer = {});

}  // namespace tokenloom
