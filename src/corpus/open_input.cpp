#include "corpus/open_input.hpp"

#include "base/compact_build.hpp"
#include "base/error.hpp"
#include "corpus/block_reader.hpp"
#include "corpus/csv_reader.hpp"
#include "corpus/table_reader.hpp"
#include "corpus/tsv_parser.hpp"

namespace tokenloom {
namespace {

/// Parquet is decoded about as fast as gzip, a page at a time.
constexpr Share table_share{3, std::uint64_t{16} << 20};

/// Whether a tab-separated file is a table with a text column, and not lines of pairs.
bool goes_by_column(std::string_view start, const CorpusOptions& options) {
  if (options.records == Records::documents) return true;
  if (options.records == Records::dialogues || options.input_format || options.header == false) return false;
  start.remove_prefix(std::min(start.find_first_not_of("\r\n"), start.size()));
  const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
  return has_column(line, '\t', options.text_field) &&
         (options.text_field != CorpusOptions().text_field || !is_pair_header(line));
}

}  // namespace

void check_input(FileSystem& files, const Input& input, const CorpusOptions& options) {
  if (!holds_table(options.format_of(input.path))) return;
  table_library(files, input.shown_path());
  if (input.kind == Input::Kind::stream) {
    throw Error(ErrorCode::unsupported, "Parquet and Arrow cannot be read from a pipe; name the file",
                {input.shown_path()});
  }
}

OpenInput open_input(FileSystem& files, const Input& input, const InputPiece& piece,
                     const CorpusOptions& options, std::size_t block_bytes, Share most) {
  const InputFormat format = options.format_of(input.path);
  if (holds_table(format))
    return {read_table(files, input.path, options.text_field, block_bytes), BlockKind::cells, table_share};

  const DocumentEnd record_end = options.record_end(format);
  std::unique_ptr<File> file = files.open(input.path);
  const ByteRange range = is_compact_build() ? ByteRange() : locate_piece(*file, piece, record_end);
  ByteSource source(std::move(file), input.shown_path(), files.codecs(), range, most, input.byte_count);
  const Share share = source.share();
  if (format == InputFormat::csv || (format == InputFormat::tsv && goes_by_column(source.start(), options))) {
    if (is_compact_build()) {
      throw Error(ErrorCode::unsupported, "reading a column needs the command line, Python or `run` in Node",
                  {source.path()});
    }
    CsvRules rules{options.text_field, format == InputFormat::csv ? ',' : '\t',
                   options.quoted.value_or(true)};
    return {std::make_unique<CsvReader>(std::move(source), std::move(rules), block_bytes), BlockKind::cells,
            share};
  }
  const BlockKind kind = format == InputFormat::text    ? BlockKind::text
                         : format == InputFormat::jsonl ? BlockKind::json_lines
                                                        : BlockKind::tsv;
  return {std::make_unique<BlockReader>(std::move(source), record_end, block_bytes), kind, share};
}

}  // namespace tokenloom
