#pragma once

#include "format/format.hpp"

namespace tokenloom {

/// Appends each example as a JSON object with the layout's fields, and `terminator` after it.
void append_json_records(const Layout& layout, const Columns& columns, std::size_t row_count, char terminator,
                         Bytes& out);

/// One JSON object a line. Compressed, the file is a single gzip member.
std::unique_ptr<Format> make_json_lines_format(const Layout& layout, bool compress);

}  // namespace tokenloom
