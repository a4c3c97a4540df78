#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.hpp"

namespace tokenloom {

// Each appends numbers with commas between them.
template <typename Integer>
void append_json_numbers(std::span<const Integer> values, Bytes& out);
/// The shortest decimals that read back as these floats, always with a point or an exponent.
void append_json_numbers(std::span<const float> values, Bytes& out);

}  // namespace tokenloom
