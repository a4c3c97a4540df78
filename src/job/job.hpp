#pragma once

#include <memory>

#include "job/schedule.hpp"

namespace tokenloom {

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
  /// tokenizer. Without `make_database` it refuses MindRecord. Without `make_schedule` a run starts afresh
  /// and does all; a host with a disk passes `schedule_on_disk`.
  Job(JobOptions options, std::shared_ptr<const Tokenizer> tokenizer, FileSystem& files,
      DatabaseMaker make_database = {}, const ScheduleMaker& make_schedule = {});
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() = default;

  /// Call first, and then whenever a stage's last result is committed. False once the run is over.
  bool next_stage();
  bool next_task(Task& task) { return stage_->next_task(task); }
  void commit(const Result& result);
  /// Call once a stage's last result is committed. If true, each worker that took part must run `task`, and
  /// the results must be committed, in any order.
  bool closing_task(Task& task) const { return stage_->closing_task(task); }

  /// About how much text the workers will get, as far as that is known.
  std::uint64_t expected_bytes() const;
  /// Changes only in `next_stage` and `commit`.
  const Progress& progress() const { return progress_; }
  const Outcome& outcome() const { return context_.outcome; }
  /// Null unless the job makes examples.
  Objective* objective() const { return context_.objective.get(); }
  /// The training examples. Null until the stage that plans them.
  Dataset* dataset() const { return schedule_->dataset(); }
  std::string manifest() const { return context_.manifest(); }

 private:
  std::vector<Input> list_inputs() const;

  JobContext context_;
  Progress progress_;
  // Declared before the stage, which may hold its files open, so that it is destroyed after it.
  std::unique_ptr<Schedule> schedule_;
  std::unique_ptr<Stage> stage_;
};

}  // namespace tokenloom
