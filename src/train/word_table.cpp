#include "train/word_table.hpp"

#include <bit>

namespace tokenloom {
namespace {

bool is_empty(const ShortKey& key) { return key.low == 0; }

void append_short_word(const ShortKey& key, Bytes& out) {
  const std::array<std::uint64_t, 2> bytes = {~key.low, ~key.high};
  std::memcpy(out.room(sizeof bytes), bytes.data(), sizeof bytes);
  const auto bits = static_cast<std::size_t>(key.high != 0 ? 128 - std::countl_zero(key.high)
                                                           : 64 - std::countl_zero(key.low));
  out.extend((bits + 7) / 8);
}

}  // namespace

template <typename Matches>
WordTable::Entry& WordTable::probe(const ShortKey& key, const Matches& matches) {
  for (Line* line = index_(key);; line = line + 1 == lines_.end() ? lines_.begin() : line + 1) {
    for (Entry& entry : *line) {
      if (is_empty(entry.key) || matches(entry)) return entry;
    }
  }
}

void WordTable::resize(std::size_t line_count) {
  const Buffer<Line> old = std::exchange(lines_, Buffer<Line>::of_zeros(line_count));
  index_ = {lines_.data(), 32 - std::countr_zero(line_count)};
  for (const Line& line : old) {
    for (const Entry& entry : line) {
      if (!is_empty(entry.key)) probe(entry.key, [](const Entry&) { return false; }) = entry;
    }
  }
}

void WordTable::make_room(std::size_t count) {
  // At most half full. Small tables grow fourfold, which moves fewer entries.
  constexpr std::size_t small_lines = std::size_t{1} << 18;
  const std::size_t needed = size_ + count;
  if (needed > lines_.size())
    resize(std::max(std::bit_ceil(needed), std::min(lines_.size() * 4, small_lines)));
}

void WordTable::add(const ShortKey& key, std::string_view word) {
  Entry& entry = probe(key, [&](const Entry& other) {
    return other.key.difference(key) == 0 &&
           (!is_long(key) || std::memcmp(long_words_.data() + other.offset, word.data(), word.size()) == 0);
  });
  if (is_empty(entry.key)) {
    entry = {key, 0, long_words_.size()};
    if (is_long(key)) long_words_.append(word);
    ++size_;
    byte_count_ += word.size();
  }
  ++entry.count;
}

void WordTable::move_to(WordCounts& out) {
  out.clear();
  out.words.bytes.reserve(static_cast<std::size_t>(byte_count_) + ShortKey::max_bytes);
  out.words.ends.reserve(size_);
  out.counts.reserve(size_);
  // Finding a batch of entries first takes no branch, and leaves time for long words' bytes to arrive.
  std::array<const Entry*, 128> found;
  static_assert(first_lines % (found.size() / 2) == 0);
  for (std::size_t first = 0; first < lines_.size(); first += found.size() / 2) {
    std::size_t count = 0;
    for (const Line& line : std::span(lines_.data() + first, found.size() / 2)) {
      for (const Entry& entry : line) {
        found[count] = &entry;
        count += is_empty(entry.key) ? 0U : 1U;
        __builtin_prefetch(long_words_.data() + (is_long(entry.key) ? entry.offset : 0));
      }
    }
    for (const Entry* entry : std::span(found.data(), count)) {
      if (is_long(entry->key)) {
        out.words.bytes.append(
            {long_words_.data() + entry->offset, static_cast<std::size_t>(entry->key.low >> 8)});
      } else {
        append_short_word(entry->key, out.words.bytes);
      }
      out.words.end_text();
      out.counts.push_back(entry->count);
    }
  }
  *this = {};
}

}  // namespace tokenloom
