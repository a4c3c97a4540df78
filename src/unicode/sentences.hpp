#pragma once

// Both functions take time linear in the text, which must be valid UTF-8 and under 4 GiB. They may read the
// 64 bytes past its end (a Buffer has them), but what lies there never matters.

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace tokenloom::unicode {

/// Appends the byte offset of each sentence boundary of UAX #29 after 0, as ICU 78's root break iterator
/// finds them. The last is `text.size()`; empty text has none.
void find_sentence_breaks(std::string_view text, Buffer<std::uint32_t>& breaks);

/// Appends `offset` + the end of each sentence. The last ends at `text.size()`; empty text has none.
///
/// These are the boundaries above with two changes. One after an abbreviation or initial ("Dr. Smith") is
/// dropped, unless the line ends there. And each moves back before the whitespace (`is_trimmed_space`) that
/// precedes it, so a sentence keeps the whitespace before it, and none is only whitespace unless the whole
/// text is.
void split_sentences(std::string_view text, std::uint32_t offset, Buffer<std::uint32_t>& ends);

}  // namespace tokenloom::unicode
