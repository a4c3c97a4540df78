// The path that nearly all chunks take, in about 25 instructions each and with no branch on the data: as
// scalar code it took 60. The keys are made first, in the place where the values will go, and hashed a vector
// at a time.

#include "tokenizer/engine/probe.hpp"

#include <algorithm>
#include <array>

#include "tokenizer/load_ahead.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenizer/engine/probe.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tokenloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::uint32_t, HWY_HAVE_SCALABLE ? 4 : 16>;
using Sixteen = hn::Full128<std::uint8_t>;
constexpr std::size_t lanes = hn::MaxLanes(Words());

template <typename Tag>
HWY_INLINE hn::Vec<Tag> load(Tag tag, const void* from) {
  return hn::BitCast(tag,
                     hn::LoadU(hn::Repartition<std::uint8_t, Tag>(), static_cast<const std::uint8_t*>(from)));
}

HWY_INLINE void store(hn::Vec<Sixteen> bytes, CacheValue& to) {
  hn::Store(bytes, Sixteen(), reinterpret_cast<std::uint8_t*>(&to));
}

/// As `ShortKey::of`.
HWY_INLINE void make_keys(const Scan& scan, std::uint32_t* scratch, CacheValue* keys) {
  const std::size_t count = scan.chunk_count;
  const char* const bytes = scan.texts->bytes.data();
  const std::uint32_t* const begins = scan.begins.data();
  const std::uint32_t* const ends = scan.ends;
  for (std::size_t chunk = 0; chunk < count; chunk += lanes) {
    const auto sizes = hn::Sub(hn::LoadU(Words(), ends + chunk), hn::LoadU(Words(), begins + chunk));
    const auto capped = hn::Min(sizes, hn::Set(Words(), ShortKey::max_bytes + 1));
    hn::Store(hn::ShiftLeft<4>(capped), Words(), scratch + chunk);
  }
  const char* const masks = reinterpret_cast<const char*>(short_key_masks.data());
  HWY_UNROLL(4)
  for (std::size_t chunk = 0; chunk < count; ++chunk) {
    store(hn::AndNot(load(Sixteen(), bytes + begins[chunk]), load(Sixteen(), masks + scratch[chunk])),
          keys[chunk]);
  }
}

/// As `CacheIndex`, but gives each line's offset in bytes.
HWY_INLINE void find_lines(const CacheValue* keys, std::size_t count, int shift, std::uint32_t* offsets) {
  const auto multipliers = hn::LoadDup128(Words(), CacheIndex::multipliers.data());
  const auto terms = [&](std::size_t chunk) HWY_ATTR {
    const auto words = load(Words(), keys + chunk);
    return hn::Mul(hn::Xor(words, hn::ShiftRight<CacheIndex::fold>(words)), multipliers);
  };
  const auto add_pairs = [](hn::Vec<Words> first, hn::Vec<Words> second) HWY_ATTR {
    return hn::Add(hn::ConcatEven(Words(), second, first), hn::ConcatOdd(Words(), second, first));
  };
  constexpr std::size_t step = lanes / 4;
  for (std::size_t chunk = 0; chunk < count; chunk += lanes) {
    const auto hashes = add_pairs(add_pairs(terms(chunk), terms(chunk + step)),
                                  add_pairs(terms(chunk + 2 * step), terms(chunk + 3 * step)));
    hn::Store(hn::ShiftLeft<6>(hn::ShiftRightSame(hashes, shift)), Words(), offsets + chunk);
  }
}

/// The value of the entry that has the key, or zeros.
HWY_INLINE hn::Vec<Sixteen> select_value(const CacheLine& line, const CacheValue& key) {
  using Entries = hn::CappedTag<std::uint64_t, HWY_HAVE_SCALABLE ? 2 : 4>;
  const hn::Repartition<std::uint8_t, Entries> byte_tag;
  const auto wanted =
      hn::BitCast(Entries(), hn::LoadDup128(byte_tag, reinterpret_cast<const std::uint8_t*>(&key)));
  const auto matching = [&](std::size_t entry) HWY_ATTR {
    const auto equal = hn::VecFromMask(Entries(), hn::Eq(load(Entries(), &line.keys[entry]), wanted));
    const auto both_halves = hn::And(equal, hn::Reverse2(Entries(), equal));
    return hn::And(hn::BitCast(byte_tag, both_halves), load(byte_tag, &line.values[entry]));
  };
#if HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE
  const auto both = matching(0);
  return hn::Or(hn::LowerHalf(Sixteen(), both), hn::UpperHalf(Sixteen(), both));
#else
  return hn::Or(matching(0), matching(1));
#endif
}

HWY_INLINE std::size_t list_unsettled(const CacheValue* values, std::size_t count, std::uint32_t* unsettled) {
  const auto odd_words = [&](std::size_t chunk) HWY_ATTR {
    return hn::ConcatOdd(Words(), load(Words(), values + chunk + lanes / 4), load(Words(), values + chunk));
  };
  std::size_t found = 0;
  for (std::size_t chunk = 0; chunk < count; chunk += lanes) {
    const auto id_counts =
        hn::ShiftRight<24>(hn::ConcatOdd(Words(), odd_words(chunk + lanes / 2), odd_words(chunk)));
    const auto missed = hn::And(hn::Eq(id_counts, hn::Zero(Words())), hn::FirstN(Words(), count - chunk));
    const auto places = hn::Add(hn::Iota(Words(), 0), hn::Set(Words(), static_cast<std::uint32_t>(chunk)));
    hn::StoreU(hn::Compress(places, missed), Words(), unsettled + found);
    found += hn::CountTrue(Words(), missed);
  }
  return found;
}

}  // namespace

void locate_slab(const Scan& scan, int shift, void* keys, std::uint32_t* offsets) {
  make_keys(scan, offsets, static_cast<CacheValue*>(keys));
  find_lines(static_cast<CacheValue*>(keys), scan.chunk_count, shift, offsets);
}

std::size_t probe_slab(const Scan& scan, CacheIndex index, CacheValue* values, std::uint32_t* unsettled) {
  const std::size_t count = scan.chunk_count;
  HWY_ALIGN std::array<std::uint32_t, Scan::slab_bytes> offsets;
  const char* const lines = reinterpret_cast<const char*>(index.lines);
  const auto select = [&](std::size_t chunk) HWY_ATTR {
    const CacheLine& line = *reinterpret_cast<const CacheLine*>(lines + offsets[chunk]);
    store(select_value(line, values[chunk]), values[chunk]);
  };
  make_keys(scan, offsets.data(), values);
  // Hashing, fetching and selecting take turns, so that the arithmetic goes on while lines are on their way.
  // Each stays behind the one before, so as not to wait for it.
  constexpr std::size_t hashing_lead = 16;
  std::size_t fetched = 0;
  std::size_t selected = 0;
  for (std::size_t hashed = 0; hashed < count; hashed += lanes) {
    find_lines(values + hashed, lanes, index.shift, offsets.data() + hashed);
    if (!can_prefetch || hashed < hashing_lead) continue;
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < lanes; ++lane) __builtin_prefetch(lines + offsets[fetched + lane]);
    fetched += lanes;
    if (fetched <= prefetch_distance) continue;
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < lanes; ++lane) select(selected + lane);
    selected += lanes;
  }
  for (; fetched < count; ++fetched) __builtin_prefetch(lines + offsets[fetched]);
  load_ahead(std::span(offsets.data(), count), [lines](std::uint32_t offset) { return lines + offset; });
  HWY_UNROLL(4)
  for (; selected < count; ++selected) select(selected);
  return list_unsettled(values, count, unsettled);
}

}  // namespace tokenloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tokenloom {

HWY_EXPORT(locate_slab);
HWY_EXPORT(probe_slab);

void locate_chunks(const Scan& scan, int shift, ShortKey* keys, std::uint32_t* offsets) {
  HWY_DYNAMIC_DISPATCH(locate_slab)(scan, shift, keys, offsets);
}

std::size_t probe_cache(const Scan& scan, CacheIndex index, CacheValue* values, std::uint32_t* unsettled) {
  return HWY_DYNAMIC_DISPATCH(probe_slab)(scan, index, values, unsettled);
}

}  // namespace tokenloom
#endif
