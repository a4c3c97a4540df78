#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "tokenizer/stages/model.hpp"

namespace tokenloom {

/// Works out the merges that give tiktoken's ids. `tokens` are the vocabulary's as bytes in a Buffer, by
/// rank, and empty where there is a gap.
std::unique_ptr<const Model> make_tiktoken_model(const Vocabulary& vocabulary,
                                                 std::span<const std::string_view> tokens);

}  // namespace tokenloom
