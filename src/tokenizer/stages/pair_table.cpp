#include "tokenizer/stages/pair_table.hpp"

#include <bit>

namespace tokenloom {

PairTable::PairTable(std::size_t pair_count) {
  const std::size_t bucket_count = std::bit_ceil(pair_count / 2 + 2);
  buckets_.reserve(bucket_count + 16);  // The last ones may overflow.
  buckets_.assign(bucket_count, {});
  entry_counts_.reserve(buckets_.capacity());
  entry_counts_.assign(bucket_count, 0);
  shift_ = 64 - std::countr_zero(bucket_count);
}

/// The pair is there.
void PairTable::renumber(const Pair& pair) {
  const auto [key, first] = ask(pair.left, pair.right);
  for (auto index = static_cast<std::size_t>(first - buckets_.data());; ++index) {
    for (std::uint64_t& entry : buckets_[index]) {
      if (((entry & ~overflowed) ^ key) >= no_merge) continue;
      entry = (entry & overflowed) | key | pair.number;
      return;
    }
  }
}

void PairTable::insert(std::span<const Pair> pairs, bool may_repeat) {
  for (const Pair& pair : pairs) {
    if (may_repeat && find(pair.left, pair.right) != no_merge) [[unlikely]] {
      renumber(pair);
      continue;
    }
    const auto [key, first] = ask(pair.left, pair.right);
    auto index = static_cast<std::size_t>(first - buckets_.data());
    while (entry_counts_[index] == Bucket().size()) {
      buckets_[index].back() |= overflowed;
      if (++index < buckets_.size()) continue;
      buckets_.push_back({});
      entry_counts_.push_back(0);
    }
    buckets_[index][entry_counts_[index]++] = key | pair.number;
  }
}

}  // namespace tokenloom
