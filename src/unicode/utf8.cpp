#include "unicode/utf8.hpp"

#include <simdjson.h>

namespace tokenloom::unicode {
namespace {

struct Sequence {
  std::size_t size;  ///< If not valid: the longest start of a valid sequence, or else one byte.
  bool valid;
};

/// By table 3-7 of the Unicode Standard, whose limits on the second byte rule out overlong forms, surrogates
/// and values past U+10FFFF.
Sequence sequence_at(std::string_view bytes, std::size_t offset) {
  const auto lead = static_cast<unsigned char>(bytes[offset]);
  if (lead < 0x80) return {1, true};
  if (lead < 0xC2 || lead > 0xF4) return {1, false};

  unsigned lowest = 0x80;
  unsigned highest = 0xBF;
  if (lead == 0xE0) lowest = 0xA0;
  if (lead == 0xED) highest = 0x9F;
  if (lead == 0xF0) lowest = 0x90;
  if (lead == 0xF4) highest = 0x8F;
  const std::size_t full_size = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  for (std::size_t size = 1; size < full_size; ++size) {
    if (offset + size == bytes.size()) return {size, false};
    const auto byte = static_cast<unsigned char>(bytes[offset + size]);
    if (byte < lowest || byte > highest) return {size, false};
    lowest = 0x80;
    highest = 0xBF;
  }
  return {full_size, true};
}

std::size_t skip_valid(std::string_view bytes, std::size_t offset) {
  while (offset < bytes.size()) {
    const Sequence sequence = sequence_at(bytes, offset);
    if (!sequence.valid) break;
    offset += sequence.size;
  }
  return offset;
}

}  // namespace

std::size_t find_invalid_utf8(std::string_view bytes) {
  if (bytes.empty() || simdjson::validate_utf8(bytes.data(), bytes.size())) return std::string_view::npos;
  return skip_valid(bytes, 0);
}

void append_lossy(std::string& out, std::string_view bytes) {
  std::size_t copied = 0;
  // Only the first search is vectorised: it reads all of its input, so repeating it would be quadratic.
  for (std::size_t invalid = find_invalid_utf8(bytes); invalid < bytes.size();
       invalid = skip_valid(bytes, copied)) {
    out += bytes.substr(copied, invalid - copied);
    append(out, U'\uFFFD');
    copied = invalid + sequence_at(bytes, invalid).size;
  }
  out += bytes.substr(copied);
}

}  // namespace tokenloom::unicode
