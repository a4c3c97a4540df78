#pragma once

#include <lzma.h>

#include <optional>

#include "base/codecs.hpp"

namespace tokenloom {

/// Sets up one of liblzma's decoders, given its limit on a window and its flags.
using XzStarter = std::function<lzma_ret(lzma_stream*, std::uint64_t, std::uint32_t)>;

/// Without `share`, it takes one core and its window.
std::unique_ptr<Decompressor> make_xz(const XzStarter& start, std::optional<Share> share = {});

}  // namespace tokenloom
