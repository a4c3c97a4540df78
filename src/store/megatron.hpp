#pragma once

#include <cstdint>
#include <string_view>

/// Megatron's token store. PREFIX.bin is all ids, end to end. PREFIX.idx, little-endian and unaligned, is:
///
///   9 bytes   the magic
///   u64       version 1
///   u8        the ids' type code
///   u64 S     sequences
///   u64 D     documents, plus one
///   i32[S]    each sequence's length in tokens
///   i64[S]    each sequence's offset in PREFIX.bin, in bytes
///   i64[D]    0, then the count of sequences up to each document's end
namespace tokenloom::megatron {

inline constexpr std::string_view magic{"MMIDIDX\0\0", 9};
inline constexpr std::uint64_t version = 1;
inline constexpr std::size_t header_bytes = 34;

enum class IdType : std::uint8_t { uint8 = 1, int8 = 2, int16 = 3, int32 = 4, int64 = 5, uint16 = 8 };

}  // namespace tokenloom::megatron
