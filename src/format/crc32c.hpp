#pragma once

#include <cstdint>
#include <string_view>

namespace tokenloom {

/// Castagnoli's CRC, by the processor's own instruction where it has one.
std::uint32_t crc32c(std::string_view bytes);
/// The same from tables alone.
std::uint32_t portable_crc32c(std::string_view bytes);

}  // namespace tokenloom
