#pragma once

#include <cstdint>

#include "base/buffer.hpp"

namespace tokenloom {

#ifdef __wasm__
inline constexpr bool can_prefetch = false;
#else
inline constexpr bool can_prefetch = true;
#endif

/// Stands in for prefetching in WebAssembly, which has none: a loop that only reads keeps as many cache lines
/// on their way. Elsewhere it does nothing.
template <typename Range, typename AddressOf>
[[gnu::always_inline]] inline void load_ahead([[maybe_unused]] const Range& items,
                                              [[maybe_unused]] const AddressOf& address_of) {
#ifdef __wasm__
  std::uint32_t bits = 0;
#pragma clang loop vectorize(disable)
  for (const auto& item : items) bits |= load_unaligned<std::uint32_t>(address_of(item));
  [[maybe_unused]] const volatile std::uint32_t kept = bits;
#endif
}

}  // namespace tokenloom
