#pragma once

#include <functional>
#include <span>
#include <string>

#include "format/read/shard_reader.hpp"
#include "job/manifest.hpp"

namespace tokenloom {

/// What a job has left, as its manifest tells it. Nothing in the manifest or the files is trusted.
class FinishedOutput {
 public:
  /// `path` is a folder of shards, a store's prefix or file, a named shard, or a manifest. Throws not_found
  /// if it leads to no manifest. `files` must outlive this.
  FinishedOutput(FileSystem& files, const std::string& path);

  const Manifest& manifest() const { return manifest_; }
  const std::string& manifest_path() const { return manifest_path_; }
  const Outcome& outcome() const { return outcome_; }
  const std::string& folder() const { return folder_; }
  std::string path_of(const FileRecord& file) const { return join_path(folder_, file.name); }
  std::uint32_t vocabulary_size() const { return vocabulary_size_; }
  bool is_store() const { return static_cast<bool>(manifest_.root()["sequences"]); }
  /// Empty for a token store or a vocabulary.
  const Layout& layout() const { return layout_; }
  /// The files of each shard, or of the store.
  std::vector<std::span<const FileRecord>> shards() const;

  /// Hands over a shard's examples for as long as `visit` returns true. Throws bad_input at a wrong shape, a
  /// value out of range, or a wrong number of examples.
  void read_shard(std::span<const FileRecord> shard, const std::function<bool(const Record&)>& visit) const;
  /// Likewise, for a store's documents.
  void read_store(const std::function<bool(const TokenBatch&)>& visit) const;

 private:
  void check(const Record& record) const;

  FileSystem& files_;
  std::string manifest_path_;
  std::string folder_;
  Manifest manifest_;
  Outcome outcome_;
  Layout layout_;
  std::uint32_t vocabulary_size_;
};

}  // namespace tokenloom
