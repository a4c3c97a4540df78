#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/buffer.hpp"
#include "base/codecs.hpp"
#include "corpus/pieces.hpp"

namespace tokenloom {

/// The text of a file or a stream, in order: unpacked if its first bytes say that it is compressed, and less
/// a byte-order mark. It refuses what is not text, and an archive that is damaged or ends early.
class ByteSource {
 public:
  /// `path` is for messages. A range that starts later than the file does is taken as it is. `most` bounds
  /// the threads that may unpack it, and so does `file_bytes` unless it is 0.
  ByteSource(std::unique_ptr<File> file, std::string path, const Codecs* codecs, ByteRange range = {},
             Share most = {}, std::uint64_t file_bytes = 0);

  /// The first few thousand bytes. Call it before `read`.
  std::string_view start() const { return unread_start_; }
  /// Fills `into` unless the text ends first, and returns how many bytes it gave.
  std::size_t read(std::span<char> into);

  /// None unless it is compressed.
  Share share() const { return decompressor_ ? decompressor_->share() : Share(); }
  const std::string& path() const { return path_; }
  /// Where the next byte lies in the file, or in its unpacked text.
  std::uint64_t offset() const { return range_.begin + text_bytes_ - unread_start_.size(); }
  /// Of the file's own bytes, as far as they have been read.
  const Checksum& checksum() const { return checksum_; }

 private:
  void read_start();
  std::size_t read_text(std::span<char> into);
  std::size_t read_file(std::span<char> into);
  std::size_t unpack(std::span<char> into);

  std::unique_ptr<File> file_;
  std::string path_;
  ByteRange range_;
  Checksum checksum_;
  bool file_ended_ = false;
  std::uint64_t text_bytes_ = 0;
  Bytes start_;
  std::string_view unread_start_;

  std::unique_ptr<Decompressor> decompressor_;
  Bytes packed_;
  std::string_view unread_packed_;
  bool unpacked_all_ = false;
};

}  // namespace tokenloom
