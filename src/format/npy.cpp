#include "format/npy.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {
namespace {

// Pickle protocol 3, with no memo. The module is "numpy.core", which NumPy 1.16 and NumPy 2 both load.
namespace pickle {

std::string word(std::uint32_t value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }
std::string integer(std::int64_t value) { return 'J' + word(static_cast<std::uint32_t>(value)); }
std::string sized(char opcode, std::string_view text) {
  return concat(opcode, word(static_cast<std::uint32_t>(text.size())), text);
}

std::string dtype(std::string_view code, std::string_view order, int flags) {
  return concat("cnumpy\ndtype\n", sized('X', code), "\x89\x88\x87R(", integer(3), sized('X', order), "NNN",
                integer(-1), integer(-1), integer(flags), "tb");
}

/// Up to the array's length.
std::string array_start() {
  return concat("cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\n", integer(0), '\x85',
                sized('B', "b"), "\x87R(", integer(1), 'J');
}

/// Up to the array's content.
std::string array_opening(std::uint32_t length, const std::string& type) {
  return concat(array_start(), word(length), '\x85', type, '\x89');
}

}  // namespace pickle

std::string type_code(const Field& field) {
  return concat(field.type == DataType::float32 ? 'f' : 'i', field.value_bytes());
}

class NpyWriter : public ShardWriter {
 public:
  NpyWriter(NewShard& shard, const Layout& layout) {
    for (std::size_t index = 0; index < layout.size(); ++index) {
      const std::string header = npy_header(layout[index], shard.row_count);
      shard.files[index]->reserve(header.size() + shard.row_count * layout[index].row_bytes());
      files_.emplace_back(std::move(shard.files[index])).append(header);
    }
  }

  void append(const std::vector<Piece>& pieces, std::size_t /*row_count*/) override {
    for (std::size_t index = 0; index < files_.size(); ++index)
      files_[index].append(bytes_of(pieces[index].bytes), pieces[index].written);
  }

  std::vector<Checksum> close() override {
    std::vector<Checksum> checksums;
    checksums.reserve(files_.size());
    for (FileAppender& file : files_) checksums.push_back(file.close());
    return checksums;
  }

 private:
  std::vector<FileAppender> files_;
};

class NpyFormat : public Format {
 public:
  explicit NpyFormat(Layout layout) : layout_(std::move(layout)) {}

  std::string shard_name(const std::string& stem) const override { return stem; }
  std::vector<std::string> file_names(const std::string& name) const override {
    std::vector<std::string> names;
    names.reserve(layout_.size());
    for (const Field& field : layout_) names.push_back(concat(name, '.', field.name, ".npy"));
    return names;
  }

  void encode(Columns& columns, std::size_t /*row_count*/, std::vector<Piece>& pieces) override {
    encode_npy_columns(layout_, columns, nullptr, pieces);
  }

  std::unique_ptr<ShardWriter> open_shard(NewShard shard) const override {
    return std::make_unique<NpyWriter>(shard, layout_);
  }

 private:
  Layout layout_;
};

void pickle_rows(const Field& field, const Column& column, Bytes& out) {
  std::string opening = pickled_row_opening(field);
  out.clear();
  for (std::size_t row = 0; row < column.row_ends.size(); ++row) {
    with_row(field, column, row, [&](auto values) {
      set_pickled_count(field, static_cast<std::uint32_t>(values.size()), opening);
      out.append(opening);
      out.append(bytes_of(values));
    });
    out.append(pickled_row_ending);
  }
}

}  // namespace

std::string npy_header(const Field& field, std::uint64_t row_count) {
  const bool has_width = !field.is_scalar() && !field.is_ragged();
  std::string text = concat("{'descr': '", field.is_ragged() ? "|O" : '<' + type_code(field),
                            "', 'fortran_order': False, 'shape': (", row_count, ',',
                            has_width ? concat(' ', field.width) : "", "), }");
  const std::string_view magic("\x93NUMPY\x01\x00", 8);
  text.append(63 - (magic.size() + 2 + text.size()) % 64, ' ');
  text += '\n';
  text = concat(magic, static_cast<char>(text.size() & 0xFF), static_cast<char>(text.size() >> 8), text);
  if (!field.is_ragged()) return text;
  if (row_count > INT32_MAX)
    throw Error(ErrorCode::limit, "a ragged array holds under 2^31 rows; raise --shards");
  return concat(text, "\x80\x03",
                pickle::array_opening(static_cast<std::uint32_t>(row_count), pickle::dtype("O8", "|", 63)),
                ']');
}

std::string npy_trailer(const Field& field) { return field.is_ragged() ? "tb." : ""; }

std::string pickled_row_opening(const Field& field) {
  return concat(pickle::array_opening(0, pickle::dtype(type_code(field), "<", 0)), pickle::sized('B', ""));
}

void set_pickled_count(const Field& field, std::uint32_t count, std::string& opening) {
  const std::uint32_t byte_count = count * static_cast<std::uint32_t>(field.value_bytes());
  std::memcpy(&opening[pickled_count_offset()], &count, sizeof count);
  std::memcpy(&opening[opening.size() - sizeof byte_count], &byte_count, sizeof byte_count);
}

std::size_t pickled_count_offset() {
  static const std::size_t offset = pickle::array_start().size();
  return offset;
}

void encode_npy_columns(const Layout& layout, Columns& columns, Deflater* deflater,
                        std::vector<Piece>& pieces) {
  pieces.resize(layout.size());
  for (std::size_t index = 0; index < layout.size(); ++index) {
    Bytes& out = pieces[index].bytes;
    layout[index].is_ragged() ? pickle_rows(layout[index], columns[index], out)
                              : out.swap(columns[index].values);
    pieces[index].seal(deflater);
  }
}

std::unique_ptr<Format> make_npy_format(const Layout& layout) {
  if (std::ranges::any_of(layout, &Field::is_ragged)) {
    throw Error(ErrorCode::bad_option,
                "--format npy holds only rows of one length, and this --layout has ragged ones; choose npz");
  }
  return std::make_unique<NpyFormat>(layout);
}

}  // namespace tokenloom
