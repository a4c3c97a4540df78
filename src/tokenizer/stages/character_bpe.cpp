#include "tokenizer/stages/character_bpe.hpp"

#include <algorithm>
#include <bit>

#include <utility>

#include "base/error.hpp"
#include "base/sort.hpp"
#include "tokenizer/stages/heap_merger.hpp"
#include "tokenizer/stages/size_by_lead.hpp"

namespace tokenloom {
namespace {

constexpr std::uint32_t no_rank = PairTable::no_merge;
/// A token's symbol is one more than its id, since the table cannot hold two zeros.
constexpr Symbol symbol_for(TokenId id) { return id + 1; }
constexpr Symbol no_symbol = RankedMerges::no_symbol;

/// Up to the end of the emoji.
constexpr std::size_t usual_code_points = 0x20000;

/// For each piece, how many different scores are higher than its own.
void rank_by_score(std::span<const ScoredPiece> pieces, Buffer<RankedMerges::Outcome>& outcomes) {
  Buffer<std::uint64_t> order;
  order.reserve(pieces.size());
  for (const ScoredPiece& piece : pieces) {
    // Floats are in the order of their bits, but for the sign. As in sentencepiece, -0 comes after 0.
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(piece.score));
    order.push_back(std::uint64_t{bits >> 31 != 0 ? bits : 0x7FFFFFFF - bits} << 32 | order.size());
  }
  sort_stably(order);
  outcomes.reserve(pieces.size() + 1);
  outcomes.resize(pieces.size());
  std::uint32_t rank = 0;
  std::uint64_t previous = 0;
  for (const std::uint64_t entry : order) {
    rank += std::exchange(previous, entry >> 32) != entry >> 32;
    const auto index = static_cast<std::uint32_t>(entry);
    outcomes[index] = {rank, symbol_for(pieces[index].id)};
  }
}

}  // namespace

CharacterBpe::CharacterBpe(const Vocabulary& vocabulary, std::span<const Merge> merges, UnknownRules unknown,
                           bool fuses_unknown)
    : unknown_(std::move(unknown)), fuses_unknown_(fuses_unknown), token_count_(vocabulary.size()) {
  for (TokenId id = 0; id < token_count_; ++id) {
    if (vocabulary.has(id) && is_one_character(vocabulary[id])) set_symbol(vocabulary[id], symbol_for(id));
  }
  Buffer<Pair> pairs;
  for (const Merge& merge : merges) {
    const auto rank = static_cast<std::uint32_t>(pairs.size());
    pairs.push_back({symbol_for(merge.left), symbol_for(merge.right), rank});
    merges_.outcomes.push_back({rank, symbol_for(merge.result)});
  }
  finish(vocabulary, pairs);
}

CharacterBpe::CharacterBpe(const Vocabulary& vocabulary, std::span<const ScoredPiece> pieces,
                           UnknownRules unknown, std::shared_ptr<const AddedTokenMatcher> user_defined)
    : unknown_(std::move(unknown)), user_defined_(std::move(user_defined)), token_count_(vocabulary.size()) {
  // By id + 1, so that `no_token` comes first.
  Buffer<Symbol> symbols;
  symbols.assign(token_count_ + 1, no_symbol);
  for (const ScoredPiece& piece : pieces) {
    symbols[piece.id + 1] = symbol_for(piece.id);
    if (is_one_character(vocabulary[piece.id])) set_symbol(vocabulary[piece.id], symbol_for(piece.id));
  }
  Symbol next_symbol = symbol_for(token_count_);
  const auto symbol_of_lone = [&](std::string_view character) {
    const char32_t code_point = unicode::decode(&character.front()).code_point;
    if (symbol_of(code_point) == no_symbol) set_symbol(character, next_symbol++);
    if (next_symbol >= no_symbol)
      throw Error(ErrorCode::limit, "the pieces have too many different characters");
    return symbol_of(code_point);
  };
  const auto find_symbol = [&](std::string_view part, TokenId id) {
    const Symbol known = symbols[id + 1];
    const std::size_t more_characters = size_by_lead(static_cast<std::uint8_t>(part[0])) ^ part.size();
    return (more_characters | (known ^ no_symbol)) != 0 ? known : symbol_of_lone(part);
  };

  // All ways to cut a batch of pieces in two. The right part is looked up only if the left is a symbol, which
  // a first character always is.
  constexpr std::size_t batch_size = 256;
  constexpr std::size_t most_cuts = batch_size + max_piece_bytes;
  std::array<std::string_view, most_cuts> lefts;
  std::array<std::uint32_t, most_cuts> owners;
  std::array<std::string_view, most_cuts> rights;
  std::array<Pair, most_cuts> cuts;
  std::array<TokenId, most_cuts> ids;
  Buffer<Pair> pairs;
  pairs.reserve(pieces.size() * 2);
  for (std::uint32_t index = 0; index < pieces.size();) {
    std::size_t count = 0;
    std::size_t kept = 0;
    for (; index < pieces.size() && count + kept < batch_size; ++index) {
      const std::string_view text = vocabulary[pieces[index].id];
      const std::size_t first_size = size_by_lead(static_cast<std::uint8_t>(text[0]));
      if (first_size == text.size()) continue;
      rights[kept] = text.substr(first_size);
      cuts[kept++] = {symbol_of_lone(text.substr(0, first_size)), no_symbol, index};
      for (std::size_t cut = first_size + 1; cut < text.size(); ++cut) {
        lefts[count] = {&text.front(), cut};
        owners[count] = index;
        count += !unicode::is_continuation(text[cut]);
      }
    }
    vocabulary.find_all({lefts.data(), count}, ids.data());
    for (std::size_t cut = 0; cut < count; ++cut) {
      const Symbol left = symbols[ids[cut] + 1];
      rights[kept] = vocabulary[pieces[owners[cut]].id];
      rights[kept].remove_prefix(lefts[cut].size());
      cuts[kept] = {left, no_symbol, owners[cut]};
      kept += left != no_symbol;
    }
    vocabulary.find_all({rights.data(), kept}, ids.data());
    Pair* end = pairs.room(kept);
    for (std::size_t cut = 0; cut < kept; ++cut) {
      const Symbol right = find_symbol(rights[cut], ids[cut]);
      *end = {cuts[cut].left, right, cuts[cut].number};
      end += right != no_symbol;
    }
    pairs.set_end(end);
  }
  rank_by_score(pieces, merges_.outcomes);
  finish(vocabulary, pairs);
}

void CharacterBpe::set_symbol(std::string_view character, Symbol symbol) {
  const char32_t code_point = unicode::decode(&character.front()).code_point;
  if (symbols_.size() <= code_point) {
    symbols_.reserve(usual_code_points);
    const std::size_t more = code_point + 1 - symbols_.size();
    std::fill_n(symbols_.extend(more), more, no_symbol);
  }
  symbols_[code_point] = symbol;
  hash_ = (hash_ + (std::uint64_t{code_point} << 32) + symbol) * golden_multiplier;
}

inline Symbol CharacterBpe::symbol_of(char32_t code_point) const {
  return code_point < symbols_.size() ? symbols_[code_point] : no_symbol;
}

void CharacterBpe::finish(const Vocabulary& vocabulary, std::span<const Pair> pairs) {
  merges_.outcomes.push_back({no_rank, 0});
  merges_.pairs = PairTable(pairs.size());
  // Only a list of merges can repeat a pair.
  merges_.pairs.insert(pairs, !user_defined_);
  hash_ ^=
      hash_token_bytes(bytes_of(pairs)) + hash_token_bytes(bytes_of(merges_.outcomes)) * golden_multiplier;
  hash_ ^= hash_token_bytes(bytes_of(unknown_.byte_ids)) + unknown_.id * 2ULL + fuses_unknown_;
  // In Hugging Face, what stands for an unknown character may merge, and its spelling hides what it was.
  inner_cuts_ = find_inner_cuts(vocabulary);
  inner_cuts_.restrict_to([this](char byte) {
    return symbol_of(byte) <= token_count_ || (user_defined_ && !is_ascii_letter(byte));
  });
}

/// Places count only the bytes of symbols so far, and byte tokens overtake a waiting unknown one: both as
/// there.
template <typename Add>
std::uint32_t CharacterBpe::start_as_hugging_face(std::string_view word, const Add& add_symbol) const {
  std::uint32_t place = 0;
  std::uint32_t unknown_bytes = 0;
  const auto add = [&](Symbol symbol, std::uint32_t size) {
    if (size > 0) add_symbol(symbol, std::exchange(place, place + size));
  };
  while (!word.empty()) {
    const auto [code_point, size] = unicode::decode(&word.front());
    if (const Symbol symbol = symbol_of(code_point); symbol != no_symbol) {
      add(symbol_for(unknown_.id), std::exchange(unknown_bytes, 0));
      add(symbol, size);
    } else if (unknown_.has_tokens_for(word.substr(0, size))) {
      for (const char byte : word.substr(0, size))
        add(symbol_for(unknown_.byte_ids[static_cast<std::uint8_t>(byte)]), 1);
    } else if (unknown_.id != no_token) {
      if (!fuses_unknown_) add(symbol_for(unknown_.id), std::exchange(unknown_bytes, 0));
      unknown_bytes += size;
    }
    word.remove_prefix(size);
  }
  add(symbol_for(unknown_.id), unknown_bytes);
  return place;
}

template <typename Add>
std::uint32_t CharacterBpe::start(std::string_view word, const Add& add_symbol) const {
  if (!user_defined_) return start_as_hugging_face(word, add_symbol);
  std::uint32_t place = 0;
  while (place < word.size()) {
    const auto [code_point, size] = unicode::decode(word.data() + place);
    const AddedToken* const whole = user_defined_->longest_at_front(word.substr(place));
    add_symbol(whole != nullptr ? symbol_for(whole->id) : symbol_of(code_point), place);
    place += whole != nullptr ? static_cast<std::uint32_t>(whole->content.size()) : size;
  }
  return place;
}

/// `each_symbol(add)` calls `add(symbol, begin, end)` for those that are left.
template <typename EachSymbol>
void CharacterBpe::add_tokens(std::string_view word, const EachSymbol& each_symbol,
                              const PieceSink& sink) const {
  ByteSpan unknown{0, 0};
  const auto end_unknown = [&] {
    if (unknown.begin != unknown.end) unknown_.add(word, unknown.begin, unknown.end, sink);
  };
  each_symbol([&](Symbol symbol, std::uint32_t begin, std::uint32_t end) {
    if (symbol <= token_count_) {
      end_unknown();
      sink.add(symbol - 1, begin, end);
      unknown.begin = end;
    }
    unknown.end = end;
  });
  end_unknown();
}

void CharacterBpe::cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const {
  HeapMerger merger(word.size(), scratch);
  const std::uint32_t end =
      start(word, [&](Symbol symbol, std::uint32_t begin) { merger.add(symbol, begin); });
  merger.merge(
      end, [this](Symbol left, Symbol right) { return merges_.outcome(merges_.pairs.find(left, right)); });
  add_tokens(word, [&](const auto& add) { merger.each_symbol(add); }, sink);
}

void CharacterBpe::encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  constexpr std::size_t too_long = ShortMerge::max_size + 1;
  std::array<ShortMerge, max_short_merges> parts;
  std::array<std::array<std::uint8_t, too_long + 1>, max_short_merges> begins;
  for (std::size_t count = 0; !words.empty(); words = words.subspan(count)) {
    count = std::min(words.size(), parts.size());
    for (std::size_t index = 0; index < count; ++index) {
      ShortMerge& part = parts[index];
      part.bytes = nullptr;
      part.alive = 0;
      part.size = too_long;
      if (words[index].text.size() > UINT8_MAX) continue;
      std::size_t size = 0;
      const std::uint32_t end = start(words[index].text, [&](Symbol symbol, std::uint32_t begin) {
        part.symbols[size] = symbol;
        begins[index][size] = static_cast<std::uint8_t>(begin);
        size = std::min(size + 1, too_long);
      });
      begins[index][size] = static_cast<std::uint8_t>(end);
      part.size = size;
    }
    merge_short(merges_, {parts.data(), count});
    for (std::size_t index = 0; index < count; ++index) {
      const ShortMerge& part = parts[index];
      const auto each_symbol = [&](const auto& add) {
        for (std::uint64_t left = part.alive; left != 0;) {
          const int place = std::countr_zero(left);
          left &= left - 1;
          add(part.symbols[place], begins[index][place],
              begins[index][std::countr_zero(left | 1ULL << part.size)]);
        }
      };
      part.size == too_long ? cut(words[index].text, scratch, {ids})
                            : add_tokens(words[index].text, each_symbol, {ids});
      words[index].ids_end = ids.size();
    }
  }
}

}  // namespace tokenloom
