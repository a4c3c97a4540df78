// Viterbi's algorithm over a trie, in time proportional to the word's size times that of the longest piece.

#include "tokenizer/stages/unigram.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "tokenizer/hash.hpp"

namespace tokenloom {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();
constexpr std::uint32_t has_children = 1U << 31;
constexpr std::uint32_t root = 1;

// A step of a path: an id, a size in bytes, and whether its score is no float.
constexpr int size_shift = 21;
constexpr std::uint32_t user_defined_bit = 1U << 31;
constexpr std::uint32_t step_of(TokenId id, std::size_t size) {
  return id | static_cast<std::uint32_t>(size) << size_shift;
}
constexpr TokenId id_of(std::uint32_t step) { return step & ((1U << size_shift) - 1); }
constexpr std::size_t size_of(std::uint32_t step) { return (step & ~user_defined_bit) >> size_shift; }

/// Longer words seldom come twice, so they are only ever cut in context.
constexpr std::size_t max_coded_bytes = 72;

struct Character {
  std::uint32_t bytes;
  unsigned size;
};

/// Reads four bytes.
Character character_at(const char* text) {
  const auto bytes = load_unaligned<std::uint32_t>(text);
  const unsigned size = (0xE5000000U >> (bytes >> 3 & 0x1E) & 3) + 1;  // Two bits for each high nibble.
  return {bytes & (0xFFFFFFFFU >> (32 - (size * 8))), size};
}

std::uint64_t extend(std::uint64_t path, std::uint32_t character) {
  return ((path ^ path >> 32) + character + 1) * golden_multiplier;
}

std::uint32_t* steps_in(Bytes& scratch, std::string_view word) {
  scratch.resize(static_cast<std::size_t>(std::min<std::uint64_t>((word.size() + 1ULL) * 4, SIZE_MAX)));
  return reinterpret_cast<std::uint32_t*>(scratch.data());
}

}  // namespace

Unigram::Unigram(const Vocabulary& vocabulary, std::span<const Piece> pieces, Rules rules)
    : rules_(std::move(rules)),
      largest_score_(std::abs(rules_.unknown_score)),
      first_mark_(vocabulary.size()) {
  hash_ = hash_token_bytes(bytes_of(rules_.unknown.byte_ids)) + rules_.unknown.id * 2ULL +
          rules_.single_precision;
  std::size_t longest = unicode::max_utf8_size;
  for (const Piece& piece : pieces) {
    longest = std::max(longest, vocabulary[piece.id].size());
    largest_score_ = std::max(largest_score_, std::abs(piece.score));
    hash_ = hash_token_bytes(
        bytes_of(std::array{hash_, hash_token_bytes(vocabulary[piece.id]), std::uint64_t{piece.id},
                            std::bit_cast<std::uint64_t>(piece.score)}));
  }
  window_mask_ = std::bit_ceil(longest + 1) - 1;
  // Real vocabularies have about two nodes to a piece.
  for (std::size_t count = std::bit_ceil((pieces.size() * 4) + 16); !build_trie(vocabulary, pieces, count);)
    count *= 4;
  if (rules_.single_precision) make_steps(pieces);
}

bool Unigram::build_trie(const Vocabulary& vocabulary, std::span<const Piece> pieces,
                         std::size_t node_count) {
  nodes_.assign(node_count, {});
  paths_.resize(node_count);
  shift_ = 64 - std::countr_zero(node_count);
  std::size_t room = node_count / 5 * 3;
  for (const Piece& piece : pieces) {
    const std::string_view text = vocabulary[piece.id];
    std::uint32_t parent = root;
    std::uint64_t path = 0;
    std::size_t place = 0;
    for (std::size_t offset = 0; offset < text.size();) {
      if (offset > 0) nodes_[place].parent |= has_children;
      const Character next = character_at(text.data() + offset);
      offset += next.size;
      path = extend(path, next.bytes);
      for (place = static_cast<std::size_t>(path >> shift_);; place = (place + 1) & (node_count - 1)) {
        Node& node = nodes_[place];
        if (node.parent == 0 && room-- == 0) return false;
        if (node.parent == 0) node = {parent, next.bytes, impossible};
        if ((node.parent & ~has_children) == parent && node.character == next.bytes) break;
      }
      parent = static_cast<std::uint32_t>(place + 2);
    }
    nodes_[place].score = piece.score;
    paths_[place] = step_of(piece.id, text.size()) | (piece.user_defined ? user_defined_bit : 0);
  }
  return true;
}

void Unigram::make_steps(std::span<const Piece> pieces) {
  constexpr float no_limit = std::numeric_limits<float>::infinity();
  const auto unknown_score = static_cast<float>(rules_.unknown_score);
  steps_.assign(first_mark_, {0, no_limit});
  for (const Piece& piece : pieces) steps_[piece.id].score = static_cast<float>(piece.score);
  steps_[rules_.unknown.id].score = unknown_score;
  for (std::size_t byte = 0; byte < rules_.unknown.byte_ids.size(); ++byte) {
    if (!unicode::is_continuation(static_cast<char>(byte)))
      steps_[rules_.unknown.byte_ids[byte]].score = unknown_score;
  }
  for (std::uint32_t mark = 0; mark < mark_count; ++mark)
    steps_.push_back({0, mark == 0 ? 0 : static_cast<float>(1U << mark)});
}

template <Unigram::Sums Kind>
double Unigram::find_paths(std::string_view word, double total, std::uint32_t* last, double* margins) const {
  // The best totals of the places just ahead.
  std::array<double, max_piece_bytes + 1> window;
  const std::size_t mask = window_mask_;
  std::fill_n(window.data(), std::min(mask, word.size()) + 1, impossible);
  window[0] = total;
  const auto offer = [&](std::size_t end, double sum, std::uint32_t step) {
    double& best = window[end & mask];
    if constexpr (Kind == Sums::exact_with_margins) {
      // Two impossible totals give NaN, which the first real one replaces.
      const double choices[] = {std::min(margins[end], best - sum), sum - best};
      margins[end] = choices[sum > best];
    }
    const std::uint32_t choices[] = {last[end], step};
    last[end] = choices[sum > best];
    // sentencepiece compares a sum before it rounds it.
    best = std::max(best, Kind == Sums::single ? static_cast<float>(sum) : sum);
  };

  const Node* const nodes = nodes_.data();
  const std::size_t place_mask = nodes_.size() - 1;
  // Nearly half the time would go in waiting for nodes, so the first few of each walk are fetched early.
  std::array<std::uint64_t, 6> recent_paths{};
  std::size_t fetched = 0;
  const auto fetch_until = [&](std::size_t end) {
    while (fetched < std::min(end, word.size())) {
      const Character next = character_at(word.data() + fetched);
      fetched += next.size;
      for (std::size_t length = recent_paths.size(); length-- > 0;) {
        if (next.size > 2 && length > 2) continue;
        recent_paths[length] = extend(length == 0 ? 0 : recent_paths[length - 1], next.bytes);
        __builtin_prefetch(nodes + (recent_paths[length] >> shift_));
      }
    }
  };
  for (std::size_t start = 0; start < word.size();) {
    fetch_until(start + 24);
    const double before = std::exchange(window[start & mask], impossible);
    const std::size_t first_end = start + character_at(word.data() + start).size;
    bool first_is_known = false;
    std::uint32_t parent = root;
    std::uint64_t path = 0;
    for (std::size_t end = start; end < word.size();) {
      const Character next = character_at(word.data() + end);
      end += next.size;
      path = extend(path, next.bytes);
      auto place = static_cast<std::size_t>(path >> shift_);
      while ((((nodes[place].parent & ~has_children) ^ parent) | (nodes[place].character ^ next.bytes)) !=
                 0 &&
             nodes[place].parent != 0)
        place = (place + 1) & place_mask;
      const Node& node = nodes[place];
      if (node.parent == 0) break;
      __builtin_prefetch(&paths_[place]);
      offer(end, before + node.score, static_cast<std::uint32_t>(place));
      first_is_known |= end == first_end && node.score != impossible;
      if ((node.parent & has_children) == 0) break;
      parent = static_cast<std::uint32_t>(place + 2);
    }
    if (!first_is_known) {
      const double sum = before + rules_.unknown_score;
      offer(first_end, Kind == Sums::single ? static_cast<float>(sum) : sum, no_token);
    }
    start = first_end;
  }
  return window[word.size() & mask];
}

void Unigram::reverse_path(std::string_view word, std::uint32_t* last) const {
  std::uint32_t place = last[word.size()];
  for (std::size_t end = word.size(); end > 0;) {
    const std::uint32_t step =
        place == no_token ? step_of(rules_.unknown.id, unicode::decode_before(word.data() + end).size)
                          : paths_[place];
    end -= size_of(step);
    place = std::exchange(last[end], step);
  }
}

void Unigram::add_path(std::string_view word, std::uint32_t* last, const PieceSink& sink) const {
  reverse_path(word, last);
  for (std::size_t begin = 0, end = 0; begin < word.size(); begin = end) {
    end = begin + size_of(last[begin]);
    if (id_of(last[begin]) != rules_.unknown.id) {
      sink.add(id_of(last[begin]), begin, end);
      continue;
    }
    while (end < word.size() && id_of(last[end]) == rules_.unknown.id) end += size_of(last[end]);
    rules_.unknown.add(word, begin, end, sink);
  }
}

void Unigram::cut(std::string_view word, Bytes& scratch, const PieceSink& sink) const {
  if (rules_.single_precision) {
    cut_after(0, word, scratch, sink);
    return;
  }
  std::uint32_t* const last = steps_in(scratch, word);
  find_paths<Sums::exact>(word, 0, last, nullptr);
  add_path(word, last, sink);
}

float Unigram::cut_after(float total, std::string_view word, Bytes& scratch, const PieceSink& sink) const {
  std::uint32_t* const last = steps_in(scratch, word);
  const double new_total = find_paths<Sums::single>(word, total, last, nullptr);
  add_path(word, last, sink);
  return static_cast<float>(new_total);
}

/// A path to the place `end` has at most `end` steps. Each rounds by at most 2^-24 of the total's magnitude,
/// which within the word stays within `reach` of its final value. So a choice by a margin above twice that
/// error stands.
void Unigram::add_codes(std::string_view word, Buffer<TokenId>& codes) const {
  if (word.size() > max_coded_bytes) return codes.push_back(first_mark_);
  std::array<std::uint32_t, max_coded_bytes + 1> last{};
  std::array<double, max_coded_bytes + 1> margins{};
  find_paths<Sums::exact_with_margins>(word, 0, last.data(), margins.data());
  reverse_path(word, last.data());
  double least = -impossible;
  for (std::size_t begin = 0, end = 0; begin < word.size(); begin = end) {
    const std::uint32_t step = last[begin];
    end = begin + size_of(step);
    least = std::min(least, margins[end] / static_cast<double>(end));
    const bool unknown = id_of(step) == rules_.unknown.id;
    if ((step & user_defined_bit) != 0 || (unknown && rules_.unknown.spellings != nullptr)) least = 0;
    unknown ? rules_.unknown.add(word, begin, end, {codes}) : codes.push_back(id_of(step));
  }
  const double reach = 2 * largest_score_ * static_cast<double>(word.size());
  const double limit = std::clamp((least * 0.99 * (1 << 23)) - reach, 1.0, 0x1p31);
  codes.push_back(first_mark_ + static_cast<TokenId>(std::bit_width(static_cast<std::uint32_t>(limit))) - 1);
}

void Unigram::encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  if (!rules_.single_precision) return CharacterModel::encode(words, scratch, ids);
  for (Word& word : words) {
    add_codes(word.text, ids);
    word.ids_end = ids.size();
  }
}

}  // namespace tokenloom
