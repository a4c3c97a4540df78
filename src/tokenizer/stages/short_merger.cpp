// Merging one word is a chain of table look-ups, each of which waits for the last and mostly misses the CPU's
// cache. So many words take one step each in turn, without a branch on their data, and their look-ups
// overlap. A step finds the lowest candidate with vectors, joins that pair, and looks up the two new pairs.

#include "tokenizer/stages/short_merger.hpp"

#include <bit>

#include "tokenizer/load_ahead.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenizer/stages/short_merger.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tokenloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::uint32_t, HWY_HAVE_SCALABLE ? 4 : ShortMerge::narrow_size>;
constexpr std::size_t lanes = hn::MaxLanes(Tag());
constexpr std::uint32_t no_candidate = PairTable::no_merge << 6;

/// One of `table` and `ranked` is set.
struct Rules {
  const PairTable& pairs;
  const MergeTable* table;
  const RankedMerges* ranked;
};

/// A candidate that is being looked up.
struct Pending {
  PairTable::Query query;
  ShortMerge* merge;
  std::size_t place;
};

using PendingList = std::array<Pending, (2 * max_short_merges) + 64>;

HWY_INLINE Pending ask(const Rules& rules, Symbol left, Symbol right, ShortMerge& merge, std::size_t place) {
  const PairTable::Query query = rules.pairs.ask(left, right);
  __builtin_prefetch(query.bucket);
  return {query, &merge, place};
}

HWY_INLINE void settle(const Rules& rules, std::span<const Pending> pending) {
  load_ahead(pending, [](const Pending& pair) { return pair.query.bucket; });
  const RankedMerges* const ranked = rules.ranked;
  for (const Pending& pair : pending) {
    std::uint32_t rank = PairTable::answer(pair.query);
    if (ranked != nullptr) {
      const RankedMerges::Outcome outcome = ranked->outcome(rank);
      pair.merge->results[pair.place] = outcome.result;
      rank = outcome.rank;
    }
    pair.merge->candidates[pair.place] = rank << 6 | static_cast<std::uint32_t>(pair.place);
  }
}

/// Pairs of bytes have a table of their own, which needs no hash.
HWY_INLINE void start_from_bytes(const MergeTable& table, ShortMerge& merge) {
  const Tag tag;
  const hn::Rebind<std::uint8_t, Tag> byte_tag;
  const hn::RebindToSigned<Tag> index_tag;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(merge.bytes);
  const auto pair_count = hn::Set(tag, static_cast<std::uint32_t>(merge.size - 1));
  for (std::uint32_t lane = 0; lane < merge.size; lane += lanes) {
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
}

HWY_INLINE Pending* start_from_symbols(const Rules& rules, ShortMerge& merge, Pending* pending) {
  const Symbol* const byte_pairs = rules.table != nullptr ? rules.table->byte_pairs() : nullptr;
  for (std::uint32_t place = 0; place + 1 < merge.size; ++place) {
    const Symbol left = merge.symbols[place];
    const Symbol right = merge.symbols[place + 1];
    *pending = ask(rules, left, right, merge, place);
    if (byte_pairs == nullptr) {
      ++pending;
      continue;
    }
    const std::uint32_t both_bytes = (left | right) < 256;
    merge.candidates[place] = byte_pairs[(left << 8 | right) & -both_bytes] << 6 | place;
    pending += 1 - both_bytes;
  }
  return pending;
}

HWY_INLINE void clear_candidates(ShortMerge& merge, std::size_t begin, std::size_t end) {
  for (std::size_t lane = begin; lane < end; lane += lanes)
    hn::Store(hn::Set(Tag(), no_candidate), Tag(), merge.candidates.data() + lane);
}

template <std::size_t Width>
HWY_INLINE std::uint32_t lowest_candidate(const ShortMerge& merge) {
  auto lowest = hn::Load(Tag(), merge.candidates.data());
  for (std::size_t lane = lanes; lane < Width; lane += lanes) {
    lowest = hn::Min(lowest, hn::Load(Tag(), merge.candidates.data() + lane));
  }
  return hn::ReduceMin(Tag(), lowest);
}

/// Adds the pairs that the new symbol is part of to `pending`, and returns its new end.
HWY_INLINE Pending* join(const Rules& rules, ShortMerge& merge, std::uint32_t candidate, Pending* pending) {
  const unsigned place = candidate & 63;
  const Symbol merged =
      rules.table != nullptr ? rules.table->result_of(candidate >> 6) : merge.results[place];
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
  *pending = ask(rules, merge.symbols[previous], merged, merge, previous);
  pending += before != 0;
  *pending = ask(rules, merged, merge.symbols[std::countr_zero(after) & 63], merge, place);
  return pending + (after != 0);
}

/// The pairs that are joined next, one in each unfinished merge.
struct Choices {
  std::array<ShortMerge*, max_short_merges + 1> merges;
  std::array<std::uint32_t, max_short_merges> candidates;
};

/// Chooses for `merges`, and puts those that are not finished from `count` on. Returns the new count.
template <std::size_t Width>
HWY_INLINE std::size_t choose(std::span<ShortMerge* const> merges, Choices& choices, std::size_t count) {
  for (ShortMerge* const merge : merges) {
    const std::uint32_t candidate = lowest_candidate<Width>(*merge);
    choices.merges[count] = merge;
    choices.candidates[count] = candidate;
    count += candidate < no_candidate;
  }
  return count;
}

/// Lists the merges of these sizes from `count` on, and returns the new count.
HWY_INLINE std::size_t list(std::span<ShortMerge> merges, std::size_t least_size, std::size_t most_size,
                            Choices& choices, std::size_t count) {
  for (ShortMerge& merge : merges) {
    choices.merges[count] = &merge;
    count += merge.size - least_size <= most_size - least_size;
  }
  return count;
}

}  // namespace

// Each part stands once, for both widths: a WebAssembly engine takes longer to optimise a large function than
// to merge a megabyte's words.
void merge_both_widths(const MergeTable* table, const RankedMerges* ranked, std::span<ShortMerge> merges) {
  const Rules rules{table != nullptr ? table->pairs() : ranked->pairs, table, ranked};
  // The narrow ones come first.
  Choices choices;
  std::size_t narrow_count = list(merges, 1, ShortMerge::narrow_size, choices, 0);
  std::size_t count = list(merges, ShortMerge::narrow_size + 1, ShortMerge::max_size, choices, narrow_count);
  PendingList pending;
  for (std::size_t started = 0; count > 0;) {
    Pending* end = pending.data();
    if (started < count) {
      for (; started < count && end <= &pending[2 * max_short_merges]; ++started) {
        ShortMerge& merge = *choices.merges[started];
        merge.alive = (std::uint64_t{1} << merge.size) - 1;
        clear_candidates(merge, 0, ShortMerge::narrow_size);
        if (started >= narrow_count)
          clear_candidates(merge, ShortMerge::narrow_size, merge.candidates.size());
        if (merge.bytes != nullptr) {
          start_from_bytes(*table, merge);
        } else {
          end = start_from_symbols(rules, merge, end);
        }
      }
    } else {
      const std::span<ShortMerge* const> active(choices.merges.data(), count);
      const std::span wide = active.subspan(narrow_count);
      narrow_count = choose<ShortMerge::narrow_size>(active.first(narrow_count), choices, 0);
      count = choose<64>(wide, choices, narrow_count);
      for (std::size_t index = 0; index < count; ++index)
        end = join(rules, *choices.merges[index], choices.candidates[index], end);
    }
    settle(rules, {pending.data(), end});
  }
}

}  // namespace tokenloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tokenloom {

HWY_EXPORT(merge_both_widths);

void merge_short(const MergeTable& table, std::span<ShortMerge> merges) {
  HWY_DYNAMIC_DISPATCH(merge_both_widths)(&table, nullptr, merges);
}

void merge_short(const RankedMerges& ranked, std::span<ShortMerge> merges) {
  HWY_DYNAMIC_DISPATCH(merge_both_widths)(nullptr, &ranked, merges);
}

}  // namespace tokenloom
#endif
