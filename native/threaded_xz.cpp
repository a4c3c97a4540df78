// xz with threads cuts its input into blocks, and states each one's sizes in its header. liblzma can then
// give each block to a thread. The first block is taken as typical: liblzma keeps to the memory limit if it
// is not.

#include "native/threaded_xz.hpp"

#include <array>

#include "codecs/xz.hpp"

namespace tokenloom {
namespace {

constexpr std::uint64_t smallest_block_bytes = 1 << 16;

struct BlockCost {
  std::uint64_t file_bytes;
  std::uint64_t memory_bytes;
};

/// Empty if the first block is small, is damaged or does not state its sizes.
std::optional<BlockCost> cost_of_first_block(std::string_view start) {
  if (start.size() <= LZMA_STREAM_HEADER_SIZE) return std::nullopt;
  start.remove_prefix(LZMA_STREAM_HEADER_SIZE);
  const auto* header = reinterpret_cast<const std::uint8_t*>(start.data());
  std::array<lzma_filter, LZMA_FILTERS_MAX + 1> filters{};
  lzma_block block{};
  block.filters = filters.data();
  block.header_size = lzma_block_header_size_decode(*header);
  if (block.header_size > start.size() || lzma_block_header_decode(&block, nullptr, header) != LZMA_OK)
    return std::nullopt;
  const std::uint64_t window = lzma_raw_decoder_memusage(filters.data());
  lzma_filters_free(filters.data(), nullptr);
  // What is unknown or unsupported is the largest number.
  if (std::max({window, block.compressed_size, block.uncompressed_size}) > UINT32_MAX ||
      block.uncompressed_size < smallest_block_bytes) {
    return std::nullopt;
  }
  // A thread fills one block of text while its last waits to be taken.
  return BlockCost{block.compressed_size, window + block.compressed_size + 2 * block.uncompressed_size};
}

}  // namespace

std::unique_ptr<Decompressor> make_threaded_xz(std::string_view start, std::uint64_t file_bytes, Share most) {
  const std::optional<BlockCost> block = cost_of_first_block(start);
  if (!block) return nullptr;
  const std::uint64_t block_count =
      file_bytes > 0 ? (file_bytes + block->file_bytes / 2) / block->file_bytes : UINT64_MAX;
  const auto threads = static_cast<unsigned>(
      std::min({std::uint64_t{most.cores}, block_count, most.memory_bytes / block->memory_bytes}));
  if (threads < 2) return nullptr;
  const Share share{threads, threads * block->memory_bytes};
  return make_xz(
      [&](lzma_stream* stream, std::uint64_t window_limit, std::uint32_t flags) {
        lzma_mt options{};
        options.flags = flags;
        options.threads = share.cores;
        options.memlimit_threading = share.memory_bytes;
        options.memlimit_stop = window_limit;
        return lzma_stream_decoder_mt(stream, &options);
      },
      share);
}

}  // namespace tokenloom
