#include "base/spool.hpp"

#include "base/error.hpp"

namespace tokenloom {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;

}  // namespace

void Spool::expect(std::uint64_t byte_count) {
  if (!file_) tail_.reserve(static_cast<std::size_t>(std::min<std::uint64_t>(byte_count, memory_limit_)));
}

void Spool::spill(std::string_view bytes) {
  file_->write(spilled_, bytes);
  spilled_ += bytes.size();
}

void Spool::append(std::string_view bytes) {
  if (tail_.size() + bytes.size() <= memory_limit_) {
    tail_.append(bytes);
    return;
  }
  if (!file_) file_ = scratch_();
  spill(bytes_of(tail_));
  spill(bytes);
  // From now on memory only gathers small writes.
  tail_.clear();
  if (memory_limit_ > block_bytes) {
    tail_ = Bytes();
    memory_limit_ = block_bytes;
  }
}

void Spool::read(std::uint64_t offset, std::span<char> into) const {
  if (offset < spilled_) {
    const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), spilled_ - offset));
    if (file_->read(offset, into.first(size)) != size)
      throw Error(ErrorCode::io, "a temporary file was cut short");
    into = into.subspan(size);
    offset += size;
  }
  if (!into.empty())
    bytes_of(tail_).copy(into.data(), into.size(), static_cast<std::size_t>(offset - spilled_));
}

void Spool::each_block(const std::function<void(std::string_view)>& visit) const {
  Bytes block;
  for (std::uint64_t offset = 0; offset < size(); offset += block.size()) {
    block.resize(static_cast<std::size_t>(std::min<std::uint64_t>(block_bytes, size() - offset)));
    read(offset, block);
    visit(bytes_of(block));
  }
}

}  // namespace tokenloom
