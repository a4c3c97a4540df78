#include "tokenizer/definition.hpp"

#include "tokenizer/stages/byte_alphabet.hpp"
#include "tokenizer/stages/character_model.hpp"

namespace tokenloom {

std::string TokenizerDefinition::sought_text(const AddedToken& token) const {
  if (!token.normalized || normalizer.empty()) return token.content;
  Bytes text;
  Normalizer::Scratch scratch;
  normalizer.normalize(token.content, text, scratch);
  return std::string(bytes_of(text));
}

void TokenizerDefinition::append_bytes(TokenId id, std::string& bytes) const {
  std::string_view token = vocabulary[id];
  if (spelling == Spelling::bytes) return append_spelled_bytes(bytes, token);
  if (spelling == Spelling::characters) {
    if (const int byte = fallback_byte(token); byte >= 0) return bytes.push_back(static_cast<char>(byte));
    for (; token.starts_with(space_mark); token.remove_prefix(space_mark.size())) bytes += ' ';
  }
  bytes += token;
}

}  // namespace tokenloom
