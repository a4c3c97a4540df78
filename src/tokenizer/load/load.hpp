#pragma once

#include "tokenizer/definition.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

/// Fills an empty `definition` from whichever form `files` hold, and returns the roles. Afterwards its added
/// tokens are in order of id, once each, and include every token with a role.
Roles load_definition(const TokenizerFiles& files, const TokenizerOptions& options,
                      TokenizerDefinition& definition);

}  // namespace tokenloom
