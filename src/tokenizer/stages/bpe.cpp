// A word falls apart wherever two bytes meet that no merge joins, which happens after nearly every character
// of a script that the vocabulary hardly knows. Long words are cut at such places, so that most parts suit
// the short merger.

#include "tokenizer/stages/bpe.hpp"

#include <array>

#include "tokenizer/stages/long_merger.hpp"
#include "tokenizer/stages/short_merger.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {
namespace {

MergeTable::Builder build_table(const Vocabulary& vocabulary, std::span<const Merge> merges) {
  MergeTable::Builder builder(vocabulary, merges);
  std::array<RankedMerge, 1024> batch;
  for (std::uint32_t rank = 0; rank < merges.size();) {
    std::size_t count = 0;
    for (; count < batch.size() && rank < merges.size(); ++rank)
      batch[count++] = {merges[rank].left, merges[rank].right, rank};
    builder.add({batch.data(), count});
  }
  return builder;
}

}  // namespace

BytePairModel::BytePairModel(const Vocabulary& vocabulary, std::span<const Merge> merges)
    : BytePairModel(build_table(vocabulary, merges), merges) {}

BytePairModel::BytePairModel(MergeTable::Builder&& builder, std::span<const Merge> merges)
    : table_(std::move(builder.table())),
      listed_(std::move(builder.listed())),
      hash_(hash_token_bytes(bytes_of(merges)) ^ hash_token_bytes(bytes_of(table_.byte_ids()))) {}

/// Null until the words that lacked them have lost about as much time as making them takes.
inline const WholeCharacters* BytePairModel::characters() const {
  if (const WholeCharacters* const made = characters_.find()) return made;
  if (wide_word_count_.fetch_add(1, std::memory_order_relaxed) < listed_.size() / 16) return nullptr;
  return &characters_.get([this] { return WholeCharacters(table_, listed_); });
}

/// Whether `at`, which is in a word or at its `end`, is a place to cut it. There is no branch.
inline bool BytePairModel::falls_apart(const char* at, const char* end) const {
  const bool never_joined = table_.find_bytes(at[-1], *at) == MergeTable::never_joined;
  const bool between_characters = !unicode::is_continuation(*at);
  return (at == end) | (never_joined & between_characters);
}

std::size_t BytePairModel::take_bytes(std::string_view word, std::size_t least_size, ShortMerge& part) const {
  const char* const end = word.data() + word.size();
  part.bytes = word.data();
  part.size = word.size();
  if (word.size() <= ShortMerge::narrow_size) return part.size;
  for (part.size = ShortMerge::narrow_size; part.size >= least_size; --part.size) {
    if (falls_apart(part.bytes + part.size, end)) return part.size;
  }
  part.size = std::max(least_size, ShortMerge::narrow_size + 1);
  while (!falls_apart(part.bytes + part.size, end)) ++part.size;
  return part.size;
}

std::size_t BytePairModel::take_characters(const WholeCharacters& whole, std::string_view word,
                                           ShortMerge& part) const {
  const char* const end = word.data() + word.size();
  const char* at = word.data();
  std::size_t size = 0;
  std::size_t taken_bytes = 0;
  std::size_t taken_size = 0;
  for (char previous = 1; at != end; previous = at[-1]) {
    size = static_cast<std::size_t>(whole.take(at, previous, &part.symbols[size]) - part.symbols.data());
    if (size > ShortMerge::narrow_size && taken_size > 0) break;
    if (size > ShortMerge::max_size)
      return take_bytes(word, static_cast<std::size_t>(at - word.data()), part);
    const std::size_t apart = -std::size_t{falls_apart(at, end)};
    taken_bytes ^= (taken_bytes ^ static_cast<std::size_t>(at - word.data())) & apart;
    taken_size ^= (taken_size ^ size) & apart;
  }
  part.bytes = nullptr;
  part.size = taken_size;
  return taken_bytes;
}

void BytePairModel::encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  std::array<ShortMerge, max_short_merges> parts;
  std::array<Word*, max_short_merges> owners;
  std::size_t count = 0;
  const auto finish_parts = [&] {
    merge_short(table_, {parts.data(), count});
    for (std::size_t index = 0; index < count; ++index) {
      finish_merge(table_, parts[index], scratch, ids);
      owners[index]->ids_end = ids.size();
    }
    count = 0;
  };
  for (Word& word : words) {
    // Starting from bytes is quicker unless many of the characters are whole. One stands for all.
    const char* const middle = &word.text[word.text.size() / 2];
    const WholeCharacters* const whole =
        (word.text.back() & *middle & 0x80) != 0 && !word.is_broken ? characters() : nullptr;
    const bool looks_wide =
        whole != nullptr && whole->has(unicode::decode_before(std::to_address(word.text.end())).code_point);
    for (std::string_view rest = word.text; !rest.empty();) {
      rest.remove_prefix(looks_wide ? take_characters(*whole, rest, parts[count])
                                    : take_bytes(rest, 1, parts[count]));
      owners[count] = &word;
      if (++count == parts.size()) finish_parts();
    }
  }
  finish_parts();
}

}  // namespace tokenloom
