#pragma once

#include "base/codecs.hpp"

namespace tokenloom {

/// See Codecs::make_threaded_xz.
std::unique_ptr<Decompressor> make_threaded_xz(std::string_view start, std::uint64_t file_bytes, Share most);

}  // namespace tokenloom
