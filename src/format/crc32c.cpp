#include "format/crc32c.hpp"

#include <array>

#include "base/buffer.hpp"

namespace tokenloom {
namespace {

/// Row n is the effect of a byte that n more follow.
auto make_tables() noexcept {
  std::array<std::array<std::uint32_t, 256>, 8> rows{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t crc = byte;
    for (auto& row : rows) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0x82F63B78 : 0);
      row[byte] = crc;
    }
  }
  return rows;
}
/// Made at start-up, since as a constant it would not compress.
const auto tables = make_tables();

std::uint32_t finish(std::uint32_t crc, std::string_view rest) {
  for (const char byte : rest) crc = crc >> 8 ^ tables[0][(crc ^ static_cast<unsigned char>(byte)) & 0xFF];
  return ~crc;
}

#ifdef __x86_64__
[[gnu::target("sse4.2")]] std::uint32_t sse42_crc32c(std::string_view bytes) {
  std::uint64_t crc = UINT32_MAX;
  for (; bytes.size() >= 8; bytes.remove_prefix(8))
    crc = __builtin_ia32_crc32di(crc, load_unaligned<std::uint64_t>(bytes.data()));
  return finish(static_cast<std::uint32_t>(crc), bytes);
}
#endif

}  // namespace

std::uint32_t portable_crc32c(std::string_view bytes) {
  std::uint32_t crc = UINT32_MAX;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const std::uint64_t word = load_unaligned<std::uint64_t>(bytes.data()) ^ crc;
    crc = 0;
    for (std::size_t byte = 0; byte < 8; ++byte) crc ^= tables[7 - byte][(word >> (8 * byte)) & 0xFF];
  }
  return finish(crc, bytes);
}

std::uint32_t crc32c(std::string_view bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) return sse42_crc32c(bytes);
#endif
  return portable_crc32c(bytes);
}

}  // namespace tokenloom
