#pragma once

#include <string>

#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

/// The same tokenizer as one small file, which loads without parsing text. It keeps what `options` decide,
/// but for `allow_special`.
std::string compile_tokenizer(const TokenizerFiles& files, const TokenizerOptions& options);

}  // namespace tokenloom
