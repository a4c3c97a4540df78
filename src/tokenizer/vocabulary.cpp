#include "tokenizer/vocabulary.hpp"

#include <bit>

#include "tokenizer/hash.hpp"

namespace tokenloom {
namespace {

constexpr std::uint32_t id_mask = (1U << 21) - 1;
static_assert(max_vocabulary_size < id_mask);

std::uint32_t tag_of(std::uint64_t token_hash) {
  return static_cast<std::uint32_t>(token_hash >> 32) & ~id_mask;
}
TokenId id_in(std::uint32_t slot) { return (slot & id_mask) - 1; }

}  // namespace

void Vocabulary::reserve(std::size_t count) {
  const std::size_t slot_count = std::bit_ceil(count * 2 + 16);
  if (slot_count <= slots_.size()) return;
  spans_.reserve(count);
  slots_.assign(slot_count, 0);
  for (TokenId id = 0; id < size(); ++id) {
    if (!has(id)) continue;
    const std::uint64_t token_hash = hash_token_bytes((*this)[id]);
    slots_[slot_of((*this)[id], token_hash)] = tag_of(token_hash) | (id + 1);
  }
}

void Vocabulary::add(std::string_view token, TokenId id) {
  if (token_count_ * 2 >= slots_.size()) reserve(token_count_);
  const std::uint64_t token_hash = hash_token_bytes(token);
  std::uint32_t& slot = slots_[slot_of(token, token_hash)];
  if (slot == 0) {
    ++token_count_;
  } else {
    spans_[id_in(slot)].size = gap;
  }
  slot = tag_of(token_hash) | (id + 1);
  while (spans_.size() <= id) spans_.push_back({0, gap});
  spans_[id] = {static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(token.size())};
  text_.append(token);
}

std::optional<TokenId> Vocabulary::find(std::string_view token) const {
  const std::uint32_t slot = slots_[slot_of(token, hash_token_bytes(token))];
  return slot == 0 ? std::nullopt : std::optional(id_in(slot));
}

std::size_t Vocabulary::slot_of(std::string_view token, std::uint64_t token_hash) const {
  for (auto index = static_cast<std::size_t>(token_hash);; ++index) {
    index &= slots_.size() - 1;
    const std::uint32_t slot = slots_[index];
    if (slot == 0 || ((slot & ~id_mask) == tag_of(token_hash) && (*this)[id_in(slot)] == token)) return index;
  }
}

}  // namespace tokenloom
