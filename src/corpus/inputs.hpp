#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/file_system.hpp"

namespace tokenloom {

struct Input {
  enum class Kind : std::uint8_t { file, stream, store };
  std::string path;  ///< For a token store, without the extension.
  Kind kind = Kind::file;
  std::uint64_t byte_count = 0;  ///< 0 for a stream.
};

/// Turns files, folders, patterns, token stores and "-" into inputs, in the order given. What a folder or a
/// pattern finds is sorted bytewise, and leaves out hidden files, earlier jobs' shards, and files for which
/// `is_own_output` holds. Throws not_found for an argument that gives nothing.
std::vector<Input> find_inputs(FileSystem& files, const std::vector<std::string>& arguments,
                               const std::function<bool(const std::string&)>& is_own_output);

}  // namespace tokenloom
