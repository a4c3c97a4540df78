#include "tokenizer/stages/character_bpe.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

namespace tokenloom {
namespace {

constexpr std::uint32_t no_rank = UINT32_MAX;
/// Up to here, looking at every pair for each merge beats a heap.
constexpr std::uint32_t max_scanned_symbols = 32;

std::uint64_t key_of(TokenId left, TokenId right) {
  return ~(std::uint64_t{left} << 32 | right) | 1ULL << 63;
}

bool is_one_character(std::string_view text) {
  return !text.empty() && unicode::decode(&text.front()).size == text.size();
}

}  // namespace

/// A symbol in a linked list. The last node of a word only ends it.
struct CharacterBpe::Node {
  TokenId symbol;
  std::uint32_t begin;
  std::uint32_t previous = 0;
  std::uint32_t next = 0;
  std::uint32_t rank = no_rank;  ///< Of its merge with the next.
  TokenId result = 0;
};

CharacterBpe::CharacterBpe(const Vocabulary& vocabulary, std::span<const Merge> merges, UnknownRules unknown,
                           bool fuses_unknown)
    : unknown_(std::move(unknown)), fuses_unknown_(fuses_unknown), token_count_(vocabulary.size()) {
  for (TokenId id = 0; id < token_count_; ++id) {
    if (vocabulary.has(id) && is_one_character(vocabulary[id])) set_symbol(vocabulary[id], id);
  }
  Buffer<Pair> pairs;
  for (const Merge& merge : merges)
    pairs.push_back(
        {key_of(merge.left, merge.right), static_cast<std::uint32_t>(pairs.size()), merge.result});
  index_pairs(pairs);
}

CharacterBpe::CharacterBpe(const Vocabulary& vocabulary, std::span<const Piece> pieces, UnknownRules unknown,
                           std::shared_ptr<const AddedTokenMatcher> user_defined)
    : unknown_(std::move(unknown)), user_defined_(std::move(user_defined)), token_count_(vocabulary.size()) {
  std::vector<bool> merges(token_count_);
  for (const Piece& piece : pieces) {
    merges[piece.id] = true;
    if (is_one_character(vocabulary[piece.id])) set_symbol(vocabulary[piece.id], piece.id);
  }
  TokenId next_symbol = token_count_;
  const auto symbol_for = [&](std::string_view part) {
    if (!is_one_character(part)) {
      const auto id = vocabulary.find(part);
      return id && merges[*id] ? *id : no_token;
    }
    const char32_t code_point = unicode::decode(&part.front()).code_point;
    if (symbol_of(code_point) == no_token) set_symbol(part, next_symbol++);
    return symbol_of(code_point);
  };
  Buffer<Pair> pairs;
  for (const Piece& piece : pieces) {
    // Floats are in the order of their bits, but for the sign. Adding zero turns -0 into 0.
    const auto bits = std::bit_cast<std::uint32_t>(piece.score + 0.0F);
    const std::uint32_t rank = piece.score < 0 ? bits : 0x7FFFFFFF - bits;
    const std::string_view text = vocabulary[piece.id];
    for (std::size_t cut = 1; cut < text.size(); ++cut) {
      const TokenId left = unicode::is_continuation(text[cut]) ? no_token : symbol_for(text.substr(0, cut));
      const TokenId right = left == no_token ? no_token : symbol_for(text.substr(cut));
      if (right != no_token) pairs.push_back({key_of(left, right), rank, piece.id});
    }
  }
  index_pairs(pairs);
}

void CharacterBpe::set_symbol(std::string_view character, TokenId symbol) {
  const char32_t code_point = unicode::decode(&character.front()).code_point;
  while (symbols_.size() <= code_point) symbols_.push_back(no_token);
  symbols_[code_point] = symbol;
  hash_ = (hash_ + (std::uint64_t{code_point} << 32) + symbol) * golden_multiplier;
}

void CharacterBpe::index_pairs(std::span<const Pair> pairs) {
  pairs_.assign(std::bit_ceil((pairs.size() * 2) + 2), {0, no_rank, 0});
  shift_ = 64 - std::countr_zero(pairs_.size());
  for (const Pair& pair : pairs) pairs_[place_of(pair.key)] = pair;
  hash_ ^= hash_token_bytes(bytes_of(pairs)) ^
           (hash_token_bytes(bytes_of(unknown_.byte_ids)) + unknown_.id * 2ULL + fuses_unknown_);
}

inline std::size_t CharacterBpe::place_of(std::uint64_t key) const {
  auto place = static_cast<std::size_t>((key * golden_multiplier) >> shift_);
  while (pairs_[place].key != key && pairs_[place].key != 0) place = (place + 1) & (pairs_.size() - 1);
  return place;
}

/// Places count only the bytes of symbols so far, and byte tokens overtake a waiting unknown one: both as
/// there.
CharacterBpe::Node* CharacterBpe::start_as_hugging_face(std::string_view word, Node* node) const {
  std::uint32_t place = 0;
  std::uint32_t unknown_bytes = 0;
  const auto add = [&](TokenId symbol, std::uint32_t size) {
    if (size > 0) *node++ = {symbol, std::exchange(place, place + size)};
  };
  while (!word.empty()) {
    const auto [code_point, size] = unicode::decode(&word.front());
    if (const TokenId symbol = symbol_of(code_point); symbol != no_token) {
      add(unknown_.id, std::exchange(unknown_bytes, 0));
      add(symbol, size);
    } else if (unknown_.has_tokens_for(word.substr(0, size))) {
      for (const char byte : word.substr(0, size)) add(unknown_.byte_ids[static_cast<std::uint8_t>(byte)], 1);
    } else if (unknown_.id != no_token) {
      if (!fuses_unknown_) add(unknown_.id, std::exchange(unknown_bytes, 0));
      unknown_bytes += size;
    }
    word.remove_prefix(size);
  }
  add(unknown_.id, unknown_bytes);
  *node = {no_token, place};
  return node;
}

CharacterBpe::Node* CharacterBpe::start_as_sentencepiece(std::string_view word, Node* node) const {
  for (std::uint32_t place = 0; place < word.size();) {
    const auto [code_point, size] = unicode::decode(word.data() + place);
    const AddedToken* const whole = user_defined_->longest_at_front(word.substr(place));
    *node++ = {whole != nullptr ? whole->id : symbol_of(code_point), place};
    place += whole != nullptr ? static_cast<std::uint32_t>(whole->content.size()) : size;
  }
  *node = {no_token, static_cast<std::uint32_t>(word.size())};
  return node;
}

inline void CharacterBpe::look_up(Node* nodes, std::uint32_t place) const {
  Node& node = nodes[place];
  const Pair& pair = pairs_[place_of(key_of(node.symbol, nodes[node.next].symbol))];
  node.rank = pair.rank;
  node.result = pair.result;
}

inline void CharacterBpe::join(Node* nodes, std::uint32_t place) const {
  Node& node = nodes[place];
  node.symbol = node.result;
  nodes[node.next].rank = no_rank;
  node.next = nodes[node.next].next;
  nodes[node.next].previous = place;
  look_up(nodes, place);
  if (place > 0) look_up(nodes, node.previous);
}

void CharacterBpe::merge(Node* nodes, std::uint32_t count, std::uint64_t* heap) const {
  const auto candidate = [nodes](std::uint32_t place) {
    return std::uint64_t{nodes[place].rank} << 32 | place;
  };
  for (std::uint32_t place = 0; place < count; ++place) {
    nodes[place].previous = place - 1;
    nodes[place].next = place + 1;
    look_up(nodes, place);
  }
  while (count <= max_scanned_symbols) {
    std::uint64_t lowest = UINT64_MAX;
    for (std::uint32_t place = 0; place < count; ++place) lowest = std::min(lowest, candidate(place));
    if (lowest >> 32 == no_rank) return;
    join(nodes, static_cast<std::uint32_t>(lowest));
  }
  std::uint64_t* heap_end = heap;
  const auto propose = [&](std::uint32_t place) {
    if (nodes[place].rank == no_rank) return;
    *heap_end++ = candidate(place);
    std::push_heap(heap, heap_end, std::greater{});
  };
  for (std::uint32_t place = 0; place < count; ++place) propose(place);
  while (heap_end != heap) {
    std::pop_heap(heap, heap_end--, std::greater{});
    const auto place = static_cast<std::uint32_t>(*heap_end);
    if (candidate(place) != *heap_end) continue;
    join(nodes, place);
    propose(place);
    if (place > 0) propose(nodes[place].previous);
  }
}

void CharacterBpe::cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const {
  // Each merge takes one candidate off the heap and puts at most two on.
  const std::uint64_t byte_count = (word.size() + 1ULL) * (sizeof(Node) + (2 * sizeof(std::uint64_t)));
  scratch.clear();
  scratch.resize(static_cast<std::size_t>(std::min<std::uint64_t>(byte_count, SIZE_MAX)));
  Node* const nodes = reinterpret_cast<Node*>(scratch.data());
  Node* const end = user_defined_ ? start_as_sentencepiece(word, nodes) : start_as_hugging_face(word, nodes);
  merge(nodes, static_cast<std::uint32_t>(end - nodes), reinterpret_cast<std::uint64_t*>(end + 1));
  for (const Node *node = nodes, *next = nullptr; node != end; node = next) {
    next = nodes + node->next;
    if (node->symbol < token_count_) {
      sink.add(node->symbol, node->begin, next->begin);
      continue;
    }
    while (next != end && next->symbol >= token_count_) next = nodes + next->next;
    unknown_.add(word, node->begin, next->begin, sink);
  }
}

}  // namespace tokenloom
