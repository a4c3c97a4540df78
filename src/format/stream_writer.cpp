#include "format/stream_writer.hpp"

namespace tokenloom {
namespace {

class StreamWriter : public ShardWriter {
 public:
  StreamWriter(std::unique_ptr<File> file, bool deflated) : file_(std::move(file)), deflated_(deflated) {
    if (deflated_) file_.append(gzip_header);
  }

  void append(const std::vector<Piece>& pieces, std::size_t /*row_count*/) override {
    file_.append(bytes_of(pieces[0].bytes), pieces[0].written);
    plain_.append(pieces[0].plain);
  }

  std::vector<Checksum> close() override {
    if (deflated_) file_.append(bytes_of(gzip_trailer(plain_)));
    return {file_.close()};
  }

 private:
  FileAppender file_;
  bool deflated_;
  Checksum plain_;
};

}  // namespace

Bytes gzip_trailer(const Checksum& plain) {
  Bytes trailer;
  trailer.append(deflate_stream_end);
  append_value(trailer, plain.crc);
  append_value(trailer, static_cast<std::uint32_t>(plain.byte_count));
  return trailer;
}

std::unique_ptr<ShardWriter> make_stream_writer(std::unique_ptr<File> file, bool deflated) {
  return std::make_unique<StreamWriter>(std::move(file), deflated);
}

}  // namespace tokenloom
