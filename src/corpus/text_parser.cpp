#include "corpus/text_parser.hpp"

#include "corpus/lines.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

BlockReport parse_text(std::string_view block, DocumentEnd document_end, DocumentBuilder& documents) {
  const auto is_valid = [](std::string_view text) {
    return unicode::find_invalid_utf8(text) == std::string_view::npos;
  };
  const bool all_valid = is_valid(block);
  BlockReport report;
  std::string_view document;
  bool damaged = false;
  const auto end_document = [&] {
    if (!document.empty() && !damaged) documents.add_document(document);
    document = {};
    damaged = false;
  };

  each_line(block, [&](std::string_view line) {
    ++report.line_count;
    if (!all_valid && !damaged && !is_valid(line)) {
      damaged = true;
      report.reject([&] { return describe_invalid_utf8(line); });
    }
    if (document_end == DocumentEnd::file) {
      document = block;
    } else if (is_blank(line)) {
      end_document();
    } else {
      document = {document.empty() ? line.data() : document.data(), line.data() + line.size()};
      if (document_end == DocumentEnd::line) end_document();
    }
  });
  end_document();
  return report;
}

}  // namespace tokenloom
