#pragma once

#include <string>

#include "base/file_system.hpp"
#include "tokenizer/files.hpp"

namespace tokenloom {

/// Reads the tokenizer at `path`, a folder or one of its files, with the files beside it that belong to it.
TokenizerFiles read_tokenizer_files(FileSystem& files, const std::string& path);

}  // namespace tokenloom
