#pragma once

#ifdef __wasm_simd128__
// xxHash would include it inside extern "C", which does not compile.
#include <arm_neon.h>
#endif
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace tokenloom {

inline std::uint64_t hash_token_bytes(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

/// 2^64 over the golden ratio. The high bits of a product with it depend evenly on all the bits of the other
/// factor.
inline constexpr std::uint64_t golden_multiplier = 0x9E3779B97F4A7C15;

}  // namespace tokenloom
