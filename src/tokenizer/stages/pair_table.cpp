#include "tokenizer/stages/pair_table.hpp"

#include <bit>

namespace tokenloom {

PairTable::PairTable(std::size_t pair_count) {
  const std::size_t bucket_count = std::bit_ceil(pair_count / 2 + 2);
  buckets_.reserve(bucket_count + 16);  // The last ones may overflow.
  buckets_.assign(bucket_count, {});
  shift_ = 64 - std::countr_zero(bucket_count);
}

inline void PairTable::insert(const Pair& pair) {
  const auto [key, first] = ask(pair.left, pair.right);
  for (auto index = static_cast<std::size_t>(first - buckets_.data());; ++index) {
    if (index == buckets_.size()) buckets_.push_back({});
    Bucket& bucket = buckets_[index];
    // The first entry that is vacant or has the pair, found without a branch.
    unsigned usable = 0;
    for (std::size_t place = 0; place < bucket.size(); ++place) {
      const std::uint64_t entry = bucket[place];
      usable |= unsigned{std::min((entry & ~overflowed) ^ key, entry) < no_merge} << place;
    }
    if (usable != 0) [[likely]] {
      std::uint64_t& entry = bucket[std::countr_zero(usable)];
      entry = (entry & overflowed) | key | pair.number;
      return;
    }
    bucket.back() |= overflowed;
  }
}

void PairTable::insert(std::span<const Pair> pairs) {
  constexpr std::size_t lookahead = 32;
  for (std::size_t index = 0; index < pairs.size() + lookahead; ++index) {
    if (index < pairs.size()) __builtin_prefetch(ask(pairs[index].left, pairs[index].right).bucket);
    if (index >= lookahead) insert(pairs[index - lookahead]);
  }
}

}  // namespace tokenloom
