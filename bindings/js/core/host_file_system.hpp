#pragma once

#include <emscripten/val.h>

#include <memory>

#include "base/file_system.hpp"

namespace tokenloom::js {

/// The FileSystem that `lend` in file-system.ts describes.
std::unique_ptr<FileSystem> make_host_file_system(emscripten::val call);

}  // namespace tokenloom::js
