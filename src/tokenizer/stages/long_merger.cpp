#include "tokenizer/stages/long_merger.hpp"

#include <algorithm>

#include "tokenizer/stages/heap_merger.hpp"

namespace tokenloom {
namespace {

constexpr std::size_t window_bytes = 1024;

/// Calls `emit(id, byte_offset)`.
template <typename Emit>
void merge_with_heap(const MergeTable& table, std::string_view part, Bytes& scratch, const Emit& emit) {
  const auto size = static_cast<std::uint32_t>(part.size());
  HeapMerger merger(size, scratch);
  for (std::uint32_t place = 0; place < size; ++place)
    merger.add(static_cast<std::uint8_t>(part[place]), place);
  merger.merge(size, [&](Symbol left, Symbol right) {
    const Symbol merge = table.find(left, right);
    return RankedMerges::Outcome{merge, merge == MergeTable::no_merge ? 0 : table.result_of(merge)};
  });
  merger.each_symbol(
      [&](Symbol symbol, std::uint32_t begin, std::uint32_t /*end*/) { emit(table.id_of(symbol), begin); });
}

/// A row of tokens is the encoding of its bytes exactly if each two neighbours are the encoding of theirs:
/// the first merge across a boundary would happen within that pair too. So the last few tokens are merged
/// again together with the next window, and if the first of them comes out unchanged, all before it stand. If
/// not, go back twice as far. The heap stays in the CPU's cache however long the part is.
void merge_in_windows(const MergeTable& table, std::string_view part, Bytes& scratch, Buffer<TokenId>& ids) {
  const std::size_t first_id = ids.size();
  Buffer<std::uint32_t> offsets;
  for (std::size_t done = 0, step = window_bytes; done < part.size();) {
    done += std::min(step, part.size() - done);
    std::size_t kept = offsets.size();
    for (std::size_t redone = 2;; redone *= 2) {
      kept -= std::min(kept, redone);
      const std::uint32_t begin = kept == 0 ? 0 : offsets[kept];
      const TokenId expected = kept == 0 ? 0 : ids[first_id + kept];
      offsets.resize(kept);
      ids.resize(first_id + kept);
      merge_with_heap(table, part.substr(begin, done - begin), scratch,
                      [&](TokenId id, std::uint32_t offset) {
                        ids.push_back(id);
                        offsets.push_back(begin + offset);
                      });
      if (kept > 0 && ids[first_id + kept] != expected) continue;
      // Having gone far back, go as far ahead, which keeps the total cost near-linear with any merges.
      step = redone > 2 ? std::max(window_bytes, done - begin) : window_bytes;
      break;
    }
  }
}

}  // namespace

void merge_long(const MergeTable& table, std::string_view part, Bytes& scratch, Buffer<TokenId>& ids) {
  if (part.size() > window_bytes) return merge_in_windows(table, part, scratch, ids);
  merge_with_heap(table, part, scratch, [&](TokenId id, std::uint32_t /*offset*/) { ids.push_back(id); });
}

}  // namespace tokenloom
