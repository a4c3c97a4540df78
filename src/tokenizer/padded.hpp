#pragma once

// For short runs of bytes that lie in Buffers. Reading past their ends spares branches on their sizes.

#include <cstring>

#include "base/buffer.hpp"
#include "tokenizer/short_key.hpp"

namespace tokenloom {

template <std::size_t BlockBytes = 64>
void copy_padded(void* to, const void* from, std::size_t byte_count) {
  static_assert(BlockBytes <= buffer_padding);
  std::size_t done = 0;
  do {
    std::memcpy(static_cast<char*>(to) + done, static_cast<const char*>(from) + done, BlockBytes);
    done += BlockBytes;
  } while (done < byte_count);
}

inline bool equal_padded(const char* first, const char* second, std::size_t size) {
  for (; size > ShortKey::max_bytes;
       size -= ShortKey::max_bytes, first += ShortKey::max_bytes, second += ShortKey::max_bytes) {
    if (load_unaligned<ShortKey>(first).difference(load_unaligned<ShortKey>(second)) != 0) return false;
  }
  return ShortKey::of(first, size).difference(ShortKey::of(second, size)) == 0;
}

}  // namespace tokenloom
