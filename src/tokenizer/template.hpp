#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

/// A step in framing texts for a model: a special token or, without an id, the next text.
struct TemplatePart {
  std::optional<TokenId> id{};
  std::uint32_t type = 0;  ///< Its value in `token_type_ids`.

  bool operator==(const TemplatePart&) const = default;
};
using Template = std::vector<TemplatePart>;

/// [CLS] A [SEP] B [SEP], with type 1 from B on.
inline Template bert_pair_template(TokenId cls, TokenId sep) { return {{cls}, {}, {sep}, {{}, 1}, {sep, 1}}; }
/// <s> A </s> </s> B </s>, all of type 0.
inline Template roberta_pair_template(TokenId cls, TokenId sep) {
  return {{cls}, {}, {sep}, {sep}, {}, {sep}};
}

}  // namespace tokenloom
