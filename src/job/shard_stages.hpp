#pragma once

#include <memory>

#include "dataset/dataset.hpp"
#include "job/output.hpp"
#include "job/stage.hpp"

namespace tokenloom {

/// Counts each window's examples, since equal shards need the total. Its tasks only mark progress.
class PlanStage : public Stage {
 public:
  explicit PlanStage(Dataset& dataset) : dataset_(dataset) {}

  Progress scope() const override { return {"Planning", "windows", 0, dataset_.window_count()}; }
  bool next_task(Task& task) override;
  void commit(const Result& /*result*/) override {}

 private:
  Dataset& dataset_;
};

/// Has workers render and encode the examples, and writes them as equal shards. References must outlive it.
class WriteStage : public Stage {
 public:
  WriteStage(Dataset& dataset, const Layout& layout, const FormatOptions& options, Output& output,
             Outcome& outcome);

  Progress scope() const override { return {"Writing", "examples", 0, dataset_.size()}; }
  bool next_task(Task& task) override;
  void commit(const Result& result) override;

 private:
  std::uint64_t shard_start(std::uint64_t shard) const;

  Dataset& dataset_;
  std::unique_ptr<Format> format_;
  Output& output_;
  Outcome& outcome_;
  std::uint64_t shard_count_;
  std::uint64_t rows_per_task_;

  std::uint64_t gathering_shard_ = 0;
  std::uint64_t gathered_ = 0;

  std::unique_ptr<ShardWriter> writer_;
  std::uint64_t written_ = 0;
};

}  // namespace tokenloom
