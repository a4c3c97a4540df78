#pragma once

#include <memory>
#include <optional>

#include "corpus/json_lines_parser.hpp"
#include "job/job_options.hpp"
#include "job/task.hpp"
#include "tokenizer/encoder.hpp"
#include "train/word_counter.hpp"

namespace tokenloom {

/// Does a job's tasks. A result depends on its task alone, never on which worker did it or on what it did
/// before, except that word counts are held back and handed on in bulk. Each thread needs its own.
class Worker {
 public:
  /// The last two are for its Encoder, and change only its speed.
  Worker(JobOptions options, std::shared_ptr<const Tokenizer> tokenizer,
         std::shared_ptr<SharedCache> shared_cache = {}, std::uint64_t expected_bytes = 0);

  /// It may take the task's memory.
  void run(Task& task, Result& result);

 private:
  void read_block(Task& task, Result& result);
  void parse_documents(const Task& task, Result& result);
  void count_words(Task& task, Result& result);
  void use_tokens(Result& result);
  void print_texts(Result& result);
  Objective& objective();
  void render_rows(const RowBatch& rows, Result& result);

  JobOptions options_;
  std::shared_ptr<const Tokenizer> tokenizer_;
  std::shared_ptr<SharedCache> shared_cache_;
  std::uint64_t expected_bytes_;
  std::vector<TokenId> end_token_;  ///< Empty unless it is to be appended.
  JsonLinesParser json_lines_;
  DocumentBatch documents_;
  std::optional<Encoder> encoder_;
  std::unique_ptr<WordCounter> counter_;
  std::unique_ptr<Objective> objective_;
  std::unique_ptr<Format> format_;
  WindowCounter window_counter_;
  Columns columns_;
};

}  // namespace tokenloom
