#include "tokenizer/stages/merge_table.hpp"

#include <algorithm>
#include <string>

#include "tokenizer/stages/byte_alphabet.hpp"

namespace tokenloom {

static_assert(256 + max_vocabulary_size < MergeTable::no_merge);

MergeTable::Builder::Builder(const Vocabulary& vocabulary, std::span<const Merge> merges) {
  table_.pairs_ = PairTable(merges.size());
  table_.byte_pairs_.assign(256 * 256, never_joined);
  listed_.assign(merges.size(), {no_merge, no_merge});
  tokens_.assign(vocabulary.size(), {no_merge, -1, -1});
  for (TokenId id = 0; id < vocabulary.size(); ++id) {
    if (!vocabulary.has(id) || vocabulary[id].empty()) continue;
    tokens_[id].first_byte = static_cast<std::int16_t>(first_spelled_byte(vocabulary[id]));
    tokens_[id].last_byte = static_cast<std::int16_t>(last_spelled_byte(vocabulary[id]));
  }

  Buffer<TokenId>& ids = table_.ids_;
  ids.reserve(256 + merges.size());
  const auto add_symbol = [&](TokenId id) {
    tokens_[id].symbol = std::min(tokens_[id].symbol, static_cast<Symbol>(ids.size()));
    ids.push_back(id);
  };
  for (const char32_t spelling : byte_spellings) {
    std::string token;
    unicode::append(token, spelling);
    if (const auto id = vocabulary.find(token)) {
      add_symbol(*id);
    } else {
      ids.push_back(0);
    }
  }
  bool repeats = false;
  for (const Merge& merge : merges) {
    repeats |= tokens_[merge.result].symbol != no_merge;
    add_symbol(merge.result);
  }
  if (!repeats) return;
  for (const TokenId id : ids) table_.first_makers_.push_back(tokens_[id].symbol);
}

void MergeTable::Builder::add(std::span<const RankedMerge> merges) {
  std::array<PairTable::Pair, 256> pairs;
  while (!merges.empty()) {
    const std::span batch = merges.first(std::min(pairs.size(), merges.size()));
    merges = merges.subspan(batch.size());
    for (const RankedMerge& merge : batch) {
      __builtin_prefetch(&tokens_[merge.left]);
      __builtin_prefetch(&tokens_[merge.right]);
    }
    std::size_t count = 0;
    for (const RankedMerge& merge : batch) {
      const Token left = tokens_[merge.left];
      const Token right = tokens_[merge.right];
      listed_[merge.rank] = {left.symbol, right.symbol};
      if (left.symbol == no_merge || right.symbol == no_merge) continue;
      if ((left.symbol | right.symbol) < 256) {
        table_.byte_pairs_[byte_pair(left.symbol, right.symbol)] = 256 + merge.rank;
        continue;
      }
      pairs[count++] = {left.symbol, right.symbol, 256 + merge.rank};
      if ((left.last_byte | right.first_byte) < 0) continue;
      Symbol& junction = table_.byte_pairs_[byte_pair(left.last_byte, right.first_byte)];
      junction = std::min(junction, no_merge);
    }
    // The same pair would make the same token.
    table_.pairs_.insert({pairs.data(), count}, !table_.first_makers_.empty());
  }
}

}  // namespace tokenloom
