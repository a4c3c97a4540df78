#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file_system.hpp"
#include "base/options.hpp"

namespace tokenloom {

struct VerifyOptions {
  std::vector<std::string> inputs;
  bool quiet = false;

  /// The table refers to this object.
  OptionTable table();
};

struct Verdict {
  std::string checked;                ///< "2 files, 12.5 MB, 3,017 examples"
  std::vector<std::string> problems;  ///< Each names its file. Empty if all is sound.
};

/// Reads all of a finished output, and compares its checksums, shapes and values' ranges with its manifest.
Verdict verify(FileSystem& files, const std::string& path);

}  // namespace tokenloom
