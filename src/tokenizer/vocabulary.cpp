#include "tokenizer/vocabulary.hpp"

#include <array>
#include <bit>

#include "tokenizer/hash.hpp"

namespace tokenloom {
namespace {

constexpr std::uint32_t id_mask = (1U << 21) - 1;
static_assert(max_vocabulary_size < id_mask);
/// So many look-ups are under way at once.
constexpr std::size_t batch_size = 64;

/// `no_token` for an empty slot.
TokenId id_in(std::uint32_t slot) { return (slot & id_mask) - 1; }

[[gnu::always_inline]] inline std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * golden_multiplier;
  return hash ^ hash >> 32;
}

}  // namespace

struct Vocabulary::Query {
  /// `head` holds the token's first bytes, and 16 can be read there.
  [[gnu::always_inline]] static Query of(std::string_view token, const char* head) {
    const ShortKey key = ShortKey::of(head, std::min(token.size(), ShortKey::max_bytes));
    std::uint64_t hash = mix(mix(token.size(), key.low), key.high);
    for (std::size_t at = ShortKey::max_bytes; at < token.size(); at += 8)
      hash = mix(hash, load_unaligned<std::uint64_t>(&token[std::min(at, token.size() - 8)]));
    return {token, key, mix(hash, 0)};
  }
  [[gnu::always_inline]] static Query of_padded(std::string_view token) {
    return of(token, std::to_address(token.begin()));
  }

  /// Never zero, unlike a vacant slot's.
  std::uint32_t tag() const { return (static_cast<std::uint32_t>(hash >> 32) & ~id_mask) | 1U << 31; }
  /// Slots go in groups of four, which fill from the front.
  std::size_t first_slot(std::size_t mask) const {
    return static_cast<std::size_t>(hash) & mask & ~std::size_t{3};
  }

  std::string_view token;
  ShortKey head;
  std::uint64_t hash;
};

[[gnu::always_inline]] inline std::size_t Vocabulary::place_of(const Query& query) const {
  const std::size_t size = query.token.size();
  for (std::size_t index = query.first_slot(slots_.size() - 1);; ++index) {
    index &= slots_.size() - 1;
    const std::uint32_t slot = slots_[index];
    if (slot == 0) return index;
    if ((slot & ~id_mask) != query.tag()) continue;
    const Span held = spans_[id_in(slot)];
    const char* const text = text_.data() + held.begin;
    if (held.size == size &&
        (size <= ShortKey::max_bytes ? ShortKey::of(text, size).difference(query.head) == 0
                                     : std::string_view(text, size) == query.token))
      return index;
  }
}

/// The same, with hardly a branch if the token is not there.
[[gnu::always_inline]] inline std::size_t Vocabulary::place_of_new(const Query& query) const {
  const std::size_t index = query.first_slot(slots_.size() - 1);
  const std::uint32_t* const first = &slots_[index];
  const std::uint32_t tag = query.tag();
  if (first[3] != 0 || std::min(std::min(first[0] ^ tag, first[1] ^ tag), first[2] ^ tag) <= id_mask)
      [[unlikely]]
    return place_of(query);
  return index + (first[0] >> 31) + (first[1] >> 31) + (first[2] >> 31);
}

void Vocabulary::reserve(std::size_t count) {
  const std::size_t slot_count = std::bit_ceil(count * 2 + 16);
  if (slot_count <= slots_.size()) return;
  spans_.reserve(count + count / 8 + 1);
  appended_.reserve(count);
  text_.reserve((count + 1) * 12);
  Buffer<std::uint32_t> old = std::move(slots_);
  slots_.assign(slot_count, 0);
  for (const std::uint32_t slot : old) {
    if (slot != 0) slots_[place_of(Query::of_padded((*this)[id_in(slot)]))] = slot;
  }
}

void Vocabulary::leave_gaps_below(TokenId end) {
  if (const std::size_t count = end - std::min(end, size()))
    std::fill_n(spans_.extend(count), count, Span{0, gap});
}

inline void Vocabulary::enter(std::size_t begin, TokenId id) {
  while (spans_.size() <= id) spans_.push_back({0, gap});
  spans_[id] = {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(text_.size() - begin)};
  appended_.push_back(id);
}

void Vocabulary::add(std::string_view token, TokenId id) {
  text_.push_back(separator);
  text_.append(token);
  enter(text_.size() - token.size(), id);
  index_appended();
}

void Vocabulary::append(std::string_view token, TokenId id) {
  char* const text = text_.extend(token.size() + 1);
  *text = separator;
  copy_padded<32>(text + 1, std::to_address(token.begin()), token.size());
  enter(text_.size() - token.size(), id);
}

void Vocabulary::append_joined(TokenId left, TokenId right, TokenId id) {
  const std::size_t begin = text_.size() + 1;
  char* end = text_.extend(std::size_t{spans_[left].size} + spans_[right].size + 1);
  *end++ = separator;
  for (const Span part : {spans_[left], spans_[right]}) {
    // A block is read whole before it is written, so it may reach into the new token.
    for (std::size_t done = 0; done < part.size; done += sizeof(ShortKey)) {
      const auto block = load_unaligned<ShortKey>(&text_[part.begin + done]);
      std::memcpy(end + done, &block, sizeof block);
    }
    end += part.size;
  }
  enter(begin, id);
}

std::optional<TokenId> Vocabulary::index_appended() {
  if ((token_count_ + appended_.size()) * 2 > slots_.size()) reserve(token_count_ + appended_.size());
  std::optional<TokenId> first_repeat;
  std::array<Query, batch_size> queries;
  for (std::size_t done = 0; done < appended_.size(); done += batch_size) {
    const std::size_t count = std::min(batch_size, appended_.size() - done);
    for (std::size_t index = 0; index < count; ++index) {
      queries[index] = Query::of_padded((*this)[appended_[done + index]]);
      __builtin_prefetch(&slots_[queries[index].first_slot(slots_.size() - 1)]);
    }
    for (std::size_t index = 0; index < count; ++index) {
      const TokenId id = appended_[done + index];
      std::uint32_t& slot = slots_[place_of_new(queries[index])];
      if (slot == 0) {
        ++token_count_;
      } else {
        if (first_repeat.value_or(id_in(slot)) == id_in(slot)) first_repeat = id;
        spans_[id_in(slot)].size = gap;
      }
      slot = queries[index].tag() | (id + 1);
    }
  }
  appended_.clear();
  return first_repeat;
}

std::optional<TokenId> Vocabulary::find(std::string_view token) const {
  std::array<char, ShortKey::max_bytes> head{};
  token.copy(head.data(), head.size());
  const TokenId id = id_in(slots_[place_of(Query::of(token, head.data()))]);
  return id == no_token ? std::nullopt : std::optional(id);
}

/// Whether a token is there, and in which of its first slots, the CPU could only guess. So those are all
/// looked at without a branch, and `place_of` gets the few tokens that this does not settle.
void Vocabulary::find_all(std::span<const std::string_view> tokens, TokenId* ids) const {
  if (spans_.empty()) return void(std::fill_n(ids, tokens.size(), no_token));
  const std::uint32_t* const slots = slots_.data();
  const std::size_t mask = slots_.size() - 1;
  std::array<Query, batch_size> queries;
  std::array<Span, batch_size> held;
  std::array<bool, batch_size> has_vacancy;
  for (std::size_t done = 0; done < tokens.size(); done += batch_size, ids += batch_size) {
    const std::size_t count = std::min(batch_size, tokens.size() - done);
    for (std::size_t index = 0; index < count; ++index) {
      queries[index] = Query::of_padded(tokens[done + index]);
      __builtin_prefetch(slots + queries[index].first_slot(mask));
    }
    for (std::size_t index = 0; index < count; ++index) {
      const std::uint32_t* const first = slots + queries[index].first_slot(mask);
      const std::uint32_t tag = queries[index].tag();
      // XOR leaves only the id + 1 of a slot with this tag, and something larger of every other.
      const std::uint32_t least =
          std::min(std::min(first[0] ^ tag, first[1] ^ tag), std::min(first[2] ^ tag, first[3] ^ tag));
      const std::uint32_t number = least & -std::uint32_t{least <= id_mask};
      has_vacancy[index] = first[3] == 0;
      ids[index] = number - 1;
      __builtin_prefetch(&spans_[std::max(number, 1U) - 1]);
    }
    for (std::size_t index = 0; index < count; ++index) {
      held[index] = spans_[std::max(ids[index] + 1, 1U) - 1];
      __builtin_prefetch(text_.data() + held[index].begin);
    }
    for (std::size_t index = 0; index < count; ++index) {
      const Query& query = queries[index];
      const std::size_t size = query.token.size();
      const std::uint64_t difference =
          ShortKey::of(text_.data() + held[index].begin, size).difference(query.head) |
          (held[index].size ^ size) | std::uint64_t{size > ShortKey::max_bytes};
      const std::uint64_t is_absent = -std::uint64_t{ids[index] == no_token};
      if (((difference & ~is_absent) | (std::uint64_t{!has_vacancy[index]} & is_absent)) != 0) [[unlikely]]
        ids[index] = id_in(slots[place_of(query)]);
    }
  }
}

}  // namespace tokenloom
