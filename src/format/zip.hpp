#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/buffer.hpp"
#include "base/checksum.hpp"

namespace tokenloom {

/// A ZIP archive is each member's header and data, and then the directory. Ours are always ZIP64, so that a
/// huge archive takes the same path as a small one, and carry a fixed date.
struct ZipMember {
  std::string name;
  bool deflated = false;
  std::uint64_t header_offset = 0;
  std::uint64_t written_bytes = 0;  ///< The size of the data in the archive.
  Checksum plain{};                 ///< Of the data before compression.
};

/// Padded so that the data starts at a multiple of 64 and can be mapped. Its size depends on name and offset
/// alone.
Bytes zip_member_header(const ZipMember& member);
Bytes zip_directory(std::span<const ZipMember> members, std::uint64_t directory_offset);

}  // namespace tokenloom
