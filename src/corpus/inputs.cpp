#include "corpus/inputs.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/compact_build.hpp"
#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "corpus/options.hpp"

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

Input input_at(FileSystem& files, const std::string& path, const OutputKnowledge& outputs) {
  if (path.ends_with(".bin") || path.ends_with(".idx") || outputs.is_manifest(path)) {
    if (const std::optional<Input> store = store_at(files, path.substr(0, path.rfind('.')))) return *store;
  }
  const FileStatus status = files.status(path);
  if (status.kind == Kind::missing) throw Error(ErrorCode::not_found, "this link leads nowhere", {path});
  return {path, status.kind == Kind::stream ? Input::Kind::stream : Input::Kind::file, status.byte_count};
}

/// The data files of a folder that Hugging Face `datasets` saved. Its other tables are caches of the same
/// rows.
std::set<std::string> saved_data_files(FileSystem& files, const std::string& state) {
  constexpr std::uint64_t largest_state = std::uint64_t{64} << 20;
  std::set<std::string> names;
  const JsonDocument document(read_whole_file(files, state, largest_state), state, ErrorCode::bad_input);
  document.root()["_data_files"].each_element(
      [&](JsonValue file) { names.emplace(file["filename"].text().value_or("")); });
  return names;
}

/// Among Parquet or Arrow files, drops what Spark and Hugging Face keep beside them.
void leave_out_companions(FileSystem& files, std::vector<std::string>& paths) {
  const auto is_table = [](const std::string& path) { return holds_table(CorpusOptions().format_of(path)); };
  if (std::ranges::none_of(paths, is_table)) return;
  std::map<std::string, std::set<std::string>> saved;
  for (const std::string& path : paths) {
    if (base_name(path) == "state.json") saved[parent_folder(path)] = saved_data_files(files, path);
  }
  std::erase_if(paths, [&](const std::string& path) {
    const std::string name = base_name(path);
    if (const auto folder = saved.find(parent_folder(path)); folder != saved.end() && !folder->second.empty())
      return !folder->second.contains(name);
    return (name.starts_with('_') && !is_table(path)) || name == "README.md" || name == "dataset_dict.json" ||
           name == "dataset_info.json" || name == "dataset_infos.json";
  });
}

/// A dataset from Hugging Face comes with its card. Among text files it may be a document like any other.
void leave_out_dataset_cards(std::vector<std::string>& paths) {
  const auto is_card = [](const std::string& path) { return base_name(path) == "README.md"; };
  const auto is_other_text = [&](const std::string& path) {
    return !is_card(path) && CorpusOptions().format_of(path) == InputFormat::text;
  };
  if (std::ranges::none_of(paths, is_other_text) && !std::ranges::all_of(paths, is_card))
    std::erase_if(paths, is_card);
}

/// What a search found, less what earlier jobs wrote there. If it found nothing else, only their manifests
/// go.
std::vector<Input> sort_out(FileSystem& files, const std::vector<std::string>& paths,
                            const OutputKnowledge& outputs) {
  std::vector<Input> inputs;
  std::set<std::string> written;
  for (const std::string& path : paths) {
    const Input input = input_at(files, path, outputs);
    if (input.kind == Input::Kind::store || !outputs.is_manifest(path)) {
      inputs.push_back(input);
      continue;
    }
    for (const std::string& name : outputs.listed_in(path))
      written.insert(join_path(parent_folder(path), name));
  }
  const auto was_written = [&](const Input& input) {
    return written.contains(join_path(parent_folder(input.path), base_name(input.path)));
  };
  if (!std::ranges::all_of(inputs, was_written)) std::erase_if(inputs, was_written);

  const auto store = std::ranges::find(inputs, Input::Kind::store, &Input::kind);
  const auto text = std::ranges::find(inputs, Input::Kind::file, &Input::kind);
  if (store != inputs.end() && text != inputs.end()) {
    throw Error(ErrorCode::bad_input,
                concat("this token store lies among text files, such as ", text->path,
                       ", and may hold the same documents; name the one or the others"),
                {store->path});
  }
  return inputs;
}

}  // namespace

std::vector<Input> search_inputs(FileSystem& files, const std::vector<std::string>& arguments,
                                 const OutputKnowledge& outputs) {
  std::vector<Input> inputs;
  std::set<std::string> stores;
  const auto take = [&](const Input& input) {
    // A shell's "corpus.*" names each of a store's three files.
    if (input.kind != Input::Kind::store || stores.insert(input.path).second) inputs.push_back(input);
  };
  for (const std::string& argument : arguments) {
    const Kind kind = files.status(argument).kind;
    if (kind == Kind::file || kind == Kind::stream) {
      if (kind == Kind::file && outputs.is_own(argument))
        throw Error(ErrorCode::output_exists, "the output would replace this input; choose another --output",
                    {argument});
      take(input_at(files, argument, outputs));
      continue;
    }
    require_full_build("searching for inputs");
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
    std::vector<std::string> paths(search.found().begin(), search.found().end());
    std::erase_if(paths, outputs.is_own);
    if (!is_compact_build()) {
      leave_out_companions(files, paths);
      leave_out_dataset_cards(paths);
    }
    const std::vector<Input> found = sort_out(files, paths, outputs);
    std::ranges::for_each(found, take);
    if (found.empty()) {
      throw Error(ErrorCode::not_found,
                  kind == Kind::folder ? "the folder has no input files" : "no file matches", {argument});
    }
  }
  return inputs;
}

}  // namespace tokenloom
