#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/checksum.hpp"
#include "base/error.hpp"

namespace tokenloom {

struct Codecs;

/// An open file. Every failure throws an Error that names it. A stream ignores offsets: use it in order.
class File {
 public:
  virtual ~File() = default;

  /// Fills `into` unless the file ends first, and returns how many bytes it read.
  virtual std::size_t read(std::uint64_t offset, std::span<char> into) = 0;
  virtual void write(std::uint64_t offset, std::string_view bytes) = 0;
  /// A hint that the file will grow to exactly this size.
  virtual void reserve(std::uint64_t /*byte_count*/) {}
  /// Call after the last write: some failures show only now.
  virtual void close() {}
};

struct FileStatus {
  enum class Kind : std::uint8_t { missing, file, folder, stream };
  Kind kind = Kind::missing;
  std::uint64_t byte_count = 0;
  /// Changes whenever the file is written or replaced: its inode, and its time of change in nanoseconds.
  /// Empty if the host cannot tell.
  std::string stamp{};
};

enum class FileUse : std::uint8_t {
  output,  ///< On the disk once closed.
  work,    ///< The same, and soon read back.
  note,    ///< Small, and not worth a wait for the disk.
};

/// The core has no files of its own; a host lends it these calls. All rules about names, order and safety
/// stay in the core, so every host behaves alike. Paths use "/". Different Files may be used from different
/// threads at once.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Follows links. "-" is a stream.
  virtual FileStatus status(const std::string& path) = 0;
  /// The names in a folder, in any order.
  virtual std::vector<std::string> list(const std::string& folder) = 0;
  /// One spelling for all paths that lead to the same place.
  virtual std::string canonical(const std::string& path) = 0;

  /// For reading. "-" is standard input.
  virtual std::unique_ptr<File> open(const std::string& path) = 0;
  /// A new, empty file for writing. "-" is standard output.
  virtual std::unique_ptr<File> create(const std::string& path) = 0;
  /// For writing into a file that is made if it is missing, and otherwise keeps its bytes.
  virtual std::unique_ptr<File> update(const std::string& path, FileUse use) = 0;
  /// A file in `folder`, for writing and reading, that is gone once destroyed.
  virtual std::unique_ptr<File> create_temporary(const std::string& folder) = 0;
  /// Holds `path` against other processes until destroyed, leaving no file behind. Null if one of them holds
  /// it.
  virtual std::unique_ptr<File> lock(const std::string& path) = 0;
  /// The same, but others may share it at once, and the file stays until `lock` has held it.
  virtual std::unique_ptr<File> share_lock(const std::string& path) = 0;

  /// With its parents.
  virtual void create_folder(const std::string& path) = 0;
  virtual void rename(const std::string& from, const std::string& to) = 0;
  virtual void truncate(const std::string& path, std::uint64_t byte_count) = 0;
  /// Removes a file or an empty folder, if it is there.
  virtual void remove(const std::string& path) = 0;

  /// What the host has for compressed files and tables, if anything. Only a host that lends them links them.
  virtual const Codecs* codecs() { return nullptr; }
};

/// Writes a file from start to end, keeping its checksum.
class FileAppender {
 public:
  explicit FileAppender(std::unique_ptr<File> file) : file_(std::move(file)) {}

  void append(std::string_view bytes) { append(bytes, Checksum::of(bytes)); }
  void append(std::string_view bytes, const Checksum& of_bytes) {
    file_->write(checksum_.byte_count, bytes);
    checksum_.append(of_bytes);
  }
  Checksum close() {
    file_->close();
    return checksum_;
  }

 private:
  std::unique_ptr<File> file_;
  Checksum checksum_;
};

/// What `look` gives, or an empty value if another process removes the file or folder first.
template <typename Look>
auto unless_gone(const Look& look) -> decltype(look()) {
  try {
    return look();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found) throw;
  }
  return {};
}

/// Throws a limit error if the file has more than `most_bytes`.
std::string read_whole_file(FileSystem& files, const std::string& path, std::uint64_t most_bytes);
/// Of the bytes from `begin` up to `end`, or to the file's end if that comes first.
Checksum checksum_of_file(FileSystem& files, const std::string& path, std::uint64_t begin = 0,
                          std::uint64_t end = UINT64_MAX);

std::string join_path(std::string_view folder, std::string_view name);
std::string base_name(std::string_view path);
/// Whether it names a visible file and no folder.
bool is_plain_name(std::string_view name);
/// "." for a bare name.
std::string parent_folder(std::string_view path);

}  // namespace tokenloom
