#pragma once

#include <functional>
#include <map>

#include "base/spool.hpp"
#include "job/task.hpp"

namespace tokenloom {

/// Results that came before their turn, in a queue for each source.
class HeldResults {
 public:
  /// Without this, they all stay in memory.
  void spill_to(Scratch scratch) { scratch_ = std::move(scratch); }
  bool can_spill() const { return scratch_ != nullptr; }

  void add(const Result& result);
  /// Hands over the source's `count` oldest, or all if it has fewer. It must have one.
  void release(std::uint64_t source, std::size_t count, const std::function<void(const Result&)>& sink);

 private:
  struct Queue {
    Spool bytes;  ///< Of each result, its size and then itself.
    std::uint64_t taken_bytes = 0;
  };

  Scratch scratch_;
  std::map<std::uint64_t, Queue> queues_;
  Bytes packed_;
  Result unpacked_;
};

}  // namespace tokenloom
