#include "corpus/inputs.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/error.hpp"

namespace tokenloom {
namespace {

using Kind = FileStatus::Kind;

bool has_wildcard(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

/// Collects the files that one argument stands for.
class Search {
 public:
  explicit Search(FileSystem& files) : files_(files) {}

  /// A file, or all that lies under a folder.
  void add(const std::string& path) {
    if (files_.status(path).kind != Kind::folder) {
      found_.insert(path);
    } else {
      descend(path, [&](const std::string& child) { add(child); });
    }
  }

  /// Matches `pattern`, a component at a time, below `folder`. "**" stands for any number of folders.
  void match(const std::string& folder, std::string_view pattern) {
    const Kind kind = files_.status(folder).kind;
    if (kind != Kind::missing && pattern.empty()) add(folder);
    if (kind != Kind::folder || pattern.empty()) return;
    const std::string head(pattern.substr(0, pattern.find('/')));
    const std::string_view rest = pattern.substr(std::min(head.size() + 1, pattern.size()));
    if (head == "**") {
      match(folder, rest);
      descend(folder, [&](const std::string& child) { match(child, pattern); });
    } else if (!has_wildcard(head)) {
      match(head.empty() ? folder : join_path(folder, head), rest);
    } else {
      for (const std::string& name : files_.list(folder)) {
        if (fnmatch(head.c_str(), name.c_str(), FNM_PERIOD) == 0) match(join_path(folder, name), rest);
      }
    }
  }

  const std::set<std::string>& found() const { return found_; }

 private:
  void descend(const std::string& folder, const std::function<void(const std::string&)>& visit) {
    // A link back to a folder that we are in would repeat its files.
    const auto [entry, is_new] = ancestors_.insert(files_.canonical(folder));
    if (!is_new) return;
    for (const std::string& name : files_.list(folder)) {
      if (!name.starts_with('.')) visit(join_path(folder, name));
    }
    ancestors_.erase(entry);
  }

  FileSystem& files_;
  std::set<std::string> found_;
  std::set<std::string> ancestors_;
};

std::optional<Input> store_at(FileSystem& files, const std::string& prefix) {
  const FileStatus ids = files.status(prefix + ".bin");
  if (ids.kind != Kind::file || files.status(prefix + ".idx").kind != Kind::file) return std::nullopt;
  return Input{prefix, Input::Kind::store, ids.byte_count};
}

Input input_at(FileSystem& files, const std::string& path) {
  if (path.ends_with(".bin") || path.ends_with(".idx") || path.ends_with(".json")) {
    if (const std::optional<Input> store = store_at(files, path.substr(0, path.rfind('.')))) return *store;
  }
  const FileStatus status = files.status(path);
  if (status.kind == Kind::missing) throw Error(ErrorCode::not_found, "this link leads nowhere", {path});
  return {path, status.kind == Kind::stream ? Input::Kind::stream : Input::Kind::file, status.byte_count};
}

}  // namespace

std::vector<Input> find_inputs(FileSystem& files, const std::vector<std::string>& arguments,
                               const std::function<bool(const std::string&)>& is_own_output) {
  std::vector<Input> inputs;
  std::set<std::string> stores;
  const auto take = [&](const Input& input) {
    // A shell's "corpus.*" names each of a store's three files.
    if (input.kind != Input::Kind::store || stores.insert(input.path).second) inputs.push_back(input);
  };
  for (const std::string& argument : arguments) {
    const Kind kind = files.status(argument).kind;
    if (kind == Kind::file || kind == Kind::stream) {
      take(input_at(files, argument));
      continue;
    }
    Search search(files);
    if (kind == Kind::folder) {
      search.add(argument);
    } else if (const std::optional<Input> store = store_at(files, argument)) {
      take(*store);
      continue;
    } else if (has_wildcard(argument)) {
      search.match(argument.starts_with('/') ? "/" : ".", argument);
    } else {
      throw Error(ErrorCode::not_found, "no such file, folder or token store", {argument});
    }
    bool any = false;
    for (const std::string& path : search.found()) {
      if (is_own_output(path)) continue;
      take(input_at(files, path));
      any = true;
    }
    if (!any) {
      throw Error(ErrorCode::not_found,
                  kind == Kind::folder ? "the folder has no input files" : "no file matches", {argument});
    }
  }
  return inputs;
}

}  // namespace tokenloom
