// The scanner's chunks are counted as they are, in the encoder's way: short loops without branches, with the
// lines fetched ahead. Only when the counts are handed on is each distinct chunk split into words.

#include "train/word_counter.hpp"

#include "tokenizer/stages/split_pattern.hpp"

namespace tokenloom {

void WordCounter::count(const TextBatch& texts) {
  if (texts.bytes.empty()) return;
  chunks_until_.resize(texts.size());
  for (scan_.start(texts); !scan_.finished();) {
    scan_.advance(CutRule::gpt2, chunks_until_.data());
    count_slab();
  }
}

void WordCounter::count_slab() {
  const std::size_t count = scan_.chunk_count;
  const char* const bytes = scan_.texts->bytes.data();
  const std::uint32_t* const ends = scan_.ends;
  const auto chunk_at = [&](std::size_t index) {
    return std::string_view(bytes + scan_.begins[index], ends[index] - scan_.begins[index]);
  };
  chunks_.make_room(count);
  const WordTable::Index line_of = chunks_.index();
  locate_chunks(scan_, line_of.shift, keys_.data(), line_offsets_.data());
  std::fill_n(&line_offsets_[count], prefetch_distance, 0);
  const auto line_at = [&](std::size_t index) {
    return reinterpret_cast<WordTable::Line*>(reinterpret_cast<char*>(line_of.lines) + line_offsets_[index]);
  };
  for (std::size_t index = 0; index < prefetch_distance; ++index) __builtin_prefetch(line_at(index));

  // A long chunk has no key yet, so it takes the slow way, with the new and the displaced.
  std::size_t slow_count = 0;
  for (std::size_t index = 0; index < count; ++index) {
    __builtin_prefetch(line_at(index + prefetch_distance));
    const ShortKey key = keys_[index];
    WordTable::Line& line = *line_at(index);
    WordTable::Entry& entry = line[line[1].key.difference(key) == 0];
    const std::size_t hit = (entry.key.difference(key) | std::uint64_t{WordTable::is_long(key)}) == 0;
    entry.count += hit;
    set_aside_[slow_count] = static_cast<std::uint16_t>(index);
    slow_count += 1 - hit;
  }
  const std::span slow(set_aside_.data(), slow_count);
  for (const std::size_t index : slow) {
    keys_[index] = WordTable::key_of(chunk_at(index));
    __builtin_prefetch(line_of(keys_[index]));
  }
  for (const std::size_t index : slow) chunks_.add(keys_[index], chunk_at(index));
}

bool WordCounter::is_full() const {
  return chunks_.size() > 900'000 || chunks_.byte_count() > std::uint64_t{48} << 20;
}

void WordCounter::drain(WordCounts& out) {
  chunks_.move_to(out);
  // Words lie end to end just as their chunks do, so only the ends and counts change.
  Buffer<std::uint32_t> ends;
  Buffer<std::uint64_t> counts;
  ends.reserve(out.size() * 2);
  counts.reserve(out.size() * 2);
  for (std::size_t index = 0; index < out.size(); ++index) {
    for (std::string_view rest = out.words[index]; !take_word(SplitPattern::gpt2, rest).empty();) {
      ends.push_back(out.words.ends[index] - static_cast<std::uint32_t>(rest.size()));
      counts.push_back(out.counts[index]);
    }
  }
  out.words.ends.swap(ends);
  out.counts.swap(counts);
}

}  // namespace tokenloom
