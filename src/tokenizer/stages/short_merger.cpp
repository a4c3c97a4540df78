// Merging one word is a chain of table look-ups, each of which waits for the last and mostly misses the CPU's
// cache. So many words take one step each in turn, without a branch on their data, and their look-ups
// overlap. A step finds the lowest candidate with vectors, joins that pair, and looks up the two new pairs.

#include "tokenizer/stages/short_merger.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenizer/stages/short_merger.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tokenloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::uint32_t, HWY_HAVE_SCALABLE ? 4 : ShortMerge::narrow_bytes>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());
constexpr std::uint32_t no_candidate = MergeTable::no_merge << 6;

template <std::size_t Width>
HWY_INLINE void start(const MergeTable& table, ShortMerge& merge) {
  const Tag tag;
  const hn::Rebind<std::uint8_t, Tag> byte_tag;
  const hn::RebindToSigned<Tag> index_tag;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(merge.bytes);
  const auto pair_count = hn::Set(tag, static_cast<std::uint32_t>(merge.size - 1));
  for (std::uint32_t lane = 0; lane < Width; lane += lanes) {
    const auto places = hn::Iota(tag, lane);
    const auto is_pair = hn::Lt(places, pair_count);
    const auto left = hn::PromoteTo(tag, hn::LoadU(byte_tag, bytes + lane));
    const auto right = hn::PromoteTo(tag, hn::LoadU(byte_tag, bytes + lane + 1));
    const auto pairs = hn::IfThenElseZero(is_pair, hn::Or(hn::ShiftLeft<8>(left), right));
    const auto merged = hn::GatherIndex(tag, table.byte_pairs(), hn::BitCast(index_tag, pairs));
    const auto candidates = hn::Or(hn::ShiftLeft<6>(merged), places);
    hn::Store(left, tag, merge.symbols.data() + lane);
    hn::Store(hn::IfThenElse(is_pair, candidates, hn::Set(tag, no_candidate)), tag,
              merge.candidates.data() + lane);
  }
  merge.alive = (std::uint64_t{1} << merge.size) - 1;
}

template <std::size_t Width>
HWY_INLINE std::uint32_t lowest_candidate(const ShortMerge& merge) {
  auto lowest = hn::Load(Tag(), merge.candidates.data());
  for (std::size_t lane = lanes; lane < Width; lane += lanes) {
    lowest = hn::Min(lowest, hn::Load(Tag(), merge.candidates.data() + lane));
  }
  return hn::ReduceMin(Tag(), lowest);
}

/// A candidate that is being looked up.
struct Pending {
  MergeTable::Query query;
  std::uint32_t* candidate;
  std::uint32_t place;
};

/// Adds the pairs that the new symbol is part of to `pending`, and returns its new end.
HWY_INLINE Pending* join(const MergeTable& table, ShortMerge& merge, std::uint32_t candidate,
                         Pending* pending) {
  const unsigned place = candidate & 63;
  const Symbol merged = table.result_of(candidate >> 6);
  const std::uint64_t own_bit = std::uint64_t{1} << place;
  const std::uint64_t before = merge.alive & (own_bit - 1);
  const std::uint64_t from_absorbed = merge.alive ^ before ^ own_bit;
  const std::uint64_t after = from_absorbed & (from_absorbed - 1);
  merge.alive = before | own_bit | after;
  merge.symbols[place] = merged;
  merge.candidates[place] = merge.candidates[std::countr_zero(from_absorbed) & 63] = no_candidate;
  // Where a neighbour is missing, some other symbol stands in and the query is overwritten: that is cheaper
  // than a branch.
  const auto previous = static_cast<unsigned>(63 - std::countl_zero(before | 1));
  *pending = {table.ask(merge.symbols[previous], merged), &merge.candidates[previous], previous};
  pending += before != 0;
  *pending = {table.ask(merged, merge.symbols[std::countr_zero(after) & 63]), &merge.candidates[place],
              place};
  return pending + (after != 0);
}

template <std::size_t Width>
HWY_INLINE void merge_in_turn(const MergeTable& table, std::span<ShortMerge> merges,
                              std::size_t least_bytes) {
  std::array<ShortMerge*, max_short_merges> active;
  std::array<std::uint32_t, max_short_merges> lowest;
  std::size_t count = 0;
  for (ShortMerge& merge : merges) {
    active[count] = &merge;
    count += merge.size - least_bytes <= std::min(Width, ShortMerge::max_bytes) - least_bytes;
  }
  for (std::size_t index = 0; index < count; ++index) start<Width>(table, *active[index]);
  while (count > 0) {
    std::size_t unfinished = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const std::uint32_t candidate = lowest_candidate<Width>(*active[index]);
      active[unfinished] = active[index];
      lowest[unfinished] = candidate;
      unfinished += candidate < no_candidate;
    }
    count = unfinished;
    std::array<Pending, 2 * max_short_merges> pending;
    Pending* end = pending.data();
    for (std::size_t index = 0; index < count; ++index) end = join(table, *active[index], lowest[index], end);
    for (const Pending& pair : std::span(pending.data(), end)) __builtin_prefetch(pair.query.bucket);
    for (const Pending& pair : std::span(pending.data(), end))
      *pair.candidate = MergeTable::answer(pair.query) << 6 | pair.place;
  }
}

}  // namespace

void merge_both_widths(const MergeTable& table, std::span<ShortMerge> merges) {
  merge_in_turn<ShortMerge::narrow_bytes>(table, merges, 1);
  merge_in_turn<64>(table, merges, ShortMerge::narrow_bytes + 1);
}

}  // namespace tokenloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tokenloom {

HWY_EXPORT(merge_both_widths);

void merge_short(const MergeTable& table, std::span<ShortMerge> merges) {
  HWY_DYNAMIC_DISPATCH(merge_both_widths)(table, merges);
}

}  // namespace tokenloom
#endif
