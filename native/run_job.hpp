#pragma once

#include <functional>
#include <memory>
#include <string>

#include "job/manifest.hpp"
#include "job/stage.hpp"

namespace tokenloom {

/// `source` is a file, a folder or, failing those, a Hugging Face name.
std::shared_ptr<const Tokenizer> load_tokenizer(const std::string& source, const TokenizerOptions& options);

/// The option, or else all the cores that this process may use.
unsigned thread_count(const JobOptions& options);

/// Runs a job on this machine's files and threads. `report` is called often, from one thread at a time, and
/// may throw to stop the run.
Outcome run_job(const JobOptions& options, const std::shared_ptr<const Tokenizer>& tokenizer,
                const std::function<void(const Progress&)>& report);

}  // namespace tokenloom
