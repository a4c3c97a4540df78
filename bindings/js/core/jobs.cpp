#include "base/compact_build.hpp"
#include "base/json.hpp"
#include "core/convert.hpp"
#include "core/host_file_system.hpp"
#include "core/options.hpp"
#include "core/tokenizer.hpp"
#include "job/memory_dataset.hpp"
#include "job/resume/on_disk.hpp"
#include "job/summary.hpp"
#include "job/wire.hpp"

namespace tokenloom::js {
namespace {

/// What decides a job's bytes, less its inputs.
struct Setup {
  /// `handle` is the address of a TokenizerHandle, or 0.
  Setup(const std::string& job, const val& arguments, std::uintptr_t handle)
      : options(JobOptions::parse(job_named(job), arguments_from(arguments))),
        // NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript has only numbers.
        tokenizer(handle != 0 ? reinterpret_cast<const TokenizerHandle*>(handle)->tokenizer : nullptr) {}

  JobOptions options;
  std::shared_ptr<const Tokenizer> tokenizer;
};

struct WorkerHandle {
  explicit WorkerHandle(const Setup& setup) : worker(setup.options, setup.tokenizer) {}

  Worker worker;
  Task task;
  Result result;
  Bytes message;
};

struct JobHandle {
  JobHandle(Setup job_setup, const val& host, const ScheduleMaker& make_schedule = {})
      : setup(std::move(job_setup)),
        files(make_host_file_system(host)),
        job(setup.options, setup.tokenizer, *files, {}, make_schedule),
        local(setup) {}

  Setup setup;
  std::unique_ptr<FileSystem> files;
  Job job;
  WorkerHandle local;
  std::deque<Result> own_results;
};

struct DatasetHandle {
  DatasetHandle(const Setup& setup, const val& host)
      : files(make_host_file_system(host)),
        dataset(setup.options, setup.tokenizer, *files),
        epoch(setup.options.mlm.epoch) {}

  std::unique_ptr<FileSystem> files;
  MemoryDataset dataset;
  std::uint64_t epoch;
};

std::shared_ptr<WorkerHandle> create_worker(const std::string& job, const val& arguments,
                                            std::uintptr_t tokenizer) {
  return std::make_shared<WorkerHandle>(Setup(job, arguments, tokenizer));
}

template <typename Handle>
std::shared_ptr<Handle> create(const std::string& job, const val& arguments, std::uintptr_t tokenizer,
                               const val& host) {
  return std::make_shared<Handle>(Setup(job, arguments, tokenizer), host);
}

/// `machine` has `threads`, and the function `processorSeconds`.
std::shared_ptr<JobHandle> create_job_on_disk(const std::string& job, const val& arguments,
                                              std::uintptr_t tokenizer, const val& host, const val& machine) {
  return std::make_shared<JobHandle>(Setup(job, arguments, tokenizer), host,
                                     schedule_on_disk({machine["threads"].as<unsigned>(), [machine] {
                                                         return machine["processorSeconds"]().as<double>();
                                                       }}));
}

val run_task(WorkerHandle& handle, const val& task) {
  copy_from(task, handle.message);
  wire::unpack(bytes_of(handle.message), handle.task);
  handle.worker.run(handle.task, handle.result);
  wire::pack(handle.result, handle.message);
  return byte_view(bytes_of(handle.message));
}

bool next_stage(JobHandle& handle) { return handle.job.next_stage(); }

/// Does the next task here, without packing it. Its result waits for `commit_own`.
bool run_own(JobHandle& handle) {
  WorkerHandle& local = handle.local;
  if (!handle.job.next_task(local.task)) return false;
  local.worker.run(local.task, handle.own_results.emplace_back(std::move(local.result)));
  return true;
}

void commit_own(JobHandle& handle) {
  handle.local.result = std::move(handle.own_results.front());
  handle.own_results.pop_front();
  handle.job.commit(handle.local.result);
}

val next_task(JobHandle& handle) {
  WorkerHandle& local = handle.local;
  // A task is reused, and would otherwise carry an earlier stage's data along.
  local.task.block.clear();
  local.task.tokens.clear();
  local.task.window = {};
  if (!handle.job.next_task(local.task)) return {};
  wire::pack(local.task, local.message);
  return byte_view(bytes_of(local.message));
}

void commit(JobHandle& handle, const val& result) {
  WorkerHandle& local = handle.local;
  copy_from(result, local.message);
  wire::unpack(bytes_of(local.message), local.result);
  handle.job.commit(local.result);
}

/// For each of the other workers, if the stage has one.
val closing_task(JobHandle& handle) {
  Task task;
  if (!handle.job.closing_task(task)) return {};
  wire::pack(task, handle.local.message);
  return byte_view(bytes_of(handle.local.message));
}

void close_own(JobHandle& handle) {
  Task task;
  Result result;
  if (!handle.job.closing_task(task)) return;
  handle.local.worker.run(task, result);
  handle.job.commit(result);
}

val progress(JobHandle& handle) {
  const Progress& progress = handle.job.progress();
  val object = val::object();
  object.set("activity", std::string(progress.activity));
  object.set("unit", std::string(progress.unit));
  object.set("done", number(progress.done));
  object.set("total", number(progress.total));
  return object;
}

std::string report(JobHandle& handle) {
  const Outcome& outcome = handle.job.outcome();
  const JsonWriter writer;
  writer.root().text("manifest", handle.job.manifest());
  writer.root().flag("alreadyDone", outcome.already_done);
  const JsonNode lines = writer.root().array("summary");
  for (const SummaryLine& line : summarize(handle.setup.options, handle.setup.tokenizer.get(), outcome)) {
    const JsonNode node = lines.object();
    node.text("label", line.label);
    node.text("text", line.text);
  }
  return writer.compact();
}

std::string describe_dataset(DatasetHandle& handle) {
  const JsonWriter writer;
  writer.root().count("length", handle.dataset.size());
  writer.root().count("epoch", handle.epoch);
  const JsonNode fields = writer.root().array("fields");
  for (const Field& field : handle.dataset.layout()) {
    const JsonNode node = fields.object();
    node.text("name", field.name);
    node.text("dtype", name_of(field.type));
    node.flag("scalar", field.is_scalar());
    node.count("width", field.width);
  }
  return writer.compact();
}

/// The address and size in bytes of each field's row.
val get_example(DatasetHandle& handle, double index, double epoch) {
  static Buffer<std::uint32_t> places;
  places.clear();
  for (const auto& column : handle.dataset.get(whole(index), whole(epoch))) {
    places.push_back(reinterpret_cast<std::uintptr_t>(column.values.data()));
    places.push_back(column.values.size());
  }
  return view_of(places);
}

void write_files(DatasetHandle& handle) { handle.dataset.write_files(); }

}  // namespace

/// This takes milliseconds, so the facade calls it only before the first job.
extern "C" EMSCRIPTEN_KEEPALIVE void bind_jobs() {
  bind_options();
  emscripten::function("createJob", guarded<create<JobHandle>>);
  emscripten::function("createDataset", guarded<create<DatasetHandle>>);
  emscripten::class_<JobHandle> job("Job");
  job.smart_ptr<std::shared_ptr<JobHandle>>("JobPointer")
      .function("nextStage", guarded<next_stage>)
      .function("runOwn", guarded<run_own>)
      .function("commitOwn", guarded<commit_own>)
      .function("closeOwn", guarded<close_own>)
      .function("progress", guarded<progress>)
      .function("report", guarded<report>);
  emscripten::class_<DatasetHandle>("Dataset")
      .smart_ptr<std::shared_ptr<DatasetHandle>>("DatasetPointer")
      .function("describe", guarded<describe_dataset>)
      .function("get", guarded<get_example>)
      .function("writeFiles", guarded<write_files>);

  // For threads and disks.
  if (is_compact_build()) return;
  job.function("nextTask", guarded<next_task>)
      .function("commit", guarded<commit>)
      .function("closingTask", guarded<closing_task>);
  emscripten::function("createJobOnDisk", guarded<create_job_on_disk>);
  emscripten::function("createWorker", guarded<create_worker>);
  emscripten::class_<WorkerHandle>("Worker")
      .smart_ptr<std::shared_ptr<WorkerHandle>>("WorkerPointer")
      .function("run", guarded<run_task>);
}

}  // namespace tokenloom::js
