#include "dataset/pairs.hpp"

#include <algorithm>
#include <array>

namespace tokenloom {
namespace {

/// One past the last sentence needed, from `first` on, to reach `target` tokens; at least one, at most to the
/// end.
std::uint32_t gather_sentences(const Passage& passage, std::uint32_t first, std::uint32_t target) {
  std::uint32_t end = first + 1;
  while (end < passage.sequence_count && passage.starts[end] - passage.starts[first] < target) ++end;
  return end;
}

std::uint32_t draw_target(const PairRules& rules, Random& random) {
  return random.happens(rules.short_chance) ? random.between(std::min(2U, rules.capacity), rules.capacity)
                                            : rules.capacity;
}

/// Calls `plan_one(passage, pass, random)` for each pass over the window's own passages.
template <typename PlanOne>
void each_passage(const Window& window, const PairRules& rules, const PlanOne& plan_one) {
  for (std::uint32_t pass = 0; pass < rules.passes; ++pass) {
    for (const Passage& passage : window.passages()) {
      if (passage.borrowed) continue;
      Random random(rules.seed, Purpose::pair, {passage.first_sequence, pass});
      plan_one(passage, pass, random);
    }
  }
}

/// The passages of a window that belong to other documents than a given one.
class Partners {
 public:
  Partners(std::span<const Passage> passages, std::size_t own_first)
      : passages_(passages), own_first_(own_first) {
    while (own_end() < passages.size() && passages[own_end()].document == passages[own_first].document)
      ++own_count_;
  }

  std::size_t own_end() const { return own_first_ + own_count_; }

  TokenRange draw(std::uint32_t target, Random& random) const {
    std::size_t index = random.below(static_cast<std::uint32_t>(passages_.size() - own_count_));
    if (index >= own_first_) index += own_count_;
    const Passage& partner = passages_[index];
    const std::uint32_t first = random.below(partner.sequence_count);
    return partner.range(first, gather_sentences(partner, first, target));
  }

 private:
  std::span<const Passage> passages_;
  std::size_t own_first_;
  std::size_t own_count_ = 0;
};

void plan_passage(const Passage& passage, const Partners& partners, std::uint32_t pass,
                  const PairRules& rules, Plan& plan) {
  Random random(rules.seed, Purpose::pair, {passage.first_sequence, pass});
  const std::uint32_t target = draw_target(rules, random);
  for (std::uint32_t first = 0; first < passage.sequence_count;) {
    const std::uint32_t end = gather_sentences(passage, first, target);
    const bool lone = end - first == 1;
    const std::uint32_t middle = lone ? end : random.between(first + 1, end - 1);
    std::array<TokenRange, 2> pair = {passage.range(first, middle), passage.range(middle, end)};
    PlanRow row;
    first = end;
    if (lone || random.coin()) {
      row.label = 1;
      pair[1] = partners.draw(target - std::min(target, pair[0].length), random);
      first = middle;
    }
    row.truncated_tokens = truncate_pair(pair[0], pair[1], rules.capacity, random);
    row.key = random.next();
    plan.add(row, pair);
  }
}

std::uint32_t shorten(TokenRange& range, std::uint32_t length, Random& random) {
  const std::uint32_t dropped = range.length - length;
  range = {range.start + random.heads(dropped), length};
  return dropped;
}

}  // namespace

std::uint32_t truncate_pair(TokenRange& first, TokenRange& second, std::uint32_t capacity, Random& random) {
  const std::uint32_t left_by_first = capacity - std::min(first.length, capacity);
  const std::uint32_t second_length = std::min(second.length, std::max(capacity / 2, left_by_first));
  const std::uint32_t dropped = shorten(first, std::min(first.length, capacity - second_length), random);
  return dropped + shorten(second, second_length, random);
}

void plan_next_sentence_pairs(const Window& window, const PairRules& rules, Plan& plan) {
  const std::span<const Passage> passages = window.passages();
  for (std::uint32_t pass = 0; pass < rules.passes; ++pass) {
    for (std::size_t index = 0; index < passages.size();) {
      const Partners partners(passages, index);
      for (; index < partners.own_end(); ++index) {
        if (!passages[index].borrowed) plan_passage(passages[index], partners, pass, rules, plan);
      }
    }
  }
}

void plan_order_pairs(const Window& window, const PairRules& rules, Plan& plan) {
  each_passage(window, rules, [&](const Passage& passage, std::uint32_t pass, Random& random) {
    const std::uint32_t count = passage.sequence_count;
    if (count == 1 && pass == 0) ++plan.skipped[Counter::short_documents];
    for (std::uint32_t first = 0; first + 1 < count;) {
      const std::uint32_t target = draw_target(rules, random);
      std::uint32_t end = std::max(gather_sentences(passage, first, target), first + 2);
      if (count - end < 2) end = count;
      const std::uint32_t middle = random.between(first + 1, end - 1);
      std::array<TokenRange, 2> pair = {passage.range(first, middle), passage.range(middle, end)};
      PlanRow row;
      row.label = random.coin() ? 1 : 0;
      if (row.label == 1) std::swap(pair[0], pair[1]);
      row.truncated_tokens = truncate_pair(pair[0], pair[1], target, random);
      row.key = random.next();
      plan.add(row, pair);
      first = end;
    }
  });
}

void plan_single_segments(const Window& window, const PairRules& rules, Plan& plan) {
  each_passage(window, rules, [&](const Passage& passage, std::uint32_t /*pass*/, Random& random) {
    const std::uint32_t* next_end = passage.starts + 1;
    const std::uint32_t* const no_end = next_end + passage.sequence_count;
    for (std::uint32_t start = passage.starts[0]; next_end != no_end;) {
      const std::uint32_t target = draw_target(rules, random);
      std::uint32_t length = target;
      while (next_end != no_end && *next_end - start <= target) length = *next_end++ - start;
      const TokenRange range{passage.origin + start, length};
      plan.add({.key = random.next()}, {&range, 1});
      start += length;
    }
  });
}

}  // namespace tokenloom
