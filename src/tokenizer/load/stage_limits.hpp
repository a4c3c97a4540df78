#pragma once

// Far above what real tokenizers have. They keep a hostile file from costing much.

#include <cstddef>

namespace tokenloom {

inline constexpr std::size_t max_steps = 64;
inline constexpr std::size_t max_content_bytes = 256;
inline constexpr std::size_t max_template_tokens = 1024;

}  // namespace tokenloom
