#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/file_system.hpp"
#include "format/deflate.hpp"

namespace tokenloom {

/// Throws bad_input unless `holds`.
void expect_sound(bool holds, std::string_view otherwise);

/// A stretch of a file, read in order and inflated on the way. A view that it returns lasts until its next
/// call. It throws bad_input if it cannot give what is asked.
class ByteStream {
 public:
  enum class Coding : std::uint8_t { plain, deflate, gzip };

  /// It ends after `byte_count` bytes of the file, or with the file.
  explicit ByteStream(std::shared_ptr<File> file, Coding coding = Coding::plain, std::uint64_t offset = 0,
                      std::uint64_t byte_count = UINT64_MAX);

  bool at_end() { return rest().empty() && !refill(); }
  std::string_view take(std::uint64_t byte_count);
  /// Up to and including the next `delimiter`.
  std::string_view take_through(char delimiter);
  template <typename T>
  T take_value() {
    return load_unaligned<T>(take(sizeof(T)).data());
  }

 private:
  struct Close {
    void operator()(z_stream_s* stream) const;
  };

  std::string_view rest() const { return bytes_of(ready_).substr(taken_); }
  std::size_t read_block(Bytes& into);
  bool refill();

  std::shared_ptr<File> file_;
  std::uint64_t offset_;
  std::uint64_t left_;
  std::unique_ptr<z_stream_s, Close> inflater_;
  bool inflated_all_ = false;
  Bytes compressed_;
  Bytes ready_;
  std::size_t taken_ = 0;
};

}  // namespace tokenloom
