#pragma once

#include <memory>
#include <string_view>

#include "base/buffer.hpp"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's

namespace tokenloom {

/// Compresses a deflate stream in pieces that depend on nothing before them and end on a byte boundary. So
/// workers can make them at once, and the stream is the pieces in order and then `deflate_stream_end`.
class Deflater {
 public:
  /// Replaces `piece`. `bytes` must be under 4 GiB.
  void compress(std::string_view bytes, Bytes& piece);

 private:
  struct Close {
    void operator()(z_stream_s* stream) const;
  };
  std::unique_ptr<z_stream_s, Close> stream_;
};

/// An empty final block.
inline constexpr std::string_view deflate_stream_end{"\x03\x00", 2};

}  // namespace tokenloom
