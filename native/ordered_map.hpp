#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "native/threads.hpp"

namespace tokenloom {

/// How many results may exist at once. The spare ones are touched only while a commit stalls, as on a sync.
inline unsigned most_results(unsigned thread_count) { return 2 * thread_count + 12; }

/// A bounded, ordered parallel map. Each thread takes the next task, works on it while it is still in that
/// core's cache, and leaves the result to be committed in order by whichever thread finds it next in line.
/// Results are reused. The error thrown is the one that a single thread would have met.
///
///   bool next(Task&)                          one thread at a time; false when there are no more
///   void work(unsigned thread, Task&, Result&)
///   void commit(const Result&)                one thread at a time, in the tasks' order
template <typename Task, typename Result, typename Next, typename Work, typename Commit>
class OrderedMap {
 public:
  OrderedMap(const Next& next, const Work& work, const Commit& commit)
      : next_(next), work_(work), commit_(commit) {}

  void run(unsigned thread_count) {
    for (unsigned count = 0; count < most_results(thread_count); ++count)
      free_.push_back(std::make_unique<Slot>());
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    try {
      for (unsigned thread = 1; thread < thread_count; ++thread)
        threads.push_back(start_elsewhere([this, thread] { serve(thread); }));
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads give the same result.
    }
    serve(0);
    for (std::thread& thread : threads) thread.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr unsigned nobody = ~0U;

  struct Slot {
    Result result;
    std::exception_ptr failure;
    unsigned last_user = nobody;
  };

  template <typename Action>
  static std::exception_ptr attempt(const Action& action) {
    try {
      action();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void serve(unsigned thread) {
    Task task;
    while (std::unique_ptr<Slot> slot = take_slot(thread)) {
      std::unique_lock source = lock_eagerly(source_mutex_);
      bool found = false;
      if (!exhausted_) slot->failure = attempt([&] { found = next_(task); });
      exhausted_ = !found;
      const std::uint64_t number = next_number_++;
      source.unlock();
      if (found) slot->failure = attempt([&] { work_(thread, task, slot->result); });
      if (!found && !slot->failure) return give_back(std::move(slot));
      finish(number, std::move(slot));
    }
  }

  /// Null once the run has failed. A thread gets a slot that it has filled before if it can, since taking
  /// memory from another core's cache is slow.
  std::unique_ptr<Slot> take_slot(unsigned thread) {
    std::unique_lock lock = lock_eagerly(mutex_);
    slot_freed_.wait(lock, [&] { return failure_ || !free_.empty(); });
    if (failure_) return nullptr;
    auto found = std::ranges::find(free_.rbegin(), free_.rend(), thread, &Slot::last_user);
    if (found == free_.rend())
      found = std::ranges::find(free_.rbegin(), free_.rend(), nobody, &Slot::last_user);
    if (found == free_.rend()) found = free_.rbegin();
    std::unique_ptr<Slot> slot = std::move(*found);
    free_.erase(std::next(found).base());
    slot->last_user = thread;
    return slot;
  }

  void give_back(std::unique_ptr<Slot> slot) {
    const std::lock_guard lock(mutex_);
    free_.push_back(std::move(slot));
    slot_freed_.notify_one();
  }

  void finish(std::uint64_t number, std::unique_ptr<Slot> slot) {
    std::unique_lock lock = lock_eagerly(mutex_);
    finished_.emplace(number, std::move(slot));
    // The count moves on only after a commit, so no other thread finds a result next in line meanwhile.
    while (auto ready = finished_.extract(committed_)) {
      slot = std::move(ready.mapped());
      lock.unlock();
      if (!slot->failure) slot->failure = attempt([&] { commit_(slot->result); });
      lock = lock_eagerly(mutex_);
      if (slot->failure) {
        failure_ = slot->failure;
        slot_freed_.notify_all();
        return;
      }
      ++committed_;
      free_.push_back(std::move(slot));
      slot_freed_.notify_one();
    }
  }

  const Next& next_;
  const Work& work_;
  const Commit& commit_;

  std::mutex source_mutex_;
  bool exhausted_ = false;
  std::uint64_t next_number_ = 0;

  std::mutex mutex_;
  std::condition_variable slot_freed_;
  std::vector<std::unique_ptr<Slot>> free_;
  std::map<std::uint64_t, std::unique_ptr<Slot>> finished_;
  std::uint64_t committed_ = 0;
  std::exception_ptr failure_;
};

template <typename Task, typename Result, typename Next, typename Work, typename Commit>
void ordered_map(unsigned thread_count, const Next& next, const Work& work, const Commit& commit) {
  OrderedMap<Task, Result, Next, Work, Commit>(next, work, commit).run(thread_count);
}

}  // namespace tokenloom
