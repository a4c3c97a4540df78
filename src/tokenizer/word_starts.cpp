#include "tokenizer/word_starts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "tokenizer/definition.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

constexpr std::uint8_t starts_word = 1;
constexpr std::uint8_t ends_word = 2;
constexpr std::uint8_t split_character = 4;  ///< Its first character goes on in the next token.

bool is_word_start(char32_t code_point) {
  namespace property = unicode::property;
  return unicode::has_any(code_point,
                          property::punctuation | property::whitespace | property::unspaced_script);
}

/// Gathers a character from the bytes of tokens.
class FirstCharacter {
 public:
  /// Returns whether it needs more bytes.
  bool add(const TokenizerDefinition& definition, TokenId id) {
    std::string bytes;
    definition.append_bytes(id, bytes);
    for (std::size_t index = 0; index < bytes.size() && size_ < needed_; ++index) {
      bytes_[size_++] = bytes[index];
      const int leading_ones = std::countl_one(static_cast<std::uint8_t>(bytes[index]));
      valid_ = size_ == 1 ? leading_ones != 1 && leading_ones <= 4 : leading_ones == 1;
      if (!valid_) return false;
      if (size_ == 1) needed_ = std::max(leading_ones, 1);
    }
    return size_ < needed_;
  }

  bool starts_a_word() const {
    if (!valid_ || size_ < needed_) return false;
    const char32_t code_point = unicode::decode(bytes_.data()).code_point;
    return code_point < unicode::code_point_limit && is_word_start(code_point);
  }

 private:
  std::array<char, unicode::max_utf8_size> bytes_{};
  int size_ = 0;
  int needed_ = 1;
  bool valid_ = false;
};

std::uint8_t plain_text_flags(std::string_view text) {
  return !text.empty() && is_word_start(unicode::decode(&text.front()).code_point) ? starts_word : 0;
}

std::uint8_t flags_by_bytes(const TokenizerDefinition& definition, TokenId id) {
  FirstCharacter first;
  if (first.add(definition, id)) return definition.vocabulary[id].empty() ? 0 : split_character;
  return first.starts_a_word() ? starts_word : 0;
}

std::uint8_t wordpiece_flags(std::string_view token, std::string_view prefix) {
  return token.starts_with(prefix) ? plain_text_flags(token.substr(prefix.size())) : starts_word;
}

}  // namespace

WordStarts::WordStarts(std::shared_ptr<const Tokenizer> tokenizer) : tokenizer_(std::move(tokenizer)) {
  const TokenizerDefinition& definition = tokenizer_->definition();
  const bool wordpiece = definition.spelling == Spelling::wordpiece;
  // Where no token shows a space, ids do not tell where words start.
  const bool shows_spaces =
      definition.spelling == Spelling::bytes || definition.model_vocabulary().find(space_mark);
  flags_.assign(tokenizer_->size(), starts_word | ends_word);
  for (const TokenId id : tokenizer_->ordinary_ids()) {
    flags_[id] = wordpiece      ? wordpiece_flags(definition.vocabulary[id], definition.continuation_prefix)
                 : shows_spaces ? flags_by_bytes(definition, id)
                                : starts_word;
  }
  // Added tokens are not spelled in the byte alphabet.
  for (const AddedToken& token : definition.added_tokens) {
    if (definition.spelling == Spelling::bytes && !token.special)
      flags_[token.id] = plain_text_flags(token.content);
  }
}

void WordStarts::find(std::span<const TokenId> ids, std::uint32_t offset,
                      Buffer<std::uint32_t>& starts) const {
  std::uint32_t* end = starts.room(ids.size());
  const std::uint8_t* const flags_by_id = flags_.data();
  unsigned previous = ends_word;
  for (std::size_t index = 0; index < ids.size(); ++index) {
    unsigned flags = flags_by_id[ids[index]];
    if (flags == split_character) [[unlikely]]
      flags = split_character_starts_word(ids.subspan(index)) ? starts_word : 0;
    *end = offset + static_cast<std::uint32_t>(index);
    end += (flags | previous / ends_word) & starts_word;
    previous = flags;
  }
  starts.set_end(end);
}

bool WordStarts::split_character_starts_word(std::span<const TokenId> ids) const {
  FirstCharacter first;
  for (const TokenId id : ids) {
    if ((flags_[id] & ends_word) != 0 || !first.add(tokenizer_->definition(), id)) break;
  }
  return first.starts_a_word();
}

}  // namespace tokenloom
