#include "corpus/whole_lines.hpp"

#include "corpus/lines.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

BlockReport take_whole_lines(Bytes& block, TextBatch& lines) {
  const auto is_valid = [](std::string_view text) {
    return unicode::find_invalid_utf8(text) == std::string_view::npos;
  };
  const std::string_view text = bytes_of(block);
  const bool all_valid = is_valid(text);
  BlockReport report;
  lines.clear();
  each_line(text, [&](std::string_view line) {
    ++report.line_count;
    const auto begin = static_cast<std::size_t>(line.data() - text.data());
    line = text.substr(begin, line.size() + 1);
    if (all_valid) {
      lines.ends.push_back(static_cast<std::uint32_t>(begin + line.size()));
    } else if (is_valid(line)) {
      lines.add(line);
    } else {
      report.reject([&] { return describe_invalid_utf8(line); });
    }
  });
  if (all_valid) lines.bytes.swap(block);
  return report;
}

}  // namespace tokenloom
