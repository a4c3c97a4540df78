#pragma once

#include <memory>
#include <string>

#include "job/cache/mapped_dataset.hpp"
#include "job/job_options.hpp"

namespace tokenloom {

struct CacheRequest {
  const JobOptions& options;  ///< Of a job that makes examples. Its output is the cache's folder.
  std::shared_ptr<const Tokenizer> tokenizer;
  bool held_out = false;  ///< Whether to take the validation documents.
  std::string build{};    ///< Tells this program from others that may share the folder.
};

/// Finds a dataset's tokens and plan in the cache, and makes whichever is missing or damaged. Its example i
/// is row i of the job's shards. Of processes that ask at once, one works and the others wait. A stream is
/// tokenized every time, since only its content can name it.
MappedDataset cache_dataset(CacheHost& host, const CacheRequest& request);

}  // namespace tokenloom
