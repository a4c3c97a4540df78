#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tokenloom {

/// Skips text in which none of some strings can start, by their first two bytes. Each string is in one of
/// seven groups, and each half of each byte looks up the groups that allow it, which is one vector
/// instruction.
class PairFilter {
 public:
  /// `text` is not empty.
  void add(std::string_view text);
  /// The first place from `offset` on where one may start, or the text's size. Reads nothing outside `text`.
  std::size_t find(std::string_view text, std::size_t offset) const;

  using Tables = std::array<std::array<std::uint8_t, 16>, 4>;

 private:
  Tables groups_{};  ///< By the low and the high half of the first byte, then of the second.
};

}  // namespace tokenloom
