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
  struct Destination {
    const JobOptions& options;
    const Objective& objective;
    const Format& format;
    const DatabaseMaker& make_database;
    Output& output;
    Outcome& outcome;
  };

  WriteStage(Dataset& dataset, bool held_out, const Destination& to);

  Progress scope() const override { return {"Writing", "examples", 0, dataset_.size()}; }
  bool next_task(Task& task) override;
  void commit(const Result& result) override;

 private:
  std::uint64_t shard_start(std::uint64_t shard) const;
  void open_shard(std::size_t shard);

  Dataset& dataset_;
  bool held_out_;
  Destination to_;
  std::vector<std::string> shard_names_;
  std::uint64_t rows_per_task_;

  std::uint64_t gathering_shard_ = 0;
  std::uint64_t gathered_ = 0;

  std::unique_ptr<ShardWriter> writer_;
  std::uint64_t written_ = 0;
};

}  // namespace tokenloom
