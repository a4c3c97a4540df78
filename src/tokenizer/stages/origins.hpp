#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.hpp"
#include "unicode/normalize.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

/// The bytes from `begin` up to `end`.
using ByteSpan = unicode::Alignment;

inline ByteSpan byte_span(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

inline std::string_view part_of(std::string_view text, ByteSpan span) {
  return {text.data() + span.begin, span.end - span.begin};
}

/// For each byte of a text, the bytes of an earlier text that it stands for.
using Origins = Buffer<ByteSpan>;

/// Where the bytes of `span` came from.
inline ByteSpan origin_of(std::span<const ByteSpan> origins, ByteSpan span) {
  if (span.begin < span.end) return {origins[span.begin].begin, origins[span.end - 1].end};
  const std::uint32_t place = span.begin < origins.size() ? origins[span.begin].begin : origins.back().end;
  return {place, place};
}

/// Writes a new text made from `source`, with its origins there if they are wanted.
struct Rewriter {
  void put(std::string_view bytes, ByteSpan origin) const {
    out.append(bytes);
    if (origins != nullptr) std::fill_n(origins->extend(bytes.size()), bytes.size(), origin);
  }

  void copy(std::size_t begin, std::size_t end) const {
    if (origins == nullptr) return out.append({source.data() + begin, end - begin});
    while (begin < end) {
      const ByteSpan character = character_at(begin);
      put(part_of(source, character), character);
      begin = character.end;
    }
  }

  ByteSpan character_at(std::size_t offset) const {
    return byte_span(offset, offset + unicode::decode(source.data() + offset).size);
  }
  /// Empty at the start.
  ByteSpan character_before(std::size_t offset) const {
    return byte_span(offset == 0 ? 0 : offset - unicode::decode_before(source.data() + offset).size, offset);
  }

  std::string_view source;
  Bytes& out;
  Origins* origins;
};

/// What SentencePiece writes for a space: U+2581.
inline constexpr std::string_view space_mark = "▁";

}  // namespace tokenloom
