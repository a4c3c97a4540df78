// Workers could take turns to unpack, but a decoder's window would then move between their caches for each
// block, and all would wait while one decodes a large page.

#include "native/read_ahead.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "native/run_job.hpp"

namespace tokenloom {
namespace {

constexpr std::size_t most_waiting_bytes = std::size_t{8} << 20;

class ReadAhead {
 public:
  explicit ReadAhead(BlockSource source) : source_(std::move(source)), thread_([this] { produce(); }) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead() {
    {
      const std::lock_guard lock(mutex_);
      stopped_ = true;
    }
    has_room_.notify_one();
    thread_.join();
  }

  bool next(Bytes& block, Checksum& checksum) {
    std::unique_lock lock(mutex_);
    has_block_.wait(lock, [this] { return !waiting_.empty(); });
    Item& item = waiting_.front();
    if (item.failure) std::rethrow_exception(item.failure);
    checksum = item.checksum;
    if (!item.found) return false;
    waiting_bytes_ -= item.block.size();
    block.swap(item.block);
    // Otherwise each buffer would in time grow to the longest document.
    if (item.block.capacity() <= most_waiting_bytes / 8) spare_.push_back(std::move(item.block));
    waiting_.pop_front();
    // Waking it for each block would cost more than the block.
    if (waiting_bytes_ <= most_waiting_bytes / 2) has_room_.notify_one();
    return true;
  }

 private:
  struct Item {
    Bytes block;
    Checksum checksum;
    bool found = false;
    std::exception_ptr failure;
  };

  void produce() {
    std::unique_lock lock(mutex_);
    for (bool found = true; found;) {
      has_room_.wait(lock, [this] { return stopped_ || waiting_bytes_ < most_waiting_bytes; });
      if (stopped_) return;
      Item item;
      if (!spare_.empty()) {
        item.block.swap(spare_.back());
        spare_.pop_back();
      }
      lock.unlock();
      try {
        item.found = source_(item.block, item.checksum);
      } catch (...) {
        item.failure = std::current_exception();
      }
      lock.lock();
      found = item.found;
      waiting_bytes_ += item.block.size();
      waiting_.push_back(std::move(item));
      has_block_.notify_one();
    }
  }

  BlockSource source_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_block_;
  std::deque<Item> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<Bytes> spare_;
  bool stopped_ = false;
  std::thread thread_;  ///< Last, since it starts at once.
};

}  // namespace

unsigned core_count() {
  static const unsigned count = thread_count(JobOptions(JobKind::encode));
  return count;
}

BlockSource read_ahead(BlockSource source) {
  if (core_count() == 1) return source;
  return [ahead = std::make_shared<ReadAhead>(std::move(source))](Bytes& block, Checksum& checksum) {
    return ahead->next(block, checksum);
  };
}

}  // namespace tokenloom
