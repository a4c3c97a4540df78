#pragma once

#include "format/format.hpp"

namespace tokenloom {

/// RFC 1952: deflate, no name, no date, an unknown system.
inline constexpr std::string_view gzip_header{"\x1F\x8B\x08\0\0\0\0\0\0\xFF", 10};
/// What follows the last deflated piece of a gzip member with this content.
Bytes gzip_trailer(const Checksum& plain);

/// A file of records one after another. If they were deflated, it is a single gzip member.
std::unique_ptr<ShardWriter> make_stream_writer(std::unique_ptr<File> file, bool deflated);

}  // namespace tokenloom
