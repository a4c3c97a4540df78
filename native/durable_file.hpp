#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "native/disk_queue.hpp"
#include "native/posix_file.hpp"

namespace tokenloom {

/// An output file that is on the disk once closed. Writes that follow on from one another are gathered into
/// blocks, which a DiskQueue writes while more are made. On a local disk they go around the page cache:
/// filling it would be a third of a job's work, and would push out the input.
class DurableFile : public PosixFile {
 public:
  enum class Caching : std::uint8_t { bypass, keep };

  DurableFile(int descriptor, const std::string& path, DiskQueue& queue, Caching caching);
  DurableFile(const DurableFile&) = delete;
  DurableFile& operator=(const DurableFile&) = delete;
  ~DurableFile() override;

  std::size_t read(std::uint64_t offset, std::span<char> into) override;
  /// A failure may show only in a later call.
  void write(std::uint64_t offset, std::string_view bytes) override;
  void close() override;

 private:
  /// Bytes from `begin` to `end` that were written one after another.
  struct Run {
    std::uint64_t begin;
    std::uint64_t end;
    std::uint64_t block_offset;  ///< Aligned. The block holds the run's bytes from here on.
    /// The first blocks are small, so that the disk starts early.
    std::size_t block_size = DiskQueue::block_bytes / 8;
    char* block = nullptr;
    std::string head{};  ///< What comes before the first aligned offset.
  };

  Run& run_for(std::uint64_t offset, std::size_t size);
  void submit_block(Run& run, std::size_t size);
  int write_block(std::uint64_t offset, std::string_view bytes) const;
  void wait_for_blocks();
  void throw_if_failed();
  void flush();

  DiskQueue& queue_;
  bool may_go_direct_;
  int direct_descriptor_ = -1;
  std::vector<Run> runs_;
  std::uint64_t submitted_blocks_ = 0;

  std::mutex mutex_;
  std::condition_variable block_written_;
  std::uint64_t written_blocks_ = 0;
  int failure_ = 0;  ///< The first errno.
};

}  // namespace tokenloom
