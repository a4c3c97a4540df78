#include "format/shelve.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"
#include "corpus/lines.hpp"
#include "format/json_lines.hpp"
#include "format/stream_writer.hpp"

namespace tokenloom {
namespace {

// A worker's piece is some records with commas between them. The writer adds the punctuation around pieces.
class ShelveWriter : public ShardWriter {
 public:
  ShelveWriter(NewShard& shard, std::uint32_t chunk_size)
      : values_(std::move(shard.files[0])),
        keys_(std::move(shard.files[1])),
        meta_(std::move(shard.files[2])),
        chunk_size_(chunk_size),
        rows_left_(shard.row_count) {
    const JsonWriter meta;
    meta.root().count("n_example", shard.row_count);
    meta.root().count("chunk_size", chunk_size);
    if (shard.describe) shard.describe(meta.root());
    // DialoGPT indents by four.
    each_line(meta.pretty(), [&](std::string_view line) {
      meta_.append(concat(line.starts_with(' ') ? "  " : "", line, '\n'));
    });
  }

  void append(const std::vector<Piece>& pieces, std::size_t row_count) override {
    if (chunk_rows_ == 0) begin_chunk();
    add(Piece::of(chunk_rows_ == 0 ? "[" : ",", &deflater_));
    add(pieces[0]);
    chunk_rows_ += row_count;
    rows_left_ -= row_count;
    if (chunk_rows_ == chunk_size_ || rows_left_ == 0) end_chunk();
  }

  std::vector<Checksum> close() override {
    values_->close();
    return {finished_, keys_.close(), meta_.close()};
  }

 private:
  static constexpr std::size_t opening_bytes = pickled_bytes_opening.size() + sizeof(std::uint32_t);

  void finish(std::string_view bytes) {
    values_->write(finished_.byte_count, bytes);
    finished_.append(bytes);
  }

  void add(const Piece& piece) {
    values_->write(finished_.byte_count + opening_bytes + gzip_.byte_count, bytes_of(piece.bytes));
    gzip_.append(piece.written);
    json_.append(piece.plain);
  }
  void add_framing(std::string_view bytes) {
    Piece piece = Piece::of(bytes, nullptr);
    piece.plain = {};
    add(piece);
  }

  void begin_chunk() {
    finish(std::string(static_cast<std::size_t>((0 - finished_.byte_count) % shelve_alignment), '\0'));
    gzip_ = json_ = {};
    add_framing(gzip_header);
  }

  void end_chunk() {
    add(Piece::of("]", &deflater_));
    add_framing(bytes_of(gzip_trailer(json_)));
    if (gzip_.byte_count > UINT32_MAX)
      throw Error(ErrorCode::limit, "a shelve's chunk passes the limit of 4 GiB; lower --chunk-size");
    const std::uint64_t start = finished_.byte_count;
    Bytes opening;
    opening.append(pickled_bytes_opening);
    append_value(opening, static_cast<std::uint32_t>(gzip_.byte_count));
    finish(bytes_of(opening));
    finished_.append(gzip_);
    finish(".");
    keys_.append(concat("'chunk_", chunk_count_++, "', (", start, ", ", finished_.byte_count - start, ")\n"));
    chunk_rows_ = 0;
  }

  std::unique_ptr<File> values_;
  FileAppender keys_;
  FileAppender meta_;
  std::uint64_t chunk_size_;
  std::uint64_t rows_left_;
  Deflater deflater_;
  Checksum finished_;  ///< Of all before the open chunk.
  Checksum gzip_;      ///< Of the open chunk so far, and `json_` of its content.
  Checksum json_;
  std::uint64_t chunk_rows_ = 0;
  std::uint64_t chunk_count_ = 0;
};

class ShelveFormat : public Format {
 public:
  ShelveFormat(Layout layout, std::uint32_t chunk_size)
      : layout_(std::move(layout)), chunk_size_(chunk_size) {}

  // There is only one shard of each kind, so its number says nothing.
  std::string shard_name(const std::string& stem) const override {
    return stem.starts_with("part-") ? "db" : stem.substr(0, stem.rfind('-'));
  }
  std::vector<std::string> file_names(const std::string& name) const override {
    return {name + ".dat", name + ".dir", name == "db" ? "meta.json" : name + ".meta.json"};
  }

  void encode(Columns& columns, std::size_t row_count, std::vector<Piece>& pieces) override {
    pieces.resize(1);
    Bytes& out = pieces[0].bytes;
    out.clear();
    append_json_records(layout_, columns, row_count, ',', out);
    out.resize(out.size() - 1);
    pieces[0].seal(&deflater_);
  }

  std::unique_ptr<ShardWriter> open_shard(NewShard shard) const override {
    return std::make_unique<ShelveWriter>(shard, chunk_size_);
  }

 private:
  Layout layout_;
  std::uint32_t chunk_size_;
  Deflater deflater_;
};

}  // namespace

std::unique_ptr<Format> make_shelve_format(const Layout& layout, std::uint32_t chunk_size) {
  return std::make_unique<ShelveFormat>(layout, chunk_size);
}

}  // namespace tokenloom
