#include "job/job.hpp"

#include "format/mindrecord.hpp"

namespace tokenloom {

Job::Job(JobOptions options, std::shared_ptr<const Tokenizer> tokenizer, FileSystem& files,
         DatabaseMaker make_database, const ScheduleMaker& make_schedule)
    : context_{std::move(options), std::move(tokenizer), files, std::move(make_database)} {
  const JobOptions& settled = context_.options;
  context_.objective = make_objective(settled, context_.tokenizer);
  if (context_.objective) context_.format = make_format(settled.format, context_.objective->layout(), &files);
  if (settled.format.format == Container::mindrecord) {
    if (!context_.make_database) refuse_without_sqlite();
    context_.make_database();
  }
  if (!make_schedule && (settled.scale.stage || settled.scale.dry_run))
    throw Error(ErrorCode::unsupported, "--stage and --dry-run are for runs on a disk");
  context_.inputs = list_inputs();
  schedule_ = make_schedule ? make_schedule(context_) : std::make_unique<Schedule>(context_);
  schedule_->begin();
}

std::vector<Input> Job::list_inputs() const {
  // Running again must not take the first run's output for input, wherever it lies.
  const OutputNames names(context_.options, context_.format.get());
  FileSystem& files = context_.files;
  const auto is_own_output = [&](const std::string& path) {
    return context_.options.writes_files() && names.is_ours(base_name(path)) &&
           files.status(names.folder()).kind == FileStatus::Kind::folder &&
           files.canonical(parent_folder(path)) == files.canonical(names.folder());
  };
  return find_inputs(files, context_.options.inputs, is_own_output);
}

std::uint64_t Job::expected_bytes() const {
  if (context_.options.scale.dry_run) return 0;
  std::uint64_t total = 0;
  for (const Input& input : context_.inputs) {
    if (input.kind != Input::Kind::store) total += input.byte_count;
  }
  return total / context_.options.scale.task_count;
}

bool Job::next_stage() {
  stage_.reset();
  stage_ = schedule_->next_stage();
  if (stage_) progress_ = stage_->scope();
  return stage_ != nullptr;
}

void Job::commit(const Result& result) {
  stage_->commit(result);
  context_.outcome.counts += result.counts;
  progress_.done += result.place.amount;
}

}  // namespace tokenloom
