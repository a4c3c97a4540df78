#pragma once

#include <cstdint>

namespace tokenloom {

struct TokenPair {
  std::uint32_t left;
  std::uint32_t right;

  std::uint64_t key() const { return std::uint64_t{left} << 32 | right; }
};

}  // namespace tokenloom
