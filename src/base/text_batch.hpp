#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace tokenloom {

/// Texts laid end to end, under 4 GiB in all. `bytes` is padded, so vector code may read past any text.
struct TextBatch {
  Bytes bytes;
  Buffer<std::uint32_t> ends;

  std::size_t size() const { return ends.size(); }
  std::string_view operator[](std::size_t index) const {
    const std::uint32_t begin = index == 0 ? 0 : ends[index - 1];
    return {bytes.data() + begin, ends[index] - begin};
  }
  /// Makes a text of the bytes added since the last one ended.
  void end_text() { ends.push_back(static_cast<std::uint32_t>(bytes.size())); }
  void add(std::string_view text) {
    bytes.append(text);
    end_text();
  }
  void clear() {
    bytes.clear();
    ends.clear();
  }
};

}  // namespace tokenloom
