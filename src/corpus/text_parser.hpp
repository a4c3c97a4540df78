#pragma once

#include <string_view>

#include "corpus/block_report.hpp"
#include "corpus/documents.hpp"

namespace tokenloom {

/// Finds the documents in a block of plain text whose lines end in line feeds. A document with invalid UTF-8
/// is a bad record. A document keeps the line ends inside it, but not its last unless it is a whole file.
BlockReport parse_text(std::string_view block, DocumentEnd document_end, DocumentBuilder& documents);

}  // namespace tokenloom
