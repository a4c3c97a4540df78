#pragma once

#include <cstdint>
#include <memory>

#include "job/job.hpp"
#include "job/worker.hpp"

namespace tokenloom {

/// The examples of any job that makes them, in any order. It is that very job, paused before it writes, so
/// its examples are those of the shards. Not for use from several threads.
class MemoryDataset {
 public:
  /// Reads, tokenizes and plans all the inputs. `files` must outlive the dataset.
  MemoryDataset(const JobOptions& options, const std::shared_ptr<const Tokenizer>& tokenizer,
                FileSystem& files);

  std::uint64_t size() const { return dataset_->size(); }
  const Layout& layout() const { return job_.objective()->layout(); }

  /// One example, valid until the next call. Its cost does not depend on which came before. The shards
  /// hold the options' epoch. Throws bad_option past the end.
  const Columns& get(std::uint64_t index, std::uint64_t epoch);
  /// Lets the job write its shards and manifest, unless it has done so already.
  const Outcome& write_files();

 private:
  void run_stage();

  Job job_;
  Worker worker_;
  Dataset* dataset_ = nullptr;
  enum class Files : std::uint8_t { unwritten, broken, written } files_ = Files::unwritten;
  RowBatch row_;
  Columns columns_;
};

}  // namespace tokenloom
