#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

namespace tokenloom {

/// Starts the disk on output while more is being made, so that closing a file has little to wait for. Writes
/// happen one at a time, but this part of their cost, about a third, can be paid by any thread. Thread-safe.
class Writeback {
 public:
  void wrote(int descriptor, std::uint64_t byte_count);
  /// Call before closing a descriptor that was written.
  void forget(int descriptor);
  /// Cheap unless enough has been written since the last start.
  void start_if_due();

 private:
  std::mutex starting_;
  std::atomic<int> descriptor_ = -1;
  std::atomic<std::uint64_t> waiting_bytes_ = 0;
};

}  // namespace tokenloom
