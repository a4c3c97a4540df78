#pragma once

#include "job/output.hpp"
#include "job/stage.hpp"
#include "train/trainer.hpp"

namespace tokenloom {

/// Merging is serial, so it is done in `commit`. The tasks are empty and only pace it, which lets a host show
/// progress and stop between them. The last step writes the files.
class MergeStage : public Stage {
 public:
  /// All references must outlive the stage.
  MergeStage(Trainer& trainer, std::uint32_t vocab_size, Output& output, Outcome& outcome);

  Progress scope() const override { return {"Merging", "entries", 0, vocab_size_}; }
  bool next_task(Task& task) override;
  void commit(const Result& result) override;

 private:
  void write_files();

  Trainer& trainer_;
  std::uint32_t vocab_size_;
  Output& output_;
  Outcome& outcome_;

  std::uint32_t handed_out_ = 0;

  std::uint32_t committed_ = 0;
  bool written_ = false;
};

}  // namespace tokenloom
