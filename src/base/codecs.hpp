#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/file_system.hpp"
#include "base/tables.hpp"

namespace tokenloom {

enum class Compression : std::uint8_t { gzip, zstd, xz };

/// A part of the machine, for reading packed files.
struct Share {
  unsigned cores = 0;  ///< That unpack, and that tokenize what those give.
  std::uint64_t memory_bytes = 0;
};

/// Unpacks a file that may have several members, frames or streams.
class Decompressor {
 public:
  virtual ~Decompressor() = default;

  /// Takes from the front of `input` and fills the front of `output`, which must not be empty, shortening
  /// both. Returns whether the file could end here: all that it took was whole, checked and given out. If it
  /// returns false and has changed neither, it needs more input. Throws an Error with no position.
  virtual bool run(std::string_view& input, std::span<char>& output, bool input_is_last) = 0;
  /// What it keeps busy. Ask once it has given some text.
  virtual Share share() const = 0;
};

/// Replaces a block, and the checksum of what has been read for it and those before it. False at the end.
using BlockSource = std::function<bool(Bytes&, Checksum&)>;

/// What a host lends through its FileSystem. Each may be null.
struct Codecs {
  std::unique_ptr<Decompressor> (*make_decompressor)(Compression) = nullptr;
  /// Loads the library on first use. Throws unsupported, saying how to get it, if it is missing.
  TableLibrary& (*tables)() = nullptr;
  /// Gives the same blocks, made ahead of time on another thread.
  BlockSource (*read_ahead)(BlockSource) = nullptr;
  /// That this process may use. Lend it only with `read_ahead`.
  unsigned (*core_count)() = nullptr;
  /// For an xz file of several blocks: a decompressor with threads of its own, within `most`. Null if threads
  /// would not help. It is given the file's first kilobytes, and its size or 0.
  std::unique_ptr<Decompressor> (*make_threaded_xz)(std::string_view, std::uint64_t, Share most) = nullptr;
};

/// Throws unsupported, naming `path` if there is one, on a host without a library for Parquet and Arrow.
TableLibrary& table_library(FileSystem& files, const std::string& path);

}  // namespace tokenloom
