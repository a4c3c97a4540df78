#pragma once

#include <cstdint>
#include <string>

#include "dataset/layout.hpp"

namespace tokenloom {

/// What comes before the values in a version 1.0 .npy file of this field. Its size is a multiple of 64.
std::string npy_header(const Field& field, std::uint64_t row_count);

}  // namespace tokenloom
