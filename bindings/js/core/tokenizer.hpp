#pragma once

#include <memory>
#include <optional>

#include "tokenizer/alignment.hpp"
#include "tokenizer/encoder.hpp"

namespace tokenloom::js {

/// What a JavaScript Tokenizer holds.
struct TokenizerHandle {
  std::shared_ptr<const Tokenizer> tokenizer;
  std::optional<Encoder> encoder{};  ///< Made on first use.
  std::optional<Aligner> aligner{};  ///< Likewise.
};

}  // namespace tokenloom::js
