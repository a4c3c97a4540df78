#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "dataset/dataset.hpp"
#include "job/output.hpp"
#include "job/read_stage.hpp"
#include "store/hold_out.hpp"
#include "store/megatron_writer.hpp"
#include "train/trainer.hpp"

namespace tokenloom {

/// An empty store, cut into extents as these options need.
std::unique_ptr<TokenStore> make_token_store(const JobOptions& options, const Tokenizer& tokenizer,
                                             const Scratch& scratch);

/// A whole run, as steps for a host to drive:
///
///     while (job.next_stage()) {
///       while (job.next_task(task)) {
///         worker.run(task, result);
///         job.commit(result);
///       }
///       if (job.closing_task(task)) { the same with that task, once for each worker }
///     }
///
/// The host may run tasks at once on any Workers made from the same options and tokenizer, if it commits
/// their results in the tasks' order. One thread may be in `next_task` while another is in `commit`. After an
/// error, destroy the job: that removes its unfinished files.
class Job {
 public:
  /// Checks all that can be checked before work starts. `files` must outlive the job. `train` has no
  /// tokenizer. Without `make_database` it refuses MindRecord.
  Job(JobOptions options, std::shared_ptr<const Tokenizer> tokenizer, FileSystem& files,
      DatabaseMaker make_database = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() = default;

  /// Call first, and then whenever a stage's last result is committed. False once the output is complete.
  bool next_stage();
  bool next_task(Task& task) { return stage_->next_task(task); }
  void commit(const Result& result);
  /// Call once a stage's last result is committed. If true, each worker that took part must run `task`, and
  /// the results must be committed, in any order.
  bool closing_task(Task& task) const { return stage_->closing_task(task); }

  /// Changes only in `next_stage` and `commit`.
  const Progress& progress() const { return progress_; }
  const Outcome& outcome() const { return outcome_; }
  /// Null unless the job makes examples.
  Objective* objective() const { return objective_.get(); }
  /// The training examples. Null until the stage that plans them.
  Dataset* dataset() const { return training_.dataset.get(); }
  std::string manifest() const {
    return write_manifest(options_, tokenizer_.get(), objective_.get(), outcome_);
  }

 private:
  /// Does serial work, and returns the stage that follows it, if any.
  using Step = std::function<std::unique_ptr<Stage>()>;

  /// The documents for training, or those that are held out.
  struct Split {
    std::unique_ptr<TokenStore> store;
    std::unique_ptr<Dataset> dataset;
  };

  std::vector<Input> list_inputs() const;
  void store_tokens(const Result& result);
  void plan_store_steps();
  void plan_training_steps();
  void plan_dataset_steps(std::uint64_t input_bytes);
  std::unique_ptr<Stage> plan_split(Split& split);
  bool is_already_done(const ReadStage& reading);
  /// Throws if the earlier output is not this job's. Its inputs are compared only if they are given.
  void protect_earlier_output(const std::optional<std::vector<FileRecord>>& inputs) const;

  JobOptions options_;
  std::shared_ptr<const Tokenizer> tokenizer_;
  FileSystem& files_;
  DatabaseMaker make_database_;
  std::unique_ptr<Objective> objective_;
  std::unique_ptr<Format> format_;
  Outcome outcome_;
  Progress progress_;

  // Declared before all that holds its files open, so that it is destroyed after them.
  std::unique_ptr<Output> output_;
  std::unique_ptr<File> standard_output_;
  std::unique_ptr<MegatronWriter> kept_store_;
  Split training_;
  Split validation_;
  std::optional<HoldOut> hold_out_;
  std::unique_ptr<Trainer> trainer_;
  std::unique_ptr<Stage> first_stage_;
  std::unique_ptr<Stage> stage_;
  std::deque<Step> steps_;
};

}  // namespace tokenloom
