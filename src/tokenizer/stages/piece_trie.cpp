// One walk down a trie would wait for each node and guess wrongly where it ends. So the walks from all the
// starts of a block take one step each in turn, with no branch on what they find, and their look-ups overlap.

#include "tokenizer/stages/piece_trie.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "tokenizer/hash.hpp"
#include "tokenizer/padded.hpp"
#include "tokenizer/stages/size_by_lead.hpp"
#include "tokenizer/stages/split_pattern.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {
namespace {

constexpr std::uint32_t root = 1;

std::uint32_t extend(std::uint32_t path, std::uint32_t hash) { return (path + hash) * 0x9E3779B1; }
std::uint64_t key_of(std::uint64_t parent, std::uint32_t bytes) { return parent << 32 | bytes; }

}  // namespace

/// Reads four bytes.
[[gnu::always_inline]] inline PieceTrie::Character PieceTrie::character_at(const char* text,
                                                                           std::size_t offset) {
  const auto four = load_unaligned<std::uint32_t>(text + offset);
  const std::uint32_t bytes = four & (0xFFFFFFFFU >> (32 - (size_by_lead(four) * 8)));
  const auto hash = static_cast<std::uint32_t>((bytes + 1ULL) * golden_multiplier >> 32);
  return {bytes, hash ^ hash >> 15, std::uint32_t{text[offset] != word_separator} << (hash >> 27),
          static_cast<std::uint32_t>(offset)};
}

/// Those that start from `begin` up to `end`. Returns the end of the list.
PieceTrie::Character* PieceTrie::list_characters(const char* text, std::size_t begin, std::size_t end,
                                                 Character* list) {
  Character* last = list;
  for (std::size_t offset = begin; offset < end; ++offset) {
    last->offset = static_cast<std::uint32_t>(offset);
    last += !unicode::is_continuation(text[offset]);
  }
  for (Character& each : std::span(list, last)) each = character_at(text, each.offset);
  return last;
}

PieceTrie::PieceTrie(const Vocabulary& vocabulary, std::span<const PieceStep> pieces, TokenId unknown)
    : unknown_(unknown) {
  const std::string_view text = vocabulary.text();
  const std::size_t characters =
      text.size() - vocabulary.token_count() -
      std::ranges::count_if(text, [](char byte) { return unicode::is_continuation(byte); });
  // Real vocabularies have about one node to three characters.
  for (std::size_t count = std::bit_ceil(characters / 3 * 2 + 16); !build(vocabulary, pieces, count);)
    count *= 2;
}

inline std::size_t PieceTrie::place_of(std::uint32_t path, std::uint64_t key) const {
  std::size_t place = path >> shift_;
  // One branch for both ends of the search: on whether the node was found, the CPU could only guess.
  while (std::min(nodes_[place].key ^ key, nodes_[place].key) != 0) place = (place + 1) & (nodes_.size() - 1);
  return place;
}

bool PieceTrie::build(const Vocabulary& vocabulary, std::span<const PieceStep> pieces,
                      std::size_t node_count) {
  if (node_count > std::size_t{1} << 27)
    throw Error(ErrorCode::limit, "the pieces are too many and too long");
  shift_ = 32 - std::countr_zero(node_count);
  nodes_.assign(node_count, {});
  std::size_t room = node_count / 5 * 3;
  // A batch of pieces lies end to end, so that no loop ends with a piece, which would be hard to predict.
  constexpr std::size_t batch_bytes = 512;
  constexpr std::size_t most_bytes = batch_bytes + PieceStep::max_bytes + buffer_padding;
  std::array<char, most_bytes> text;
  std::array<std::uint32_t, most_bytes> step_before{};  // Where a piece ends.
  std::array<Character, most_bytes> characters;
  std::array<std::uint32_t, most_bytes> paths;
  Node* const nodes = nodes_.data();
  for (auto piece = pieces.begin(); piece != pieces.end();) {
    std::size_t size = 0;
    for (; piece != pieces.end() && size < batch_bytes; ++piece) {
      copy_padded<32>(&text[size], &vocabulary[piece->id()].front(), piece->size());
      size += piece->size();
      step_before[size] = piece->bits;
      longest_bytes_ = std::max<std::size_t>(longest_bytes_, piece->size());
    }
    std::fill_n(&text[size], unicode::max_utf8_size, word_separator);
    const auto count = static_cast<std::size_t>(list_characters(text.data(), 0, size + 1, characters.data()) -
                                                characters.data()) -
                       1;

    std::uint32_t path = 0;
    std::uint32_t length = 0;
    std::uint32_t longest = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const std::uint32_t goes_on = -std::uint32_t{step_before[characters[index + 1].offset] == 0};
      paths[index] = extend(path, characters[index].hash);
      __builtin_prefetch(nodes + (paths[index] >> shift_));
      path = paths[index] & goes_on;
      longest = std::max(longest, ++length);
      length &= goes_on;
    }
    row_size_ = std::max<std::size_t>(row_size_, longest + 1);

    std::uint64_t parent = root;
    for (std::size_t index = 0; index < count; ++index) {
      const Character& next = characters[index + 1];
      const std::uint32_t step = std::exchange(step_before[next.offset], 0);
      const std::uint32_t goes_on = -std::uint32_t{step == 0};
      const std::uint64_t key = key_of(parent, characters[index].bytes);
      const std::size_t place = place_of(paths[index], key);
      room -= std::exchange(nodes[place].key, key) == 0;
      if (room == 0) return false;
      nodes[place].children |= next.child_bit & goes_on;
      nodes[place].step.bits |= step;
      if (parent == root) starters_[characters[index].hash % starters_.size()] = true;
      parent = root + ((place + 1) & goes_on);
    }
  }
  return true;
}

/// Takes each walk one character on, and returns how many can go further.
[[gnu::always_inline]] inline std::size_t PieceTrie::advance(std::size_t count, std::size_t depth,
                                                             Matches& matches) const {
  const Node* const nodes = nodes_.data();
  const unsigned shift = shift_;
  const Character* const characters = &matches.characters[depth];
  Walk* kept = matches.walks.data();

  for (const Walk& walk : std::span(kept, count)) {
    const std::uint32_t row = walk.row;
    const Character& next = characters[row + 1];
    const std::size_t place = place_of(walk.path, key_of(walk.parent, characters[row].bytes));
    PieceStep step = nodes[place].step;
    if (depth == 0)
      step.bits |=
          PieceStep(unknown_, next.offset - characters[row].offset).bits & -std::uint32_t{step.bits == 0};
    const std::uint32_t slot = walk.slot + (step.bits != 0);
    matches.rows[walk.slot] = step;
    matches.row_ends[row] = slot;
    const std::uint32_t path = extend(walk.path, next.hash);
    const std::uint32_t goes_on = (nodes[place].children & next.child_bit) != 0;
    __builtin_prefetch(nodes + (path >> shift & -goes_on));
    *kept = {path, static_cast<std::uint32_t>(place + 2), row, slot};
    kept += goes_on;
  }
  return static_cast<std::size_t>(kept - matches.walks.data());
}

void PieceTrie::find(std::string_view text, std::size_t begin, std::size_t end, Matches& matches) const {
  Character* const last = list_characters(&text.front(), begin, end, matches.characters.data());
  const auto row_count = static_cast<std::uint32_t>(last - matches.characters.data());
  list_characters(&text.front(), end, std::min(end + longest_bytes_, text.size()), last);

  std::size_t walk_count = 0;
  for (std::uint32_t row = 0, slot = 0; row < row_count;
       ++row, slot += static_cast<std::uint32_t>(row_size_)) {
    const Character& character = matches.characters[row];
    matches.walks[walk_count] = {extend(0, character.hash), root, row, slot};
    const std::uint32_t in_word = character.child_bit != 0;
    const std::uint32_t walks = in_word & starters_[character.hash % starters_.size()];
    __builtin_prefetch(&nodes_[matches.walks[walk_count].path >> shift_ & -walks]);
    walk_count += walks;
    matches.rows[slot] = PieceStep(unknown_, matches.characters[row + 1].offset - character.offset);
    matches.row_ends[row] = slot + in_word;
  }
  walk_count = advance(walk_count, 0, matches);
  for (std::size_t depth = 1; walk_count > 0; ++depth) walk_count = advance(walk_count, depth, matches);

  std::size_t count = 0;
  for (std::size_t row = 0, slot = 0; row < row_count; ++row, slot += row_size_) {
    const std::size_t size = matches.row_ends[row] - slot;
    const std::uint32_t start = matches.characters[row].offset;
    std::size_t done = 0;
    do {
      std::memcpy(&matches.steps[count + done], &matches.rows[slot + done], row_part * sizeof(PieceStep));
      std::fill_n(&matches.starts[count + done], row_part, start);
      done += row_part;
    } while (done < size);
    count += size;
  }
  matches.count = count;
}

}  // namespace tokenloom
