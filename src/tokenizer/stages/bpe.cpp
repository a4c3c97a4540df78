// A word falls apart wherever two bytes meet that no merge joins, which happens after nearly every character
// of a script that the vocabulary hardly knows. Long words are cut at such places, so that most parts suit
// the short merger.

#include "tokenizer/stages/bpe.hpp"

#include <array>
#include <bit>

#include "tokenizer/stages/long_merger.hpp"
#include "tokenizer/stages/short_merger.hpp"

namespace tokenloom {
namespace {

/// The longest narrow part that can be cut off the front of `word`, or else the shortest of any size.
std::size_t first_part_size(const MergeTable& table, std::string_view word) {
  if (word.size() <= ShortMerge::narrow_bytes) return word.size();
  const auto falls_apart = [&](std::size_t size) {
    return table.find_bytes(word[size - 1], word[size]) == MergeTable::never_joined;
  };
  for (std::size_t size = ShortMerge::narrow_bytes; size > 0; --size) {
    if (falls_apart(size)) return size;
  }
  std::size_t size = ShortMerge::narrow_bytes + 1;
  while (size < word.size() && !falls_apart(size)) ++size;
  return size;
}

}  // namespace

BytePairModel::BytePairModel(const Vocabulary& vocabulary, std::span<const Merge> merges)
    : table_(vocabulary, merges),
      hash_(hash_token_bytes(bytes_of(merges)) ^ hash_token_bytes(bytes_of(table_.byte_ids()))) {}

void BytePairModel::encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  std::array<ShortMerge, max_short_merges> parts;
  std::array<Word*, max_short_merges> owners;
  std::size_t count = 0;
  const auto finish_parts = [&] {
    merge_short(table_, {parts.data(), count});
    for (std::size_t index = 0; index < count; ++index) {
      const ShortMerge& part = parts[index];
      if (part.size > ShortMerge::max_bytes) {
        merge_long(table_, {part.bytes, part.size}, scratch, ids);
      } else {
        TokenId* end = ids.room(part.size);
        for (std::uint64_t left = part.alive; left != 0; left &= left - 1) {
          *end++ = table_.id_of(part.symbols[std::countr_zero(left)]);
        }
        ids.set_end(end);
      }
      owners[index]->ids_end = ids.size();
    }
    count = 0;
  };
  for (Word& word : words) {
    for (std::string_view rest = word.text; !rest.empty();) {
      parts[count].bytes = rest.data();
      parts[count].size = first_part_size(table_, rest);
      rest.remove_prefix(parts[count].size);
      owners[count] = &word;
      if (++count == parts.size()) finish_parts();
    }
  }
  finish_parts();
}

}  // namespace tokenloom
