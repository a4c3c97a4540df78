// Viterbi's algorithm, in time proportional to the text's size times that of the longest piece. Short words
// lie end to end and share one pass, which has no branch on the data.

#include "tokenizer/stages/unigram.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "tokenizer/hash.hpp"
#include "tokenizer/stages/split_pattern.hpp"

namespace tokenloom {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();
/// Longer words seldom come twice, so they are cut alone, and in context if that could matter.
constexpr std::size_t max_batched_bytes = 72;
constexpr std::size_t batch_bytes = 1024;
/// Where its total passes this magnitude, sentencepiece counts from zero again.
constexpr float restart_magnitude = 100'000;

Buffer<PieceStep> steps_of(const Vocabulary& vocabulary, std::span<const ScoredPiece> pieces) {
  Buffer<PieceStep> steps;
  steps.reserve(pieces.size());
  for (const ScoredPiece& piece : pieces) steps.push_back({piece.id, vocabulary[piece.id].size()});
  return steps;
}

}  // namespace

/// Some words and the paths through them, in the caller's scratch space.
struct Unigram::Lattice {
  /// The two best totals of the paths to a place.
  struct Totals {
    double best;
    double second;
  };
  /// A batch fits whole. Of a longer text, only the places near the current block are kept.
  static constexpr std::size_t window = 4096;

  static Lattice& in(Bytes& scratch, std::size_t most_bytes) {
    scratch.clear();
    scratch.resize(static_cast<std::size_t>(
        std::min<std::uint64_t>(sizeof(Lattice) + (most_bytes + 1ULL) * (sizeof(PieceStep) + 1), SIZE_MAX)));
    Lattice& lattice = *new (scratch.data()) Lattice;
    lattice.last = reinterpret_cast<PieceStep*>(&lattice + 1);
    lattice.text = reinterpret_cast<char*>(lattice.last + most_bytes + 1);
    lattice.size = 0;
    return lattice;
  }
  void add(std::string_view word) {
    size += word.copy(text + size, word.size());
    text[size++] = word_separator;
  }
  /// Takes the total at `begin` off all those up to `end`.
  void restart(std::size_t begin, std::size_t end) {
    const double offset = totals[begin % window].best;
    for (std::size_t place = begin; place < end; ++place)
      totals[place % window].best = static_cast<float>(totals[place % window].best - offset);
  }

  char* text;
  std::size_t size;
  PieceStep* last;  ///< For each place, the last step of the best path to it.
  std::array<Totals, window> totals;
  PieceTrie::Matches matches;
};

Unigram::Unigram(const Vocabulary& vocabulary, std::span<const ScoredPiece> pieces, Rules rules)
    : rules_(std::move(rules)),
      unknown_character_(vocabulary.size()),
      trie_(vocabulary, steps_of(vocabulary, pieces), unknown_character_),
      largest_score_(std::abs(rules_.unknown_score)),
      inner_cuts_(find_inner_cuts(vocabulary)) {
  scores_.assign(unknown_character_ + 1, rules_.unknown_score);
  AsciiSet known;
  std::uint64_t hash = rules_.unknown.id * 2ULL + rules_.single_precision;
  for (const ScoredPiece& piece : pieces) {
    const std::string_view text = vocabulary[piece.id];
    scores_[piece.id] = piece.score;
    if (text.size() == 1 && piece.id != rules_.unknown.id) known.add(text[0] & 0x7F);
    largest_score_ = std::max(largest_score_, std::abs(piece.score));
    hash = (hash + piece.id) * golden_multiplier;
  }
  hash_ = hash_token_bytes(
      bytes_of(std::array{hash, hash_token_bytes(bytes_of(rules_.unknown.byte_ids)),
                          hash_token_bytes(vocabulary.text()), hash_token_bytes(bytes_of(scores_))}));
  // A run of unknown characters is one token, and a known letter ends it.
  inner_cuts_.restrict_to([&](char byte) { return !is_ascii_letter(byte) || known.has(byte); });
  if (rules_.single_precision) make_steps(pieces);
}

void Unigram::make_steps(std::span<const ScoredPiece> pieces) {
  constexpr float no_limit = std::numeric_limits<float>::infinity();
  const auto unknown_score = static_cast<float>(rules_.unknown_score);
  steps_.reserve(unknown_character_ + extra_codes);
  steps_.assign(unknown_character_, {0, no_limit});
  for (const ScoredPiece& piece : pieces) steps_[piece.id].score = static_cast<float>(piece.score);
  steps_[rules_.unknown.id].score = unknown_score;
  for (std::size_t byte = 0; byte < rules_.unknown.byte_ids.size(); ++byte) {
    if (!unicode::is_continuation(static_cast<char>(byte)))
      steps_[rules_.unknown.byte_ids[byte]].score = unknown_score;
  }
  steps_.push_back({unknown_score, no_limit});
  // The limits rise by powers of two, and then close in on the restart.
  steps_.push_back({0, 0});
  for (int bit = 1; bit <= 16; ++bit) steps_.push_back({0, static_cast<float>(1 << bit)});
  for (int bit = 14; bit >= 1; --bit) steps_.push_back({0, restart_magnitude - static_cast<float>(1 << bit)});
}

template <typename Total>
void Unigram::find_paths(Lattice& lattice, double total) const {
  constexpr std::size_t mask = Lattice::window - 1;
  const char* const text = lattice.text;
  const double* const scores = scores_.data();
  PieceStep* const last = lattice.last;
  const PieceTrie::Matches& matches = lattice.matches;
  const std::array<double, 2> first_totals = {impossible, total};
  lattice.totals[0].best = total;
  for (std::size_t begin = 0, end = 0, cleared = 1; begin < lattice.size; begin = end) {
    end = std::min(begin + trie_.block_bytes(), lattice.size);
    for (const std::size_t reach = std::min(end + trie_.longest_bytes(), lattice.size); cleared < reach;
         ++cleared)
      lattice.totals[cleared & mask] = {first_totals[text[cleared - 1] == word_separator], impossible};
    trie_.find({text, lattice.size}, begin, end, lattice.matches);
    for (std::size_t index = 0, count = matches.count; index < count; ++index) {
      const PieceStep step = matches.steps[index];
      __builtin_prefetch(scores + matches.steps[std::min(index + 48, count - 1)].id());
      const std::size_t place = matches.starts[index] + step.size();
      const double& before = lattice.totals[matches.starts[index] & mask].best;
      if (std::is_same_v<Total, float> && std::abs(before) > restart_magnitude) [[unlikely]]
        lattice.restart(matches.starts[index], cleared);
      const double sum = static_cast<Total>(before + scores[step.id()]);
      Lattice::Totals& there = lattice.totals[place & mask];
      // By the sign of the difference, since a comparison would be compiled to a branch.
      const auto better = static_cast<std::uint32_t>(std::bit_cast<std::int64_t>(there.best - sum) >> 63);
      last[place].bits ^= (last[place].bits ^ step.bits) & better;
      there = {std::max(there.best, sum), std::max(there.second, std::min(there.best, sum))};
    }
  }
}

void Unigram::reverse_path(std::size_t size, PieceStep* last) const {
  PieceStep step = last[size];
  for (std::size_t end = size; end > 0;) {
    end -= step.size();
    step = std::exchange(last[end],
                         step.id() == unknown_character_ ? PieceStep(rules_.unknown.id, step.size()) : step);
  }
}

void Unigram::add_path(std::string_view word, const PieceStep* path, const PieceSink& sink) const {
  for (std::size_t begin = 0, end = 0; begin < word.size(); begin = end) {
    end = begin + path[begin].size();
    if (path[begin].id() != rules_.unknown.id) {
      sink.add(path[begin].id(), begin, end);
      continue;
    }
    while (end < word.size() && path[end].id() == rules_.unknown.id) end += path[end].size();
    rules_.unknown.add(word, begin, end, sink);
  }
}

double Unigram::cut_after(double total, std::string_view word, Bytes& scratch, const PieceSink& sink) const {
  Lattice& lattice = Lattice::in(scratch, word.size());
  lattice.add(word);
  rules_.single_precision ? find_paths<float>(lattice, total) : find_paths<double>(lattice, total);
  reverse_path(word.size(), lattice.last);
  add_path(word, lattice.last, sink);
  return lattice.totals[word.size() % Lattice::window].best;
}

/// A path to the place `end` has at most `end` steps. Each rounds by at most half an epsilon of the total's
/// magnitude, which within the word stays within `reach` of its final value. So a choice by a margin above
/// twice that error stands, unless the total restarts.
double Unigram::safe_magnitude(const Lattice& lattice, std::size_t start, std::size_t size,
                               double epsilon) const {
  double least = -impossible;
  for (std::size_t end = 0; end < size;) {
    const PieceStep step = lattice.last[start + end];
    end += step.size();
    const Lattice::Totals& totals = lattice.totals[start + end];
    least = std::min(least, (totals.best - totals.second) / static_cast<double>(end));
    if (step.id() == rules_.unknown.id && rules_.unknown.spellings != nullptr) return 0;
  }
  const double reach = 2 * largest_score_ * static_cast<double>(size);
  return std::min(least * (0.99 / epsilon), rules_.single_precision ? restart_magnitude - 1 : -impossible) -
         reach;
}

void Unigram::finish_word(Lattice& lattice, std::size_t start, Word& word, Buffer<TokenId>& ids) const {
  const std::size_t size = word.text.size();
  const PieceStep* const path = lattice.last + start;
  reverse_path(size, lattice.last + start);
  if (!rules_.single_precision) {
    // No text has 2^32 bytes.
    word.needs_context =
        word.continues && safe_magnitude(lattice, start, size, std::numeric_limits<double>::epsilon()) <
                              0x1p32 * largest_score_;
    return add_path(word.text, path, {ids});
  }
  TokenId previous = no_token;
  for (std::size_t begin = 0, end = 0; begin < size; begin = end) {
    end = begin + path[begin].size();
    const TokenId id = path[begin].id();
    if (id != rules_.unknown.id) {
      ids.push_back(id);
    } else if (previous == id && rules_.unknown.byte_ids.empty()) {
      ids.push_back(more_unknown());
    } else {
      rules_.unknown.add(word.text, begin, end, {ids});
    }
    previous = id;
  }
  const double limit = safe_magnitude(lattice, start, size, std::numeric_limits<float>::epsilon());
  const auto marks = std::span(steps_).subspan(first_mark() + 1);
  const auto above = std::ranges::upper_bound(marks, limit, {}, &Step::limit);
  ids.push_back(first_mark() + static_cast<TokenId>(above - marks.begin()));
}

void Unigram::encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  const auto is_long = [](const Word& word) { return word.text.size() > max_batched_bytes; };
  for (auto word = words.begin(); word != words.end();) {
    if (is_long(*word)) {
      word->needs_context = word->continues && !rules_.single_precision;
      if (rules_.single_precision) {
        ids.push_back(first_mark());
      } else if (!word->needs_context) {
        cut(word->text, scratch, {ids});
      }
      word++->ids_end = ids.size();
      continue;
    }
    Lattice& lattice = Lattice::in(scratch, batch_bytes + max_batched_bytes);
    auto end = word;
    for (; end != words.end() && lattice.size < batch_bytes && !is_long(*end); ++end) lattice.add(end->text);
    find_paths<double>(lattice, 0);
    for (std::size_t start = 0; word != end; start += word++->text.size() + 1) {
      finish_word(lattice, start, *word, ids);
      word->ids_end = ids.size();
    }
  }
}

}  // namespace tokenloom
