#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "dataset/objective.hpp"

namespace tokenloom {

/// The examples of a store, numbered window after window. One window is in memory at a time, so reading in
/// order is what is fast. The store and the objective must outlive it.
class Dataset {
 public:
  Dataset(const TokenStore& store, const Objective& objective, const DatasetOptions& options);

  /// Makes reading in any order fast, by keeping each window in memory once it is planned.
  void keep_windows() { kept_.resize(window_count()); }

  /// Plans one more window to learn its length; false once all are counted. Comes before `size` and `gather`.
  /// Throws bad_input if in the end there is no example.
  bool count_next_window();
  std::size_t window_count() const { return shares_.size(); }
  std::size_t counted_windows() const { return first_examples_.size() - 1; }
  /// Of the window that was just counted, with its rows in their final order.
  const Plan& last_plan() const { return plan_; }

  std::uint64_t size() const { return first_examples_.back(); }
  /// What planning has left out.
  const Counts& skipped() const { return skipped_; }
  /// Replaces `batch` with up to `count` examples from `first` on. It stops at the end of that example's
  /// window.
  void gather(std::uint64_t first, std::uint64_t count, RowBatch& batch);

 private:
  void plan_window(std::size_t index);

  const TokenStore& store_;
  const Objective& objective_;
  std::optional<std::uint64_t> shuffle_seed_;
  std::vector<WindowShare> shares_;
  std::vector<std::uint64_t> first_examples_{0};
  std::optional<std::size_t> planned_;
  Counts skipped_;
  Window window_;
  Plan plan_;
  std::vector<std::optional<std::pair<Window, Plan>>> kept_;  ///< Empty unless windows are kept.
};

}  // namespace tokenloom
