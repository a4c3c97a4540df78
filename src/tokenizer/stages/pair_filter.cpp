#include "tokenizer/stages/pair_filter.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenizer/stages/pair_filter.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tokenloom::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t find_pair(const PairFilter::Tables& groups, std::string_view text, std::size_t offset) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<std::uint8_t> tag;
  const auto allowing = [&](std::size_t place, std::size_t table) HWY_ATTR {
    const auto block = hn::LoadU(tag, bytes + place);
    return hn::And(
        hn::TableLookupBytes(hn::LoadDup128(tag, groups[table].data()), hn::And(block, hn::Set(tag, 15))),
        hn::TableLookupBytes(hn::LoadDup128(tag, groups[table + 1].data()), hn::ShiftRight<4>(block)));
  };
  const std::size_t lanes = hn::Lanes(tag);
  const auto hits_at = [&](std::size_t place) HWY_ATTR {
    return hn::Ne(hn::And(allowing(place, 0), allowing(place + 1, 2)), hn::Zero(tag));
  };
  for (; offset + lanes < text.size(); offset += lanes) {
    const auto hits = hits_at(offset);
    if (!hn::AllFalse(tag, hits)) return offset + hn::FindKnownFirstTrue(tag, hits);
  }
  // The tail is much of a short text. One more vector, over bytes already seen, mostly clears it.
  if (text.size() > lanes && hn::AllFalse(tag, hits_at(text.size() - lanes - 1)))
    offset = std::max(offset, text.size() - 1);
#endif
  while (offset < text.size() && (groups[0][bytes[offset] & 15] & groups[1][bytes[offset] >> 4]) == 0)
    ++offset;
  return offset;
}

}  // namespace tokenloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tokenloom {

HWY_EXPORT(find_pair);

void PairFilter::add(std::string_view text) {
  const auto first = static_cast<std::uint8_t>(text[0]);
  const auto group = static_cast<std::uint8_t>(1 << (first % 7));
  groups_[0][first & 15] |= group;
  groups_[1][first >> 4] |= group;
  for (unsigned half = 0; half < 16; ++half) {
    if (text.size() == 1 || half == (text[1] & 15U)) groups_[2][half] |= group;
    if (text.size() == 1 || half == (text[1] >> 4 & 15U)) groups_[3][half] |= group;
  }
}

std::size_t PairFilter::find(std::string_view text, std::size_t offset) const {
  return HWY_DYNAMIC_DISPATCH(find_pair)(groups_, text, offset);
}

}  // namespace tokenloom
#endif
