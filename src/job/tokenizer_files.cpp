#include "job/tokenizer_files.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

namespace tokenloom {

TokenizerFiles read_tokenizer_files(FileSystem& files, const std::string& path) {
  const FileStatus::Kind kind = files.status(path).kind;
  if (kind == FileStatus::Kind::missing)
    throw Error(ErrorCode::not_found, "no such tokenizer file or folder", {path});
  TokenizerFiles found{path};
  if (kind != FileStatus::Kind::folder) found = {parent_folder(path), base_name(path)};

  std::map<std::string, bool> tried;
  for (;;) {
    const std::vector<std::string> names = next_tokenizer_files(found.chosen, tried);
    if (names.empty()) return found;
    for (const std::string& name : names) {
      const std::string file = join_path(found.folder, name);
      tried[name] = name == found.chosen || files.status(file).kind == FileStatus::Kind::file;
      if (tried[name]) found.contents[name] = read_whole_file(files, file, max_tokenizer_file_bytes);
    }
  }
}

}  // namespace tokenloom
