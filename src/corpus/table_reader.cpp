#include "corpus/table_reader.hpp"

#include <algorithm>
#include <vector>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "corpus/cells.hpp"
#include "corpus/fields.hpp"
#include "corpus/table_column.hpp"

namespace tokenloom {
namespace {

/// The numbers of the members that `field` leads through. A member with the whole name wins over a struct.
std::vector<std::size_t> find_path(const ArrowSchema& table, const std::string& field) {
  std::vector<std::size_t> path;
  std::string outer;
  for (const ArrowSchema* type = &table;; type = type->children[path.back()]) {
    std::vector<std::string> names;
    std::optional<std::size_t> inner;
    for (const ArrowSchema* member : std::span(type->children, static_cast<std::size_t>(type->n_children))) {
      names.push_back(outer + (member->name != nullptr ? member->name : ""));
      if (member->format == std::string_view("+s") && leads_into(names.back(), field))
        inner = names.size() - 1;
    }
    const bool is_here = !inner || std::ranges::count(names, field) > 0;
    path.push_back(is_here ? find_column(names, field) : *inner);
    if (is_here) return path;
    outer = names[path.back()] + '.';
  }
}

class TableReader : public RecordReader {
 public:
  TableReader(FileSystem& files, const std::string& path, const std::string& field, std::size_t block_bytes)
      : column_(files, path),
        members_(find_path(column_.schema(), field)),
        null_cause_(concat("the column ", in_quotes(field), " holds a null in this row")),
        path_(path),
        file_(files.open(path)),
        file_bytes_(files.status(path).byte_count),
        block_bytes_(block_bytes) {
    const ArrowSchema* type = &column_.schema();
    for (const std::size_t member : members_) type = type->children[member];
    holds_lists_ = ArrowValue::is_list(*type);
    if (!ArrowValue::is_text(holds_lists_ ? *type->children[0] : *type)) {
      throw Error(
          ErrorCode::bad_input,
          concat("the column ", in_quotes(field), " holds neither strings nor lists of strings",
                 type->format == std::string_view("+s") ? "; name one of its fields after a dot" : ""));
    }
    if (const std::optional<std::uint64_t> rows_before = column_.find_long_rows(field)) {
      throw Error(ErrorCode::limit,
                  "a document in the row group that starts here is longer than the limit of 1 GiB",
                  {path, *rows_before + 1});
    }
  }

  bool next(Bytes& block) override {
    block.clear();
    try {
      while (block.size() < block_bytes_ && add_row(block)) {
      }
    } catch (const Error& error) {
      rethrow_at({path_, error.code() == ErrorCode::limit ? row_number_ : 0}, error);
    }
    follow_in_file(block);
    return !block.empty();
  }

  const Checksum& checksum() const override { return checksum_; }

 private:
  bool add_row(Bytes& block) {
    ++row_number_;
    const std::optional<ArrowValue> row = column_.next(members_[0]);
    if (!row) return false;
    const std::size_t before = block.size();
    CellWriter cell(block);
    if (fill(cell, *row, 1)) {
      cell.finish(holds_lists_ ? CellHeader::Kind::sentences : CellHeader::Kind::text);
    } else {
      cell.reject(null_cause_);
    }
    column_.count_bytes(block.size() - before);
    return true;
  }

  /// False if it meets a null.
  bool fill(CellWriter& cell, const ArrowValue& value, std::size_t depth) const {
    if (value.is_null()) return false;
    if (depth < members_.size()) return fill(cell, value.member(members_[depth]), depth + 1);
    if (!holds_lists_) {
      const std::optional<std::string_view> text = value.text();
      cell.append(text.value_or(""));
      return text.has_value();
    }
    bool is_whole = true;
    value.each_element([&](const ArrowValue& element) {
      const std::optional<std::string_view> text = element.is_null() ? std::nullopt : element.text();
      cell.append_sentence(text.value_or(""));
      is_whole &= text.has_value();
    });
    return is_whole;
  }

  /// The library reads only our column, but the manifest wants the whole file's checksum. Keeping in step
  /// with the rows makes that a measure of progress too, and lets both reads share the page cache.
  void follow_in_file(const Bytes& block) {
    const double share = std::min(column_.share_taken(), 1.0);
    const std::uint64_t goal =
        block.empty() ? UINT64_MAX : static_cast<std::uint64_t>(share * static_cast<double>(file_bytes_));
    chunk_.resize(std::size_t{1} << 16);
    for (std::size_t size = 1; size > 0 && checksum_.byte_count < goal;
         checksum_.append({chunk_.data(), size}))
      size = file_->read(checksum_.byte_count, chunk_);
  }

  TableColumn column_;
  std::vector<std::size_t> members_;
  bool holds_lists_ = false;
  std::string null_cause_;
  std::string path_;
  std::unique_ptr<File> file_;
  std::uint64_t file_bytes_;
  std::size_t block_bytes_;
  std::uint64_t row_number_ = 0;
  Bytes chunk_;
  Checksum checksum_;
};

}  // namespace

std::unique_ptr<RecordReader> read_table(FileSystem& files, const std::string& path,
                                         const std::string& text_field, std::size_t block_bytes) {
  table_library(files, path);
  try {
    return std::make_unique<TableReader>(files, path, text_field, block_bytes);
  } catch (const Error& error) {
    rethrow_at({path}, error);
  }
}

}  // namespace tokenloom
