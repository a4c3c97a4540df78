#pragma once

#include <string>

#include "base/file_system.hpp"

namespace tokenloom {

/// Throws an Error for `errno`: "path: cannot <action>: <reason>".
[[noreturn]] void throw_system_error(std::string_view action, const std::string& path);

/// A File on a descriptor, which it owns.
class PosixFile : public File {
 public:
  /// A stream is used in order, from wherever its descriptor stands.
  enum class Access : std::uint8_t { stream, random };

  PosixFile(int descriptor, std::string path, Access access)
      : descriptor_(descriptor), path_(std::move(path)), access_(access) {}
  PosixFile(const PosixFile&) = delete;
  PosixFile& operator=(const PosixFile&) = delete;
  ~PosixFile() override;

  std::size_t read(std::uint64_t offset, std::span<char> into) override;
  void write(std::uint64_t offset, std::string_view bytes) override;
  void reserve(std::uint64_t byte_count) override;
  void close() override;

 protected:
  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

 private:
  void wait_for_stream(short event) const;

  int descriptor_;
  std::string path_;
  Access access_;
};

}  // namespace tokenloom
