#pragma once

#include <cstdint>

namespace tokenloom {

inline constexpr std::uint64_t max_document_bytes = std::uint64_t{1} << 30;
inline constexpr std::uint64_t max_tokenizer_file_bytes = std::uint64_t{512} << 20;
inline constexpr int max_json_depth = 256;
inline constexpr std::uint32_t max_example_length = std::uint32_t{1} << 24;

}  // namespace tokenloom
