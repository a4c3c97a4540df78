#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace tokenloom::unicode {

/// Whether an extended grapheme cluster (UAX #29) starts or ends at `offset`, which lies between two
/// characters of valid UTF-8 or at either end.
bool is_grapheme_boundary(std::string_view text, std::size_t offset);

/// The few characters that join whatever follows them, even a space.
std::vector<char32_t> grapheme_prefixes();

}  // namespace tokenloom::unicode
