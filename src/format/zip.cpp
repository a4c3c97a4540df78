#include "format/zip.hpp"

// The records are those of PKWARE's APPNOTE.TXT, section 4.3.
namespace tokenloom {
namespace {

constexpr std::uint16_t zip64_version = 45;
constexpr std::uint16_t zip64_field = 1;
constexpr std::uint16_t alignment_field = 0xD935;
constexpr std::uint32_t see_zip64 = 0xFFFFFFFF;
constexpr std::uint16_t january_first_1980 = 0x21;

template <typename T>
void put(Bytes& out, std::initializer_list<std::uint64_t> values) {
  for (const std::uint64_t value : values) append_value(out, static_cast<T>(value));
}
constexpr auto put16 = put<std::uint16_t>;
constexpr auto put32 = put<std::uint32_t>;
constexpr auto put64 = put<std::uint64_t>;

/// The fields that a member's header and its directory entry share.
void put_description(Bytes& out, const ZipMember& member, std::size_t extra_bytes) {
  const std::uint64_t method = member.deflated ? 8 : 0;
  put16(out, {zip64_version, /*flags*/ 0, method, /*time*/ 0, january_first_1980});
  put32(out, {member.plain.crc, see_zip64, see_zip64});
  put16(out, {member.name.size(), extra_bytes});
}

}  // namespace

Bytes zip_member_header(const ZipMember& member) {
  constexpr std::size_t fixed_bytes = 30;
  constexpr std::size_t extra_bytes = 20 + 6;
  const auto padding = static_cast<std::size_t>(
      (0 - (member.header_offset + fixed_bytes + member.name.size() + extra_bytes)) % 64);
  Bytes out;
  put32(out, {0x04034B50});
  put_description(out, member, extra_bytes + padding);
  out.append(member.name);
  put16(out, {zip64_field, 16});
  put64(out, {member.plain.byte_count, member.written_bytes});
  put16(out, {alignment_field, 2 + padding, 64});
  std::fill_n(out.extend(padding), padding, '\0');
  return out;
}

Bytes zip_directory(std::span<const ZipMember> members, std::uint64_t directory_offset) {
  constexpr std::uint64_t made_on_unix = 0x300 | zip64_version;
  constexpr std::uint64_t readable_file = std::uint64_t{0100644} << 16;
  Bytes out;
  for (const ZipMember& member : members) {
    put32(out, {0x02014B50});
    put16(out, {made_on_unix});
    put_description(out, member, 28);
    put16(out, {/*comment*/ 0, /*disk*/ 0, /*attributes*/ 0});
    put32(out, {readable_file, see_zip64});
    out.append(member.name);
    put16(out, {zip64_field, 24});
    put64(out, {member.plain.byte_count, member.written_bytes, member.header_offset});
  }
  const std::uint64_t directory_bytes = out.size();

  put32(out, {0x06064B50});
  put64(out, {/*size of the rest*/ 44});
  put16(out, {made_on_unix, zip64_version});
  put32(out, {/*disks*/ 0, 0});
  put64(out, {members.size(), members.size(), directory_bytes, directory_offset});

  put32(out, {0x07064B50, /*disk*/ 0});
  put64(out, {directory_offset + directory_bytes});
  put32(out, {/*disks*/ 1});

  put32(out, {0x06054B50});
  put16(out, {/*disks*/ 0, 0, members.size(), members.size()});
  put32(out, {directory_bytes, std::min<std::uint64_t>(directory_offset, see_zip64)});
  put16(out, {/*comment*/ 0});
  return out;
}

}  // namespace tokenloom
