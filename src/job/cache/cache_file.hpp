#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/counts.hpp"
#include "base/spool.hpp"
#include "job/stage.hpp"

namespace tokenloom {

/// A file's bytes, readable for as long as a copy of this lives. They start at a multiple of 8.
struct Mapping {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

/// What a host lends to the cache of random-access datasets.
class CacheHost {
 public:
  virtual ~CacheHost() = default;

  virtual FileSystem& files() = 0;
  virtual Mapping map(const std::string& path) = 0;
  /// Text that differs after any later change to the file.
  virtual std::string stamp(const std::string& path) = 0;
  /// A word that no other process or call gets.
  virtual std::string unique_word() = 0;
  /// Has workers do all the stage's tasks.
  virtual void run(Stage& stage) = 0;
  /// Tells of work that is no stage. It may throw to stop.
  virtual void report(const Progress& progress) = 0;
  /// Lets a moment pass while another process is at work. It may throw to stop.
  virtual void wait() = 0;
};

/// A finished file in the cache: its data, zeros up to a multiple of 8, its index, and a trailer.
class CacheFile {
 public:
  struct Trailer {
    Counts counts;
    std::uint64_t data_bytes = 0;
    std::uint64_t index_bytes = 0;
    std::uint64_t hash = 0;  ///< Of all before the trailer.
    std::uint64_t seal = 0;  ///< Of the trailer's other fields.
  };

  /// Empty if the file is missing, or its size or trailer is wrong. It reads only the trailer.
  static std::optional<CacheFile> open(CacheHost& host, const std::string& path);
  /// Reads all of it.
  bool matches_its_hash(CacheHost& host) const;

  const std::string& path() const { return path_; }
  std::string_view data() const { return mapping_.bytes.substr(0, trailer_.data_bytes); }
  std::string_view index() const;
  std::uint64_t hash() const { return trailer_.hash; }
  const Counts& counts() const { return trailer_.counts; }

 private:
  std::string path_;
  Mapping mapping_;
  Trailer trailer_;
};

/// Writes a CacheFile under a hidden name. Unless it is published, it leaves nothing behind.
class CacheFileWriter {
 public:
  /// Also clears away what killed processes have left in the folder.
  CacheFileWriter(CacheHost& host, const std::string& folder);
  CacheFileWriter(const CacheFileWriter&) = delete;
  CacheFileWriter& operator=(const CacheFileWriter&) = delete;
  ~CacheFileWriter();

  void add_data(std::string_view bytes);
  void add_index(std::string_view bytes) { index_.append(bytes); }
  Scratch scratch() const;
  /// Completes the file, and returns its hash.
  std::uint64_t close(const Counts& counts);
  CacheFile publish(const std::string& path);

 private:
  struct Hasher;

  CacheHost& host_;
  std::string folder_;
  std::string partial_;
  std::unique_ptr<File> lock_;
  std::unique_ptr<File> file_;
  std::unique_ptr<Hasher> hasher_;
  std::uint64_t size_ = 0;
  Spool index_;
};

}  // namespace tokenloom
