#pragma once

#include <span>
#include <string_view>

#include "tokenizer/load/model_recipe.hpp"

namespace tokenloom {

/// Works out the merges that give tiktoken's ids. `tokens` are the vocabulary's as bytes in a Buffer, by
/// rank, and empty where there is a gap.
ModelRecipe find_tiktoken_merges(const Vocabulary& vocabulary, std::span<const std::string_view> tokens);

}  // namespace tokenloom
