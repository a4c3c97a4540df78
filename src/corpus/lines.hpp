#pragma once

#include <algorithm>
#include <string_view>

#include "base/buffer.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {

/// Calls `visit` with each line, less its line feed.
template <typename Visit>
void each_line(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    visit(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

/// Whether a line is all whitespace. It need not be valid UTF-8.
bool is_blank(std::string_view line);

/// Turns each CRLF and each lone CR into a line feed.
void unify_line_ends(Bytes& text);

}  // namespace tokenloom
