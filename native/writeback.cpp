#include "native/writeback.hpp"

#include <fcntl.h>

namespace tokenloom {

void Writeback::wrote(int descriptor, std::uint64_t byte_count) {
  descriptor_ = descriptor;
  waiting_bytes_ += byte_count;
}

void Writeback::forget(int descriptor) {
  const std::lock_guard lock(starting_);
  descriptor_.compare_exchange_strong(descriptor, -1);
}

void Writeback::start_if_due() {
#ifdef __linux__
  constexpr std::uint64_t due_bytes = std::uint64_t{4} << 20;
  if (waiting_bytes_ < due_bytes) return;
  const std::unique_lock lock(starting_, std::try_to_lock);
  if (!lock) return;
  waiting_bytes_ = 0;
  // A failure shows again when the file is closed.
  if (const int descriptor = descriptor_; descriptor >= 0)
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

}  // namespace tokenloom
