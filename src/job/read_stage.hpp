#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "corpus/block_reader.hpp"
#include "corpus/inputs.hpp"
#include "job/manifest.hpp"
#include "job/stage.hpp"
#include "store/megatron_reader.hpp"

namespace tokenloom {

/// Takes the inputs through workers, in order, and hands each result to a sink.
class ReadStage : public Stage {
 public:
  using Sink = std::function<void(const Result&)>;

  /// Refuses at once an input that this job cannot use. All references must outlive the stage.
  ReadStage(FileSystem& files, std::vector<Input> inputs, const JobOptions& options,
            const Tokenizer* tokenizer, bool needs_sentences, Outcome& outcome, Sink sink);

  Progress scope() const override;
  bool next_task(Task& task) override;
  void commit(const Result& result) override;
  bool closing_task(Task& task) const override;

  /// What the manifest will say of the inputs, found by reading them; empty if one is a stream.
  std::optional<std::vector<FileRecord>> preview_inputs() const;

 private:
  void check_store(const Input& input, bool needs_sentences) const;
  bool read_text(const Input& input, Task& task);
  bool read_store(const Input& input, Task& task);

  FileSystem& files_;
  std::vector<Input> inputs_;
  const JobOptions& options_;
  const Tokenizer* tokenizer_;  ///< Null in training.
  Outcome& outcome_;
  Sink sink_;

  std::size_t reading_ = 0;
  std::optional<BlockReader> text_;
  std::optional<MegatronReader> store_;

  std::uint64_t committing_ = 0;
  std::uint64_t lines_committed_ = 0;
};

}  // namespace tokenloom
