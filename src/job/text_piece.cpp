#include "job/text_piece.hpp"

#include "base/json.hpp"

namespace tokenloom {
namespace {

/// A small file is not. A stream, whose size is 0, could keep one waiting after an error.
bool is_worth_a_thread(const Input& input) { return input.byte_count > 1 << 17; }

/// Taken as text, JSON Lines would teach a model their syntax.
bool starts_with_record(std::string_view block, const std::string& text_field) {
  if (!block.starts_with('{')) return false;
  try {
    const JsonDocument record(block.substr(0, block.find_first_of("\r\n")), "", ErrorCode::bad_input);
    return record.root()[text_field] || record.root()[text_field.substr(0, text_field.find('.'))];
  } catch (const Error&) {
    return false;
  }
}

Task::Kind task_kind(BlockKind block, bool is_first) {
  if (block == BlockKind::text) return Task::Kind::text;
  if (block == BlockKind::json_lines) return Task::Kind::json_lines;
  if (block == BlockKind::cells) return Task::Kind::cells;
  return is_first ? Task::Kind::tsv_start : Task::Kind::tsv;
}

}  // namespace

TextPiece::TextPiece(FileSystem& files, const Input& input, const InputPiece& piece,
                     const JobOptions& options, Share most)
    : input_(input), options_(options.corpus), at_start_(piece.begin == 0) {
  OpenInput open = open_input(files, input, piece, options_, RecordReader::default_block_bytes, most);
  kind_ = open.kind;
  share_ = open.share;
  blocks_ = [reader = std::shared_ptr(std::move(open.reader))](Bytes& block, Checksum& checksum) {
    const bool found = reader->next(block);
    checksum = reader->checksum();
    return found;
  };
  const Codecs* codecs = files.codecs();
  if (share_.cores > 0 && is_worth_a_thread(input) && options.threads != 1U && codecs->read_ahead != nullptr)
    blocks_ = codecs->read_ahead(std::move(blocks_));
}

// An Arrow batch may be as large as its file.
bool TextPiece::suits_reading_early(const Input& input, const CorpusOptions& options) {
  return input.kind == Input::Kind::file && is_worth_a_thread(input) &&
         (has_compressed_name(input.path) || options.format_of(input.path) == InputFormat::parquet);
}

bool TextPiece::next(Task& task, Checksum& checksum) {
  const bool found = blocks_(task.block, checksum);
  task.place.amount = checksum.byte_count - std::exchange(bytes_handed_out_, checksum.byte_count);
  if (!found) return false;
  if (at_start_ && kind_ == BlockKind::text && !options_.input_format &&
      starts_with_record(bytes_of(task.block), options_.text_field)) {
    throw Error(
        ErrorCode::bad_input,
        "this looks like JSON Lines; pass --input-format jsonl, or --input-format text to take it as it is",
        {input_.shown_path(), 1});
  }
  task.kind = task_kind(kind_, std::exchange(at_start_, false));
  return true;
}

}  // namespace tokenloom
