#pragma once

#include <cstdint>
#include <string_view>

namespace tokenloom {

/// The size and CRC-32 (as in ZIP and gzip) of some bytes. Checksums of parts add up to that of the whole, so
/// a file that is made out of order, on many threads, never has to be read back.
struct Checksum {
  std::uint64_t byte_count = 0;
  std::uint32_t crc = 0;

  static Checksum of(std::string_view bytes);
  void append(std::string_view bytes);
  void append(const Checksum& following);
  bool operator==(const Checksum&) const = default;
};

}  // namespace tokenloom
