#include "job/memory_dataset.hpp"

#include "base/concat.hpp"

namespace tokenloom {

MemoryDataset::MemoryDataset(const JobOptions& options, const std::shared_ptr<const Tokenizer>& tokenizer,
                             FileSystem& files)
    : job_(options, tokenizer, files), worker_(options, tokenizer) {
  while (dataset_ == nullptr) {
    if (!job_.next_stage()) {
      throw Error(ErrorCode::bad_option, concat(name_of(options.kind), " has no examples to make"));
    }
    dataset_ = job_.dataset();
    if (dataset_ != nullptr) dataset_->keep_windows();
    run_stage();
  }
}

void MemoryDataset::run_stage() {
  Task task;
  Result result;
  while (job_.next_task(task)) {
    worker_.run(task, result);
    job_.commit(result);
  }
}

const Columns& MemoryDataset::get(std::uint64_t index, std::uint64_t epoch) {
  if (index >= size()) {
    throw Error(ErrorCode::bad_option, concat("there is no example ", index, "; the dataset has ", size()));
  }
  dataset_->gather(index, 1, row_);
  Counts unused;
  render_columns(*job_.objective(), row_, epoch, columns_, unused);
  return columns_;
}

const Outcome& MemoryDataset::write_files() {
  if (files_ == Files::broken) {
    throw Error(ErrorCode::io, "writing this dataset's files has failed before; make the dataset again");
  }
  if (files_ == Files::unwritten) {
    files_ = Files::broken;
    while (job_.next_stage()) run_stage();
    files_ = Files::written;
  }
  return job_.outcome();
}

}  // namespace tokenloom
