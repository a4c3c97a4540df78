#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "job/held_results.hpp"
#include "job/inputs.hpp"
#include "job/manifest.hpp"
#include "job/stage.hpp"
#include "job/text_piece.hpp"
#include "store/megatron_reader.hpp"

namespace tokenloom {

/// An input's files: two for a token store.
std::vector<std::string> paths_of(const Input& input);

/// Puts the pieces' reports together as an outcome's `inputs` and `first_bad_record`.
class PieceTally {
 public:
  /// Both must outlive it.
  PieceTally(std::span<const Input> inputs, Outcome& outcome) : inputs_(inputs), outcome_(outcome) {}

  /// Give it every piece, in order.
  void add(const PieceReport& report);

 private:
  std::span<const Input> inputs_;
  Outcome& outcome_;
  std::uint64_t lines_before_ = 0;
};

/// Takes the inputs through workers, in order, and hands each result to a sink.
class ReadStage : public Stage {
 public:
  using Sink = std::function<void(const Result&)>;
  using PieceSink = std::function<void(const PieceReport&)>;

  /// Refuses at once an input that this job cannot use. All references must outlive the stage.
  ReadStage(FileSystem& files, std::vector<Input> inputs, const JobOptions& options,
            const Tokenizer* tokenizer, bool needs_sentences, Outcome& outcome, Sink sink);

  /// Reads just these pieces, in this order. `finished` is called from `commit`, after a piece's last result
  /// has gone to the sink, and for an empty piece too. The outcome is then left alone: see PieceTally.
  /// Call it before all else.
  void read_only(std::span<const InputPiece> pieces, PieceSink finished);
  /// Lets it read large compressed files side by side. Without this it gets only megabytes into the next
  /// ones.
  void spill_to(Scratch scratch) { held_.spill_to(std::move(scratch)); }

  Progress scope() const override;
  bool next_task(Task& task) override;
  void commit(const Result& result) override;
  bool closing_task(Task& task) const override;

  /// What the manifest will say of the inputs, found by reading them; empty if one is a stream.
  std::optional<std::vector<FileRecord>> preview_inputs() const;

 private:
  /// A piece that is being read, or whose results are held.
  struct Lane {
    std::unique_ptr<TextPiece> text;
    bool has_ended = false;
    std::exception_ptr failure;
    std::size_t held_count = 0;
    std::uint64_t early_bytes = 0;

    void end() {
      text.reset();
      has_ended = true;
    }
  };

  void check_store(const Input& input, bool needs_sentences) const;
  void check_text(const Input& input) const;
  Share share_taken() const;
  void open_text(std::size_t lane);
  bool read_text(std::size_t lane, Task& task);
  bool has_room_for_a_lane() const;
  /// False when it is the first lane's turn.
  bool read_early(Task& task);
  /// False once the first lane has nothing held.
  bool release_held(Task& task);
  bool read_store(PieceReport& report, Task& task);
  void deliver(const Result& result);
  const Input& input_of(const InputPiece& piece) const {
    return inputs_[static_cast<std::size_t>(piece.input)];
  }
  [[noreturn]] void refuse_record(const PieceReport& report) const;

  FileSystem& files_;
  std::vector<Input> inputs_;
  const JobOptions& options_;
  const Tokenizer* tokenizer_;  ///< Null in training.
  Sink sink_;
  PieceSink finished_;
  /// `next_task` fills in the checksums before it hands out a piece's last task, and `commit` the rest.
  std::vector<PieceReport> reports_;

  Share allowance_;
  std::size_t reading_ = 0;
  std::vector<Lane> lanes_;  ///< For the pieces from `reading_` on.
  std::size_t turn_ = 0;     ///< The lane that gave the last task.
  std::optional<MegatronReader> store_;

  std::uint64_t committing_ = 0;
  HeldResults held_;
};

}  // namespace tokenloom
