#include "native/threads.hpp"

#include <hwy/cache_control.h>

#include <chrono>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace tokenloom {

std::thread start_elsewhere(std::function<void()> work) {
  std::thread thread(std::move(work));
#ifdef __linux__
  cpu_set_t allowed;
  const int own = sched_getcpu();
  if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return thread;
  cpu_set_t others = allowed;
  CPU_CLR(own, &others);
  if (pthread_setaffinity_np(thread.native_handle(), sizeof others, &others) == 0)
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
  return thread;
}

std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
  using Clock = std::chrono::steady_clock;
  std::unique_lock lock(mutex, std::try_to_lock);
  if (lock) return lock;
  for (const auto deadline = Clock::now() + std::chrono::microseconds(200); Clock::now() < deadline;) {
    for (int turn = 0; turn < 16; ++turn) hwy::Pause();
    if (lock.try_lock()) return lock;
  }
  lock.lock();
  return lock;
}

}  // namespace tokenloom
