#include "tokenizer/stages/merge_table.hpp"

#include <algorithm>
#include <bit>
#include <string>

#include "tokenizer/stages/byte_alphabet.hpp"

namespace tokenloom {

static_assert(256 + max_vocabulary_size < MergeTable::no_merge);

MergeTable::MergeTable(const Vocabulary& vocabulary, std::span<const Merge> merges) {
  Buffer<Symbol> symbols;
  symbols.assign(vocabulary.size(), no_merge);
  ids_.reserve(256 + merges.size());
  const auto add_symbol = [&](TokenId id) {
    symbols[id] = std::min(symbols[id], static_cast<Symbol>(ids_.size()));
    ids_.push_back(id);
  };
  for (const char32_t spelling : byte_spellings) {
    std::string token;
    unicode::append(token, spelling);
    if (const auto id = vocabulary.find(token)) {
      add_symbol(*id);
    } else {
      ids_.push_back(0);
    }
  }
  bool repeats = false;
  for (const Merge& merge : merges) {
    repeats |= symbols[merge.result] != no_merge;
    add_symbol(merge.result);
  }
  if (repeats) {
    for (const TokenId id : ids_) first_makers_.push_back(symbols[id]);
  }

  const std::size_t bucket_count = std::bit_ceil(merges.size() / 2 + 2);
  buckets_.reserve(bucket_count + 16);  // The last ones may overflow.
  buckets_.assign(bucket_count, {});
  bucket_shift_ = 64 - std::countr_zero(bucket_count);
  byte_pairs_.assign(256 * 256, never_joined);
  Symbol merged = 255;
  for (const Merge& merge : merges) {
    ++merged;
    const Symbol left = symbols[merge.left];
    const Symbol right = symbols[merge.right];
    if (left == no_merge || right == no_merge) continue;
    if (left < 256 && right < 256) {
      byte_pairs_[byte_pair(left, right)] = merged;
      continue;
    }
    insert(left, right, merged);
    const int last =
        spelled_byte(unicode::decode_before(std::to_address(vocabulary[merge.left].end())).code_point);
    const int first = spelled_byte(unicode::decode(&vocabulary[merge.right].front()).code_point);
    if (last < 0 || first < 0) continue;
    Symbol& junction = byte_pairs_[byte_pair(last, first)];
    junction = std::min(junction, no_merge);
  }
}

void MergeTable::insert(Symbol left, Symbol right, Symbol merged) {
  const std::uint64_t key = key_of(left, right);
  for (std::size_t index = bucket_of(key);; ++index) {
    if (index == buckets_.size()) buckets_.push_back({});
    Bucket& bucket = buckets_[index];
    for (std::uint64_t& entry : bucket) {
      // A pair that is listed twice has its later rank, as in Hugging Face.
      if (entry != 0 && ((entry & ~overflowed) ^ key) >= no_merge) continue;
      entry = (entry & overflowed) | key | merged;
      return;
    }
    bucket.back() |= overflowed;
  }
}

}  // namespace tokenloom
