#pragma once

#include <cstddef>
#include <cstdint>

#include "tokenizer/engine/cache_line.hpp"
#include "tokenizer/engine/scanner.hpp"

namespace tokenloom {

/// In chunks: about the latency of main memory.
inline constexpr std::size_t prefetch_distance = 128;

/// Gives each chunk's `ShortKey`, and the offset in bytes of its line under a `CacheIndex` with this shift.
/// Both arrays are aligned to 64 bytes, and have room for a whole slab.
void locate_chunks(const Scan& scan, int shift, ShortKey* keys, std::uint32_t* offsets);

/// Sets values[i] for each chunk i of the slab that has its ids in its cache line. Lists the other chunks in
/// `unsettled`, and returns how many they are. Both have room for a chunk to each byte of a slab.
std::size_t probe_cache(const Scan& scan, CacheIndex index, CacheValue* values, std::uint32_t* unsettled);

}  // namespace tokenloom
