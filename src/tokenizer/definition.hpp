#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tokenizer/stages/added_tokens.hpp"
#include "tokenizer/stages/bert_normalizer.hpp"
#include "tokenizer/stages/decoder.hpp"
#include "tokenizer/stages/model.hpp"
#include "tokenizer/stages/pre_tokenizer.hpp"
#include "tokenizer/template.hpp"
#include "tokenizer/vocabulary.hpp"

namespace tokenloom {

/// A tokenizer's stages, whatever files they came from. The model may refer to the vocabulary, so it never
/// moves.
struct TokenizerDefinition {
  /// What an added token looks like in the text that is searched for it.
  std::string sought_text(const AddedToken& token) const {
    if (!token.normalized || !normalizer) return token.content;
    Bytes text;
    normalizer->normalize(token.content, text);
    return std::string(bytes_of(text));
  }

  Vocabulary vocabulary;  ///< The model's tokens, and the added ones.
  std::vector<AddedToken> added_tokens;
  std::optional<BertNormalizer> normalizer;
  bool add_prefix_space = false;
  SplitPattern pattern = SplitPattern::gpt2;
  std::unique_ptr<const Model> model;
  std::vector<TokenId> template_prefix;
  std::vector<TokenId> template_suffix;
  Template pair_template = {{}, {{}, 1}};
  Decoder decoder;

  /// What marks a token that continues a word. Without it tokens spell bytes, and a space marks a word's
  /// start.
  std::optional<std::string> continuation_prefix;
  std::string casing_source;  ///< For people: "from tokenizer_config.json".
};

}  // namespace tokenloom
