#pragma once

#include <cstddef>
#include <cstdint>

namespace tokenloom::unicode {

inline constexpr std::size_t candidate_chunk_bytes = 4096;
/// The search writes a few entries past its last.
inline constexpr std::size_t candidate_capacity = candidate_chunk_bytes + 4;

/// Lists, in order, the offset of every separator, full stop and terminator that starts in the first
/// `byte_count` bytes of valid UTF-8, and of a few other characters. Returns how many. `byte_count` is from 1
/// to `candidate_chunk_bytes`, and up to 65 more bytes are read.
std::size_t find_sentence_candidates(const char* text, std::size_t byte_count, std::uint16_t* offsets);

}  // namespace tokenloom::unicode
