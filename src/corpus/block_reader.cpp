#include "corpus/block_reader.hpp"

#include <array>
#include <utility>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "corpus/lines.hpp"

namespace tokenloom {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t sniffed_bytes = 4096;

/// Without a byte-order mark such text is often valid UTF-8. Its zero bytes, all on one side, give it away.
bool looks_like_utf16(std::string_view start) {
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return true;
  std::array<std::size_t, 2> zeros{};
  for (std::size_t index = 0; index < start.size(); ++index) zeros[index % 2] += start[index] == 0 ? 1U : 0U;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  return (more >= 2 && more * 64 >= start.size() && fewer * 8 <= more) ||
         (fewer + more) * 3 > start.size() * 2;
}

void refuse_unless_text(std::string_view start, const std::string& path) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> unpackers = {{
      {"\x1F\x8B"sv, "gzip"},
      {"\x28\xB5\x2F\xFD"sv, "zstd"},
      {"\xFD\x37zXZ"sv, "xz"},
      {"1AY&SY"sv, "bzip2"},
  }};
  for (const auto& [magic, program] : unpackers) {
    // bzip2 puts its level between two signatures.
    if (!start.substr(start.starts_with("BZh") && start.size() > 4 ? 4 : 0).starts_with(magic)) continue;
    throw Error(
        ErrorCode::unsupported,
        concat("the file is compressed; unpack it, or pipe `", program, " -dc` into - with --input-format"),
        {path});
  }
  if (start.starts_with("PAR1\x15") || start.starts_with("PK\x03\x04") || start.starts_with("ARROW1\0\0"sv)) {
    throw Error(ErrorCode::unsupported,
                "this is a Parquet, Arrow or ZIP file; convert it to text or JSON Lines", {path});
  }
  constexpr std::size_t tar_magic_offset = 257;
  const std::string_view tar_magic = start.substr(std::min(tar_magic_offset, start.size()), 8);
  if (tar_magic == "ustar  \0"sv || tar_magic.starts_with("ustar\0"sv))
    throw Error(ErrorCode::unsupported, "this is a tar archive; unpack it, and name the folder", {path});
  if (start.starts_with("MMIDIDX\0\0"sv)) {
    throw Error(ErrorCode::not_found, "this token store's .bin file is missing", {path});
  }
  if (looks_like_utf16(start)) {
    throw Error(ErrorCode::bad_input,
                "the file is UTF-16, UTF-32 or binary; save it as UTF-8 (iconv -f UTF-16 -t UTF-8)",
                {path, 1});
  }
}

bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

/// The offset after the last line end that closes a record, searching no further back than `from`; 0 if none
/// does.
std::size_t last_record_end(std::string_view text, std::size_t from, DocumentEnd record_end) {
  if (record_end == DocumentEnd::file) return 0;
  // A final CR may be half of a CRLF.
  if (text.ends_with('\r')) text.remove_suffix(1);
  for (std::size_t end = text.size(); end > from; --end) {
    if (!ends_line(text[end - 1])) continue;
    if (record_end == DocumentEnd::line) return end;
    std::size_t line_end = end - 1;
    if (text[line_end] == '\n' && line_end > 0 && text[line_end - 1] == '\r') --line_end;
    std::size_t line_start = line_end;
    while (line_start > 0 && !ends_line(text[line_start - 1])) --line_start;
    if (is_blank(text.substr(line_start, line_end - line_start))) return end;
    end = line_start + 1;
  }
  return 0;
}

}  // namespace

BlockReader::BlockReader(std::unique_ptr<File> file, std::string path, DocumentEnd record_end,
                         std::size_t block_bytes)
    : file_(std::move(file)), path_(std::move(path)), record_end_(record_end), block_bytes_(block_bytes) {
  Bytes start;
  read_more(start, sniffed_bytes);
  const std::string_view text = bytes_of(start);
  refuse_unless_text(text, path_);
  carried_.append(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

void BlockReader::read_more(Bytes& block, std::size_t byte_count) {
  if (at_end_) return;
  char* start = block.room(byte_count);
  const std::size_t size = file_->read(checksum_.byte_count, {start, byte_count});
  block.set_end(start + size);
  checksum_.append({start, size});
  at_end_ = size < byte_count;
}

bool BlockReader::next(Bytes& block) {
  block.clear();
  block.append(carried_);
  carried_.clear();
  std::size_t cut = 0;
  while (cut == 0 && !at_end_) {
    // One byte back, for a CR that was last.
    const std::size_t searched = block.empty() ? 0 : block.size() - 1;
    read_more(block, block_bytes_);
    cut = last_record_end(bytes_of(block), searched, record_end_);
    if (cut == 0 && block.size() > max_document_bytes) {
      throw Error(
          ErrorCode::limit,
          concat("the document at byte ", checksum_.byte_count - block.size(),
                 " is longer than the limit of 1 GiB; if each line is a document, pass --documents line"),
          {path_});
    }
  }
  if (!at_end_) {
    carried_.append(bytes_of(block).substr(cut));
    block.resize(cut);
  }
  return !block.empty();
}

}  // namespace tokenloom
