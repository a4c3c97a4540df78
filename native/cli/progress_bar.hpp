#pragma once

#include <chrono>
#include <string>

#include "job/stage.hpp"

namespace tokenloom {

/// One line that fits `columns`: the activity, a bar, the rate and the time left.
std::string progress_line(const Progress& progress, double seconds, std::size_t columns);

/// Keeps a progress line on standard error, and wipes it when destroyed.
class ProgressBar {
 public:
  explicit ProgressBar(bool visible) : visible_(visible) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  bool visible_;
  bool drawn_ = false;
  std::string_view activity_;
  Clock::time_point activity_start_;
  Clock::time_point last_drawn_ = Clock::now();
};

}  // namespace tokenloom
