#pragma once

#include "corpus/open_input.hpp"
#include "job/job_options.hpp"
#include "job/task.hpp"

namespace tokenloom {

/// Turns one piece of a file or stream into tasks. The host unpacks it on threads of its own, if it can.
class TextPiece {
 public:
  /// The references must outlive it.
  TextPiece(FileSystem& files, const Input& input, const InputPiece& piece, const JobOptions& options,
            Share most);

  /// Whether a thread would unpack it in little memory, going by its name and size.
  static bool suits_reading_early(const Input& input, const CorpusOptions& options);

  /// Sets the task's kind, block and amount, and the checksum of all so far. At the end it returns false, and
  /// leaves the kind alone.
  bool next(Task& task, Checksum& checksum);
  const Share& share() const { return share_; }

 private:
  const Input& input_;
  const CorpusOptions& options_;
  BlockSource blocks_;
  BlockKind kind_ = BlockKind::text;
  Share share_;
  bool at_start_;
  std::uint64_t bytes_handed_out_ = 0;
};

}  // namespace tokenloom
