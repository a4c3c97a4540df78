#pragma once

#include <string>
#include <vector>

#include "job/inspect/sample.hpp"
#include "job/summary.hpp"

namespace tokenloom {

struct InspectOptions {
  std::vector<std::string> inputs;
  std::string tokenizer;
  std::uint32_t examples = 2;
  std::uint64_t first = 0;
  TokenizerOptions tokens;

  /// The table refers to this object.
  OptionTable table();
};

/// How many examples, or sequences of a store, have a length from `shortest` to `longest`.
struct LengthBin {
  std::uint64_t shortest = 0;
  std::uint64_t longest = 0;
  std::uint64_t count = 0;
};

/// All its text may come from the files, so hosts must show it as plain text.
struct Inspection {
  struct Section {
    std::string title;
    std::vector<SummaryLine> lines;
  };

  std::vector<Section> sections;
  std::string lengths_title;
  std::vector<LengthBin> lengths;
  std::vector<Sample> samples;  ///< From `first` on.
  std::string note;             ///< Why there are fewer samples than were asked for.
};

/// Describes a finished output. The lengths are of its first examples only, so it is quick at any size.
/// Without the tokenizer that made it, the samples are the few that its manifest keeps.
Inspection inspect(FileSystem& files, const std::string& path, const InspectOptions& options,
                   const Tokenizer* tokenizer);

}  // namespace tokenloom
