#include "native/disk_queue.hpp"

#include <system_error>

#ifdef __linux__
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace tokenloom {
namespace {

constexpr std::size_t most_threads = 4;
constexpr std::size_t most_unfinished = 6;
/// Pages cost nothing until they are written.
constexpr std::size_t blocks_at_once = 8;

/// Asks for a short time slice, with which Linux lets a thread that wakes go ahead of busy ones. Otherwise
/// the disk would stand idle for milliseconds.
void wake_promptly() {
#ifdef __linux__
  // As struct sched_attr, which older C libraries lack.
  struct {
    std::uint32_t size = 48;
    std::uint32_t policy = 0;
    std::uint64_t flags = 0;
    std::int32_t nice = 0;
    std::uint32_t priority = 0;
    std::uint64_t slice_nanoseconds = 0;
    std::uint64_t deadline = 0;
    std::uint64_t period = 0;
  } settings;
  if (syscall(SYS_sched_getattr, 0, &settings, sizeof settings, 0) != 0 || settings.policy != SCHED_OTHER)
    return;
  settings.slice_nanoseconds = 100'000;
  syscall(SYS_sched_setattr, 0, &settings, 0);
#endif
}

}  // namespace

DiskQueue::~DiskQueue() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  submitted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

char* DiskQueue::take_block() {
  const std::lock_guard lock(mutex_);
  if (free_blocks_.empty()) {
    char* start = memory_.emplace_back().room(blocks_at_once * block_bytes + alignment);
    start += -reinterpret_cast<std::uintptr_t>(start) % alignment;
    // Giving a block back must not fail.
    free_blocks_.reserve(memory_.size() * blocks_at_once);
    for (std::size_t block = blocks_at_once; block-- > 0;)
      free_blocks_.push_back(start + block * block_bytes);
  }
  char* const block = free_blocks_.back();
  free_blocks_.pop_back();
  return block;
}

void DiskQueue::give_back(char* block) {
  const std::lock_guard lock(mutex_);
  free_blocks_.push_back(block);
}

void DiskQueue::submit(char* block, std::function<void()> write) {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return unfinished_ < most_unfinished; });
  try {
    if (unfinished_ >= threads_.size() && threads_.size() < most_threads)
      threads_.emplace_back([this] { serve(); });
  } catch (const std::system_error&) {
    if (threads_.empty()) {
      write();
      return free_blocks_.push_back(block);
    }
  }
  requests_.push_back({block, std::move(write)});
  ++unfinished_;
  lock.unlock();
  submitted_.notify_one();
}

void DiskQueue::serve() {
  wake_promptly();
  std::unique_lock lock(mutex_);
  while (true) {
    submitted_.wait(lock, [&] { return stopping_ || !requests_.empty(); });
    if (requests_.empty()) return;
    const Request request = std::move(requests_.front());
    requests_.pop_front();
    lock.unlock();
    request.write();
    lock.lock();
    free_blocks_.push_back(request.block);
    --unfinished_;
    finished_.notify_all();
  }
}

}  // namespace tokenloom
