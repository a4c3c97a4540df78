#include "format/json_lines.hpp"

#include "base/concat.hpp"
#include "format/json_numbers.hpp"

namespace tokenloom {
namespace {

/// RFC 1952: deflate, no name, no date, an unknown system.
constexpr std::string_view gzip_header{"\x1F\x8B\x08\0\0\0\0\0\0\xFF", 10};

class JsonLinesWriter : public ShardWriter {
 public:
  JsonLinesWriter(std::unique_ptr<File> file, bool compress) : file_(std::move(file)), compress_(compress) {
    if (compress_) file_.append(gzip_header);
  }

  void append(const std::vector<Piece>& pieces) override {
    for (const Piece& piece : pieces) {
      file_.append(bytes_of(piece.bytes), piece.written);
      plain_.append(piece.plain);
    }
  }

  Checksum close() override {
    if (compress_) {
      Bytes trailer;
      trailer.append(deflate_stream_end);
      append_value(trailer, plain_.crc);
      append_value(trailer, static_cast<std::uint32_t>(plain_.byte_count));
      file_.append(bytes_of(trailer));
    }
    return file_.close();
  }

 private:
  FileAppender file_;
  bool compress_;
  Checksum plain_;
};

class JsonLinesFormat : public Format {
 public:
  JsonLinesFormat(Layout layout, bool compress) : layout_(std::move(layout)), compress_(compress) {
    for (const Field& field : layout_) {
      openings_.push_back(
          concat(openings_.empty() ? '{' : ',', '"', field.name, field.scalar ? "\":" : "\":["));
    }
  }

  std::string extension() const override { return compress_ ? ".jsonl.gz" : ".jsonl"; }

  void encode(Columns& columns, std::size_t row_count, std::vector<Piece>& pieces) override {
    pieces.resize(1);
    Bytes& out = pieces[0].bytes;
    out.clear();
    for (std::size_t row = 0; row < row_count; ++row) {
      for (std::size_t index = 0; index < layout_.size(); ++index) {
        const Field& field = layout_[index];
        out.append(openings_[index]);
        with_type(field.type, [&]<typename T>(T /*zero*/) {
          const T* values = reinterpret_cast<const T*>(columns[index].data());
          append_json_numbers(std::span(values + row * field.width, field.width), out);
        });
        if (!field.scalar) out.push_back(']');
      }
      out.append(std::string_view("}\n"));
    }
    pieces[0].seal(compress_ ? &deflater_ : nullptr);
  }

  std::unique_ptr<ShardWriter> open_shard(std::unique_ptr<File> file, std::uint64_t /*row_count*/,
                                          const Scratch& /*scratch*/) const override {
    return std::make_unique<JsonLinesWriter>(std::move(file), compress_);
  }

 private:
  Layout layout_;
  std::vector<std::string> openings_;
  bool compress_;
  Deflater deflater_;
};

}  // namespace

std::unique_ptr<Format> make_json_lines_format(const Layout& layout, bool compress) {
  return std::make_unique<JsonLinesFormat>(layout, compress);
}

}  // namespace tokenloom
