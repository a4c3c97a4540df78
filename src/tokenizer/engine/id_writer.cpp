// All of a value is stored whatever its count, and the next one overwrites the excess.

#include "tokenizer/engine/id_writer.hpp"

#include "tokenizer/padded.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tokenizer/engine/id_writer.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tokenloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE void unpack(const CacheValue& value, std::uint16_t* out) {
  std::memcpy(out, &value, sizeof value);
}

HWY_INLINE void unpack(const CacheValue& value, std::uint32_t* out) {
  constexpr std::uint8_t zero = 0x80;
  HWY_ALIGN static constexpr std::uint8_t spread[32] = {0, 1,    2, zero, 3,  4,    5,  zero, 6,  7,
                                                        8, zero, 9, 10,   11, zero, 12, 13,   14, zero};
  const hn::CappedTag<std::uint8_t, HWY_HAVE_SCALABLE ? 16 : 32> tag;
  const auto packed = hn::LoadDup128(tag, reinterpret_cast<const std::uint8_t*>(&value));
  for (std::size_t done = 0; done < sizeof spread; done += hn::MaxLanes(tag))
    hn::StoreU(hn::TableLookupBytesOr0(packed, hn::LoadU(tag, spread + done)), tag,
               reinterpret_cast<std::uint8_t*>(out) + done);
}

template <typename Id>
HWY_INLINE std::size_t write_all(std::span<const CacheValue> values, Id* ids, std::size_t position,
                                 std::uint32_t* positions) {
  HWY_UNROLL(4)
  for (const CacheValue& value : values) {
    *positions++ = static_cast<std::uint32_t>(position);
    std::size_t id_count = value.id_count;
    unpack(value, ids + position);
    if (id_count == 0) [[unlikely]] {
      const auto elsewhere = load_unaligned<IdsElsewhere>(&value);
      id_count = elsewhere.count;
      copy_padded(ids + position, elsewhere.ids, id_count * sizeof(Id));
    }
    position += id_count;
  }
  *positions = static_cast<std::uint32_t>(position);
  return position;
}

}  // namespace

std::size_t write_narrow(std::span<const CacheValue> values, std::uint16_t* ids, std::size_t position,
                         std::uint32_t* positions) {
  return write_all(values, ids, position, positions);
}

std::size_t write_wide(std::span<const CacheValue> values, std::uint32_t* ids, std::size_t position,
                       std::uint32_t* positions) {
  return write_all(values, ids, position, positions);
}

}  // namespace tokenloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tokenloom {

HWY_EXPORT(write_narrow);
HWY_EXPORT(write_wide);

std::size_t write_ids(std::span<const CacheValue> values, std::uint16_t* ids, std::size_t position,
                      std::uint32_t* positions) {
  return HWY_DYNAMIC_DISPATCH(write_narrow)(values, ids, position, positions);
}

std::size_t write_ids(std::span<const CacheValue> values, std::uint32_t* ids, std::size_t position,
                      std::uint32_t* positions) {
  return HWY_DYNAMIC_DISPATCH(write_wide)(values, ids, position, positions);
}

}  // namespace tokenloom
#endif
