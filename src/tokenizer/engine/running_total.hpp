#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "tokenizer/stages/unigram.hpp"

namespace tokenloom {

/// Turns the codes of a single-precision Unigram into ids, by keeping the total that sentencepiece would
/// have.
template <typename Id>
class RunningTotal {
 public:
  explicit RunningTotal(const Unigram& model) : model_(model) {}

  void start_text() { total_ = 0; }

  /// Appends the ids for the codes of whole words. `word_at(index)` gives the word whose mark is
  /// `codes[index]`, and is called only for one that rounding might cut in another way.
  template <typename WordAt>
  void resolve(std::span<const Id> codes, const WordAt& word_at, Bytes& ids) {
    const Unigram::Step* const steps = model_.steps();
    const TokenId first_mark = model_.first_mark();
    const TokenId unknown = model_.unknown_id();
    Id* end = reinterpret_cast<Id*>(ids.room(codes.size_bytes()));
    float total = total_;
    TokenId previous = no_token;
    // The state at each code, so that finding the start of a word takes no branch here.
    states_.resize(codes.size());
    State* const states = states_.data();
    for (std::size_t index = 0; index < codes.size(); ++index) {
      const Id code = codes[index];
      states[index] = {total, end};
      total += steps[code].score;
      *end = code;
      end += (code < first_mark) & ((code != unknown) | (previous != unknown));
      previous = code;
      if (std::abs(total) < steps[code].limit) [[likely]]
        continue;
      std::size_t first = index;
      while (first > 0 && codes[first - 1] < first_mark) --first;
      ids.set_end(reinterpret_cast<char*>(states[first].end));
      total = cut_again(states[first].total, word_at(index), ids);
      end = reinterpret_cast<Id*>(ids.room((codes.size() - index) * sizeof(Id)));
    }
    ids.set_end(reinterpret_cast<char*>(end));
    total_ = total;
  }

 private:
  struct State {
    float total;
    Id* end;
  };

  [[gnu::noinline]] float cut_again(float total, std::string_view word, Bytes& ids) {
    word_ids_.clear();
    total = model_.cut_after(total, word, scratch_, {word_ids_});
    std::ranges::transform(word_ids_, reinterpret_cast<Id*>(ids.extend(word_ids_.size() * sizeof(Id))),
                           [](TokenId id) { return static_cast<Id>(id); });
    return total;
  }

  const Unigram& model_;
  float total_ = 0;
  Buffer<State> states_;
  Bytes scratch_;
  Buffer<TokenId> word_ids_;
};

}  // namespace tokenloom
