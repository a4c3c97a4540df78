#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tokenloom::test {

/// The folder that holds the tokenizer files of a model listed in hub_files.py. Throws if they were not
/// fetched, so that no test passes for want of its data.
inline std::filesystem::path hub_folder(std::string_view name) {
  auto folder = std::filesystem::path(TOKENLOOM_SOURCE_DIR) / ".cache/vocabularies" / name;
  if (!std::filesystem::is_directory(folder)) {
    throw std::runtime_error(folder.string() + " is missing: ./run exec python tests/support/hub_files.py");
  }
  return folder;
}

/// The contents of one of those files: hub_file("openai-community/gpt2", "merges.txt").
inline std::string hub_file(std::string_view name, std::string_view file) {
  const auto path = hub_folder(name) / file;
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace tokenloom::test
