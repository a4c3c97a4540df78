#pragma once

#include "format/format.hpp"

namespace tokenloom {

/// One JSON object a line, with the layout's fields. Compressed, the file is a single gzip member.
std::unique_ptr<Format> make_json_lines_format(const Layout& layout, bool compress);

}  // namespace tokenloom
