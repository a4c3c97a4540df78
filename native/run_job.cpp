#include "native/run_job.hpp"

#include <sched.h>

#include <ctime>
#include <fstream>
#include <thread>

#include "job/job.hpp"
#include "job/resume/on_disk.hpp"
#include "job/tokenizer_files.hpp"
#include "job/worker.hpp"
#include "native/hub.hpp"
#include "native/ordered_map.hpp"
#include "native/sqlite.hpp"
#include "tokenizer/shared_cache.hpp"

namespace tokenloom {

TokenizerFiles find_tokenizer(const std::string& source) {
  PosixFileSystem files;
  const bool from_hub = files.status(source).kind == FileStatus::Kind::missing && is_hub_name(source);
  return read_tokenizer_files(files, from_hub ? fetch_from_hub(source).string() : source);
}

std::shared_ptr<const Tokenizer> load_tokenizer(const std::string& source, const TokenizerOptions& options) {
  return Tokenizer::load(find_tokenizer(source), options);
}

unsigned thread_count(const JobOptions& options) {
  if (options.threads) return *options.threads;
  unsigned count = std::thread::hardware_concurrency();
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = static_cast<unsigned>(CPU_COUNT(&allowed));
  // A container sees all of its host's cores, but may have the time of only a few.
  unsigned quota = 0;
  unsigned period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    count = std::min(count, (quota + period - 1) / period);
  }
#endif
  return std::max(count, 1U);
}

namespace {

using Commit = std::function<void(const Result&)>;

/// A worker for each thread, made when that first gets a task.
class Crew {
 public:
  Crew(const JobOptions& options, std::shared_ptr<const Tokenizer> tokenizer, unsigned threads,
       std::uint64_t input_bytes)
      : options_(options),
        tokenizer_(std::move(tokenizer)),
        workers_(threads),
        caches_(SharedCache::count_for(threads)),
        bytes_per_cache_(input_bytes / caches_.size()) {
    if (threads > 1) std::ranges::generate(caches_, [] { return std::make_shared<SharedCache>(); });
  }

  void run_tasks(const std::function<bool(Task&)>& next, const Commit& commit) {
    ordered_map<Task, Result>(
        thread_count(), next,
        [this](unsigned thread, Task& task, Result& result) { worker(thread).run(task, result); }, commit);
  }

  void close_stage(const Job& job, const Commit& commit) {
    if (Task task; !job.closing_task(task)) return;
    struct Closing {
      Task task;
      std::unique_ptr<Worker>* worker;
    };
    std::size_t next = 0;
    ordered_map<Closing, Result>(
        thread_count(),
        [&](Closing& closing) {
          closing.worker = workers_.data() + next;
          return next++ < workers_.size() && job.closing_task(closing.task);
        },
        [](unsigned /*thread*/, Closing& closing, Result& result) {
          result = {};
          if (*closing.worker) (*closing.worker)->run(closing.task, result);
        },
        commit);
  }

 private:
  unsigned thread_count() const { return static_cast<unsigned>(workers_.size()); }

  Worker& worker(unsigned thread) {
    if (!workers_[thread]) {
      workers_[thread] = std::make_unique<Worker>(
          options_, tokenizer_, caches_[thread / SharedCache::most_encoders], bytes_per_cache_);
    }
    return *workers_[thread];
  }

  const JobOptions& options_;
  std::shared_ptr<const Tokenizer> tokenizer_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<std::shared_ptr<SharedCache>> caches_;
  std::uint64_t bytes_per_cache_;
};

}  // namespace

Outcome run_job(const JobOptions& options, const std::shared_ptr<const Tokenizer>& tokenizer,
                const Report& report, PosixFileSystem&& files) {
  const Machine machine{thread_count(options),
                        [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }};
  Job job(options, tokenizer, files, make_sqlite_database, schedule_on_disk(machine));
  Crew crew(options, tokenizer, machine.threads, job.expected_bytes());
  const Commit commit = [&](const Result& result) {
    job.commit(result);
    report(job.progress());
  };
  while (job.next_stage()) {
    report(job.progress());
    crew.run_tasks([&](Task& task) { return job.next_task(task); }, commit);
    crew.close_stage(job, commit);
  }
  return job.outcome();
}

void run_stage(Stage& stage, const JobOptions& options, const std::shared_ptr<const Tokenizer>& tokenizer,
               const Report& report) {
  Progress progress = stage.scope();
  Crew crew(options, tokenizer, thread_count(options), progress.total);
  report(progress);
  const Commit commit = [&](const Result& result) {
    stage.commit(result);
    progress.done += result.place.amount;
    report(progress);
  };
  crew.run_tasks([&](Task& task) { return stage.next_task(task); }, commit);
}

}  // namespace tokenloom
