#include "base/checksum.hpp"

#include <libdeflate.h>
#include <zlib.h>

namespace tokenloom {

Checksum Checksum::of(std::string_view bytes) {
  Checksum checksum;
  checksum.append(bytes);
  return checksum;
}

void Checksum::append(std::string_view bytes) {
  if (bytes.empty()) return;
#ifdef __wasm__
  // libdeflate's speed comes from instructions that WebAssembly lacks, and zlib is there already.
  crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
#else
  crc = libdeflate_crc32(crc, bytes.data(), bytes.size());
#endif
  byte_count += bytes.size();
}

void Checksum::append(const Checksum& following) {
  // zlib's lengths may be 32 bits wide, so a long distance is covered in steps.
  constexpr z_off_t step = 1 << 30;
  uLong shifted = crc;
  std::uint64_t left = following.byte_count;
  for (; left > step; left -= step) shifted = crc32_combine(shifted, 0, step);
  crc = static_cast<std::uint32_t>(crc32_combine(shifted, following.crc, static_cast<z_off_t>(left)));
  byte_count += following.byte_count;
}

}  // namespace tokenloom
