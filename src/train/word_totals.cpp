#include "train/word_totals.hpp"

#include <array>
#include <bit>

#include "tokenizer/hash.hpp"

namespace tokenloom {

template <typename Matches>
WordTotals::Slot& WordTotals::probe(std::uint32_t hash, const Matches& matches) {
  for (std::size_t index = hash;; ++index) {
    Slot& slot = slots_[index & (slots_.size() - 1)];
    if (slot.number == 0 || (slot.hash == hash && matches(slot))) return slot;
  }
}

void WordTotals::make_room(std::size_t word_count) {
  const std::size_t needed = word_count + word_count / 2;
  if (needed < slots_.size()) return;
  Buffer<Slot> old;
  old.swap(slots_);
  slots_.assign(std::bit_ceil(needed + 1), {});
  for (const Slot& slot : old) {
    if (slot.number != 0) probe(slot.hash, [](const Slot&) { return false; }) = slot;
  }
}

void WordTotals::add(const WordCounts& more) {
  make_room(words_.size() + more.size());
  // Spare room costs nothing until it is written, and saves a copy when the next worker's words come.
  if (words_.size() == 0) {
    words_.words.bytes.reserve(more.words.bytes.size() * 2);
    words_.words.ends.reserve(more.size() * 2);
    words_.counts.reserve(more.size() * 2);
  }
  std::array<std::uint32_t, 64> hashes;
  for (std::size_t first = 0; first < more.size(); first += hashes.size()) {
    const std::size_t count = std::min(hashes.size(), more.size() - first);
    for (std::size_t index = 0; index < count; ++index) {
      hashes[index] = static_cast<std::uint32_t>(hash_token_bytes(more.words[first + index]));
      __builtin_prefetch(&slots_[hashes[index] & (slots_.size() - 1)]);
    }
    for (std::size_t index = 0; index < count; ++index) {
      const std::string_view word = more.words[first + index];
      Slot& slot =
          probe(hashes[index], [&](const Slot& other) { return words_.words[other.number - 1] == word; });
      if (slot.number == 0) {
        words_.words.add(word);
        words_.counts.push_back(0);
        slot = {hashes[index], static_cast<std::uint32_t>(words_.size())};
      }
      words_.counts[slot.number - 1] += more.counts[first + index];
    }
  }
}

WordCounts WordTotals::take() {
  slots_ = {};
  return std::move(words_);
}

}  // namespace tokenloom
