#include "format/deflate.hpp"

#include <zlib.h>

#include <new>

namespace tokenloom {

void Deflater::Close::operator()(z_stream_s* stream) const {
  deflateEnd(stream);
  delete stream;
}

void Deflater::compress(std::string_view bytes, Bytes& piece) {
  if (stream_) {
    deflateReset(stream_.get());
  } else {
    std::unique_ptr<z_stream_s, Close> stream(new z_stream{});
    if (deflateInit2(stream.get(), Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
    stream_ = std::move(stream);
  }
  // The bound leaves out the few bytes of the flush's empty block.
  piece.resize(deflateBound(stream_.get(), bytes.size()) + 16);
  stream_->next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream_->avail_in = static_cast<uInt>(bytes.size());
  stream_->next_out = reinterpret_cast<Bytef*>(piece.data());
  stream_->avail_out = static_cast<uInt>(piece.size());
  deflate(stream_.get(), Z_SYNC_FLUSH);
  piece.resize(piece.size() - stream_->avail_out);
}

}  // namespace tokenloom
