#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/spool.hpp"
#include "job/manifest.hpp"

namespace tokenloom {

/// The names that a job may write: a folder of shards or of a vocabulary's files, with manifest.json, or a
/// token store's three files.
class OutputNames {
 public:
  /// `format` is null unless the job makes examples.
  OutputNames(const JobOptions& options, const Format* format);

  const std::string& folder() const { return folder_; }
  bool is_vocabulary() const { return is_vocabulary_; }
  const std::string& manifest() const { return manifest_; }
  std::string store_file(std::string_view extension) const;
  /// "part-000", or "validation-000" if held out.
  static std::string shard_stem(bool held_out, std::uint64_t index, std::uint64_t shard_count);
  static bool has_shard_stem(std::string_view name);
  /// Whether this is the name of a shard's or a vocabulary's file, or of a store's ids or index.
  bool is_data(std::string_view name) const;

 private:
  std::string folder_;
  std::string prefix_;  ///< Empty for a folder.
  bool is_vocabulary_;
  std::string manifest_ = "manifest.json";
  bool has_numbered_parts_ = false;
  bool has_numbered_validation_ = false;
  std::set<std::string, std::less<>> unnumbered_;  ///< The data files that no stem gives away.
};

/// A job's claim on its output. Files are written under hidden names and get their real ones together at the
/// end, the manifest last. Until then an earlier output stays whole, and if this is destroyed first it leaves
/// nothing behind.
class Output {
 public:
  /// Throws output_exists if another run is at work there, or if a file that we did not write is in the way.
  Output(FileSystem& files, OutputNames names);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  const OutputNames& names() const { return names_; }
  /// The manifest of the finished output that is there now.
  const std::optional<Manifest>& earlier() const { return earlier_; }
  bool holds(const FileRecord& record) const;

  std::unique_ptr<File> create(const std::string& name);
  Scratch scratch() const;
  /// Replaces the earlier output with the files created, and then their manifest.
  void publish(std::string_view manifest);

 private:
  void claim();
  void release() noexcept;
  std::string path(std::string_view name) const { return join_path(names_.folder(), name); }
  std::string partial_path(std::string_view name) const;
  void remove_files_of(const Manifest& manifest);

  FileSystem& files_;
  OutputNames names_;
  std::vector<std::string> new_folders_;  ///< Innermost first.
  std::unique_ptr<File> lock_;
  std::optional<Manifest> earlier_;
  std::vector<std::string> created_;
};

}  // namespace tokenloom
