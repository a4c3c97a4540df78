#include "tokenizer/word_starts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "tokenizer/definition.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"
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

/// Gathers the first character of byte-level tokens.
class FirstCharacter {
 public:
  /// Returns whether it needs more bytes.
  bool add(std::string_view token) {
    while (!token.empty() && size_ < needed_) {
      const unicode::Decoded spelling = unicode::decode(&token.front());
      token.remove_prefix(spelling.size);
      const int byte = spelled_byte(spelling.code_point);
      bytes_[size_++] = static_cast<char>(byte);
      const int leading_ones = std::countl_one(static_cast<std::uint8_t>(byte));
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

std::uint8_t byte_level_flags(std::string_view token) {
  FirstCharacter first;
  if (first.add(token)) return token.empty() ? 0 : split_character;
  return first.starts_a_word() ? starts_word : 0;
}

std::uint8_t wordpiece_flags(std::string_view token, std::string_view prefix) {
  return token.starts_with(prefix) ? plain_text_flags(token.substr(prefix.size())) : starts_word;
}

}  // namespace

WordStarts::WordStarts(std::shared_ptr<const Tokenizer> tokenizer) : tokenizer_(std::move(tokenizer)) {
  const TokenizerDefinition& definition = tokenizer_->definition();
  const auto& prefix = definition.continuation_prefix;
  flags_.assign(tokenizer_->size(), starts_word | ends_word);
  for (const TokenId id : tokenizer_->ordinary_ids()) {
    const std::string_view token = definition.vocabulary[id];
    flags_[id] = prefix ? wordpiece_flags(token, *prefix) : byte_level_flags(token);
  }
  // Added tokens are not spelled in the byte alphabet.
  for (const AddedToken& token : definition.added_tokens) {
    if (!prefix && !token.special) flags_[token.id] = plain_text_flags(token.content);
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
    if ((flags_[id] & ends_word) != 0 || !first.add(tokenizer_->definition().vocabulary[id])) break;
  }
  return first.starts_a_word();
}

}  // namespace tokenloom
