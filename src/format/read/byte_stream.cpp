#include "format/read/byte_stream.hpp"

#include <zlib.h>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace tokenloom {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;

}  // namespace

void expect_sound(bool holds, std::string_view otherwise) {
  if (!holds) throw Error(ErrorCode::bad_input, std::string(otherwise));
}

void ByteStream::Close::operator()(z_stream_s* stream) const {
  inflateEnd(stream);
  delete stream;
}

ByteStream::ByteStream(std::shared_ptr<File> file, Coding coding, std::uint64_t offset,
                       std::uint64_t byte_count)
    : file_(std::move(file)), offset_(offset), left_(byte_count) {
  if (coding == Coding::plain) return;
  inflater_.reset(new z_stream{});
  if (inflateInit2(inflater_.get(), coding == Coding::gzip ? 16 + MAX_WBITS : -MAX_WBITS) != Z_OK)
    throw std::bad_alloc();
}

std::size_t ByteStream::read_block(Bytes& into) {
  const auto wanted = static_cast<std::size_t>(std::min<std::uint64_t>(left_, block_bytes));
  const std::size_t size = file_->read(offset_, {into.room(wanted), wanted});
  into.extend(size);
  offset_ += size;
  left_ -= size;
  return size;
}

bool ByteStream::refill() {
  if (taken_ > 0) std::memmove(ready_.data(), ready_.data() + taken_, ready_.size() - taken_);
  ready_.resize(ready_.size() - std::exchange(taken_, 0));
  expect_sound(ready_.size() <= max_document_bytes, "a record is impossibly long");
  if (!inflater_) return read_block(ready_) > 0;

  inflater_->next_out = reinterpret_cast<Bytef*>(ready_.room(block_bytes));
  inflater_->avail_out = block_bytes;
  while (inflater_->avail_out == block_bytes && !inflated_all_) {
    if (inflater_->avail_in == 0) {
      compressed_.clear();
      inflater_->avail_in = static_cast<uInt>(read_block(compressed_));
      inflater_->next_in = reinterpret_cast<Bytef*>(compressed_.data());
    }
    const int status = inflate(inflater_.get(), Z_NO_FLUSH);
    expect_sound(status == Z_OK || status == Z_STREAM_END, "its compressed data is damaged or cut short");
    inflated_all_ = status == Z_STREAM_END;
  }
  ready_.extend(block_bytes - inflater_->avail_out);
  return inflater_->avail_out < block_bytes;
}

std::string_view ByteStream::take(std::uint64_t byte_count) {
  while (rest().size() < byte_count) expect_sound(refill(), "it ends early");
  const std::string_view bytes = rest().substr(0, static_cast<std::size_t>(byte_count));
  taken_ += bytes.size();
  return bytes;
}

std::string_view ByteStream::take_through(char delimiter) {
  for (std::size_t searched = 0;;) {
    const std::size_t at = rest().find(delimiter, searched);
    if (at != std::string_view::npos) return take(at + 1);
    searched = rest().size();
    expect_sound(refill(), "it ends early");
  }
}

}  // namespace tokenloom
