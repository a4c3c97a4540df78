#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/buffer.hpp"

namespace tokenloom {

/// Lends out blocks of memory, and runs the writes that empty them on a few threads, which do little but wait
/// for the disk. Thread-safe.
class DiskQueue {
 public:
  static constexpr std::size_t block_bytes = std::size_t{4} << 20;
  /// Of blocks in memory, and of the parts of a file that can be written around the page cache.
  static constexpr std::size_t alignment = 4096;

  DiskQueue() = default;
  DiskQueue(const DiskQueue&) = delete;
  DiskQueue& operator=(const DiskQueue&) = delete;
  ~DiskQueue();

  char* take_block();
  void give_back(char* block);
  /// Runs `write`, which must not throw, and then takes the block back. Waits while the disk is far behind.
  void submit(char* block, std::function<void()> write);

 private:
  struct Request {
    char* block;
    std::function<void()> write;
  };

  void serve();

  std::mutex mutex_;
  std::condition_variable submitted_;
  std::condition_variable finished_;
  std::vector<Bytes> memory_;
  std::vector<char*> free_blocks_;
  std::deque<Request> requests_;
  std::size_t unfinished_ = 0;
  std::vector<std::thread> threads_;
  bool stopping_ = false;
};

}  // namespace tokenloom
