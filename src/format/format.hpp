#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/spool.hpp"
#include "dataset/objective.hpp"
#include "format/deflate.hpp"

namespace tokenloom {

enum class Container : std::uint8_t { npz, jsonl };

struct FormatOptions {
  Container format = Container::npz;
  bool compress = false;
  std::optional<std::uint32_t> shards{};

  void declare(OptionTable& table);
};

/// Some examples' bytes for one of a shard's streams, ready to be written.
struct Piece {
  Bytes bytes;
  Checksum written;  ///< Of `bytes`.
  Checksum plain;    ///< Of the bytes before compression.

  /// Takes the checksums of `bytes`, compressing them if there is a deflater.
  void seal(Deflater* deflater);
};

/// Writes one shard, whose examples arrive in order.
class ShardWriter {
 public:
  virtual ~ShardWriter() = default;
  virtual void append(const std::vector<Piece>& pieces) = 0;
  /// Completes the file and returns its checksum.
  virtual Checksum close() = 0;
};

/// A container for a layout's examples. The costly half, `encode`, runs on workers; a ShardWriter only places
/// bytes. It keeps scratch space, so each thread needs its own.
class Format {
 public:
  virtual ~Format() = default;

  /// With its dot.
  virtual std::string extension() const = 0;
  /// Replaces `pieces` with the encoding of `row_count` examples. It may take the columns' memory.
  virtual void encode(Columns& columns, std::size_t row_count, std::vector<Piece>& pieces) = 0;
  virtual std::unique_ptr<ShardWriter> open_shard(std::unique_ptr<File> file, std::uint64_t row_count,
                                                  const Scratch& scratch) const = 0;
};

std::unique_ptr<Format> make_format(const FormatOptions& options, const Layout& layout);

}  // namespace tokenloom
