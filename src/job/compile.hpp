#pragma once

#include <string>
#include <vector>

#include "base/file_system.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

struct CompileOptions {
  std::vector<std::string> inputs;
  std::string output;
  bool overwrite = false;
  bool quiet = false;
  TokenizerOptions tokens;

  /// The table refers to this object.
  OptionTable table();
  /// Throws bad_option.
  void check() const;
};

/// The file gets its name only when it is whole. Throws output_exists if a different one has that name.
void write_compiled(FileSystem& files, const CompileOptions& options, std::string_view bytes);

}  // namespace tokenloom
