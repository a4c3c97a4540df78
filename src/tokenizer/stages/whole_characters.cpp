#include "tokenizer/stages/whole_characters.hpp"

#include <vector>

#include "unicode/utf8.hpp"

namespace tokenloom {
namespace {

/// What is known of a symbol once some of the merges have been gone through.
struct Shape {
  std::uint8_t first = 0;
  std::uint8_t last = 0;
  bool made = false;
  std::uint32_t part = 0;  ///< Its place among the parts, if it is one.
};

/// Up to three bytes that are not ASCII.
struct Part {
  std::uint32_t bytes;
  unsigned size;
  std::uint64_t left;
  std::uint64_t right;
};

/// Whether the bytes of a character, left to themselves, merge as `left` and `right` last.
bool merges_so(const MergeTable& table, const Part& whole, unsigned left_size, Symbol left, Symbol right) {
  if (whole.size == 2) return true;
  const auto pair_at = [&](int place) {
    return table.find_bytes(static_cast<char>(whole.bytes >> 8 * place),
                            static_cast<char>(whole.bytes >> 8 * (place + 1)));
  };
  return pair_at(0) <= pair_at(1) ? left_size == 2 && left == pair_at(0)
                                  : left_size == 1 && right == pair_at(1);
}

}  // namespace

WholeCharacters::WholeCharacters(const MergeTable& table, std::span<const std::array<Symbol, 2>> pairs) {
  constexpr std::uint64_t all = ~std::uint64_t{0};
  index_.assign(1 << 16, 0);
  entries_.push_back({all, all, 0});
  std::vector<Shape> shapes(256 + pairs.size());
  std::vector<Part> parts(1);
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    const auto value = static_cast<std::uint8_t>(byte);
    shapes[byte] = {value, value, true, byte < 0x80 ? 0 : byte - 0x7F};
    if (byte >= 0x80) parts.push_back({byte, 1, 0, 0});
  }
  std::vector<bool> used_early(shapes.size());
  Symbol merged = 255;
  for (const auto [left, right] : pairs) {
    ++merged;
    if (left == PairTable::no_merge || right == PairTable::no_merge) continue;
    const Shape first = shapes[left];
    const Shape second = shapes[right];
    if (!first.made) used_early[left] = true;
    if (!second.made) used_early[right] = true;
    shapes[merged] = {first.first, second.last, first.made && second.made};
    Part& front = parts[first.part];
    Part& back = parts[second.part];
    const Part whole{front.bytes | back.bytes << 8 * front.size, front.size + back.size, front.left,
                     back.right};
    const unsigned left_size = front.size;
    const std::uint64_t starts_character = !unicode::is_continuation(static_cast<char>(second.first));
    front.right |= second.made ? starts_character << (second.first & 63) : all;
    back.left |= first.made ? std::uint64_t{1} << (first.last & 63) : all;
    if (first.part == 0 || second.part == 0 || whole.size > 3 || used_early[merged] ||
        table.result_of(merged) != merged)
      continue;
    if (table.find(left, right) != merged) continue;
    shapes[merged].part = static_cast<std::uint32_t>(parts.size());
    parts.push_back(whole);

    const char* const text = reinterpret_cast<const char*>(&whole.bytes);
    if (unicode::find_invalid_utf8({text, whole.size}) == std::string_view::npos &&
        merges_so(table, whole, left_size, left, right) && entries_.size() <= UINT16_MAX) {
      index_[slot_of(whole.bytes, whole.size)] = static_cast<std::uint16_t>(entries_.size());
      entries_.push_back({whole.left, whole.right, merged});
    }
  }
}

}  // namespace tokenloom
