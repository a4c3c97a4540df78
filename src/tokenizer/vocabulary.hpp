#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/buffer.hpp"
#include "tokenizer/padded.hpp"

namespace tokenloom {

using TokenId = std::uint32_t;
inline constexpr TokenId no_token = UINT32_MAX;

/// Ids, and the ranks of merges, stay below this, so that tables can pack them into 21 bits.
inline constexpr std::uint32_t max_vocabulary_size = 2'000'000;

/// Token spellings by id and ids by spelling, in flat arrays. Ids may have gaps.
class Vocabulary {
 public:
  /// Stands before each token in `text()`. UTF-8 never has it.
  static constexpr char separator = '\xFF';

  Vocabulary() { reserve(0); }

  /// Makes room for `count` tokens in all.
  void reserve(std::size_t count);
  /// Makes `size` at least this.
  void leave_gaps_below(TokenId end);
  /// `id` must be free and below the limit. If the token is there already it moves to `id` and leaves a gap,
  /// as in Hugging Face.
  void add(std::string_view token, TokenId id);
  /// The first half of `add`, for a token that lies in a Buffer. It cannot be found yet.
  void append(std::string_view token, TokenId id);
  /// The same, for the token that two others make.
  void append_joined(TokenId left, TokenId right, TokenId id);
  /// The second half, for all appended tokens, whose waits for memory overlap. Returns the id that the first
  /// repeated token ends up with.
  std::optional<TokenId> index_appended();

  /// One more than the highest id.
  std::uint32_t size() const { return static_cast<std::uint32_t>(spans_.size()); }
  std::uint32_t token_count() const { return token_count_; }
  bool has(TokenId id) const { return id < spans_.size() && spans_[id].size != gap; }
  /// Some token must have this id. The text lies in a Buffer, so it may be read past its end.
  std::string_view operator[](TokenId id) const { return {text_.data() + spans_[id].begin, spans_[id].size}; }
  /// Whether the token with this id is two texts, which lie in Buffers, one after the other.
  bool joins(TokenId id, std::string_view left, std::string_view right) const {
    const char* const text = text_.data() + spans_[id].begin;
    return spans_[id].size == left.size() + right.size() &&
           equal_padded(text, std::to_address(left.begin()), left.size()) &&
           equal_padded(text + left.size(), std::to_address(right.begin()), right.size());
  }
  /// All tokens, in the order of their adding.
  std::string_view text() const { return bytes_of(text_); }

  std::optional<TokenId> find(std::string_view token) const;
  /// Several times as fast, for tokens that lie in Buffers. Gives `no_token` for those that are not there.
  void find_all(std::span<const std::string_view> tokens, TokenId* ids) const;

 private:
  struct Span {
    std::uint32_t begin;
    std::uint32_t size;
  };
  struct Query;
  static constexpr std::uint32_t gap = UINT32_MAX;

  /// The slot that holds the token, or the empty one where it belongs.
  std::size_t place_of(const Query& query) const;
  std::size_t place_of_new(const Query& query) const;
  void enter(std::size_t begin, TokenId id);

  Bytes text_;
  Buffer<Span> spans_;
  Buffer<std::uint32_t> slots_;  ///< Open addressing: a tag from the hash above id + 1, or zero.
  Buffer<TokenId> appended_;
  std::uint32_t token_count_ = 0;
};

}  // namespace tokenloom
