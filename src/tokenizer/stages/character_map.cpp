#include "tokenizer/stages/character_map.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "tokenizer/hash.hpp"
#include "unicode/graphemes.hpp"

namespace tokenloom {
namespace {

constexpr std::uint32_t value_bit = 1U << 31;
constexpr std::uint32_t ends_key = 1U << 8;
// These keep a damaged map from costing much. Real keys have at most 12 bytes, and real replacements 33.
constexpr std::size_t max_key_bytes = 64;
constexpr std::size_t max_replacement_bytes = 256;
/// Hugging Face looks up a grapheme as a whole only up to this size.
constexpr std::size_t max_grapheme_bytes = 5;

std::uint32_t label_of(std::uint32_t cell) { return cell & (value_bit | 0xFF); }
std::uint32_t offset_of(std::uint32_t cell) { return (cell >> 10) << ((cell >> 9 & 1) * 8); }

[[noreturn]] void fail() { throw Error(ErrorCode::bad_tokenizer, "the character map is damaged"); }

std::ptrdiff_t character_count(std::string_view text) {
  return std::ssize(text) - std::ranges::count_if(text, unicode::is_continuation);
}

/// Hugging Face's way to align: for each new character, how many it adds (1) or deletes after itself (below
/// 0). A deletion at the very start is lost, which shifts all that follows.
class Changes {
 public:
  void replace(std::string_view from, std::string_view to) {
    const std::ptrdiff_t old_count = character_count(from);
    const std::ptrdiff_t new_count = character_count(to);
    for (std::ptrdiff_t index = 0; index < new_count; ++index) changes_.push_back(index < old_count ? 0 : 1);
    if (new_count < old_count && !changes_.empty()) changes_.back() += new_count - old_count;
  }

  void align(const Rewriter& rewriter, const char* written) const {
    std::size_t used = 0;
    for (const std::ptrdiff_t change : changes_) {
      const bool added = change > 0 || used == rewriter.source.size();
      const unsigned size = unicode::decode(written).size;
      std::fill_n(rewriter.origins->extend(size), size,
                  added ? rewriter.character_before(used) : rewriter.character_at(used));
      written += size;
      for (std::ptrdiff_t left = 1 - change; left > 0 && used < rewriter.source.size(); --left)
        used = rewriter.character_at(used).end;
    }
  }

 private:
  Buffer<std::ptrdiff_t> changes_;
};

/// The size of the grapheme that starts at `offset`, if one does and it is short. Else that of the character.
std::size_t unit_size(std::string_view text, std::size_t offset) {
  const std::size_t first = unicode::decode(text.data() + offset).size;
  std::size_t size = first;
  while (offset + size < text.size()) {
    // A wider character can only make it too long, or end it.
    const std::size_t next = unicode::decode(text.data() + offset + size).size;
    if (size == first && size + next > max_grapheme_bytes) return first;
    if (unicode::is_grapheme_boundary(text, offset + size)) break;
    size += next;
    if (size > max_grapheme_bytes) return first;
  }
  return size == first || unicode::is_grapheme_boundary(text, offset) ? size : first;
}

}  // namespace

CharacterMap::CharacterMap(std::string_view bytes) : hash_(hash_token_bytes(bytes)) {
  if (!bytes.empty()) {
    const std::size_t trie_bytes = bytes.size() < 4 ? 0 : load_unaligned<std::uint32_t>(bytes.data());
    if (trie_bytes == 0 || trie_bytes % 4 != 0 || trie_bytes > bytes.size() - 4) fail();
    cells_.resize(trie_bytes / 4);
    std::memcpy(cells_.data(), bytes.data() + 4, trie_bytes);
    root_ = offset_of(cells_[0]);
    replacements_ = bytes.substr(4 + trie_bytes);
    if (unicode::find_invalid_utf8(replacements_) != std::string_view::npos) fail();
    const Edges edges = list_edges();
    check_keys(edges);
    find_inert(edges);
  }
}

std::string CharacterMap::bytes() const {
  const std::array trie_bytes = {static_cast<std::uint32_t>(bytes_of(cells_).size())};
  return empty() ? "" : concat(bytes_of(trie_bytes), bytes_of(cells_), replacements_);
}

CharacterMap::Edges CharacterMap::list_edges() const {
  Edges edges{std::vector<std::uint32_t>(cells_.size() + 256), std::vector<std::uint32_t>(cells_.size())};
  for (std::uint32_t index = 0; index < cells_.size(); ++index) {
    const std::uint32_t label = label_of(cells_[index]);
    if (label != 0 && label < 256) edges.next[index] = std::exchange(edges.first[index ^ label], index + 1);
  }
  return edges;
}

/// Reads each character that can follow each place between characters. Keys share their ends, so there are
/// few such places.
void CharacterMap::find_inert(const Edges& edges) {
  struct Place {
    std::uint32_t base;
    std::uint32_t bytes;  ///< Of the character so far.
    unsigned size;
    bool in_first;
  };
  std::vector<bool> seen(edges.first.size());
  std::size_t budget = cells_.size() * 16;
  for (std::vector<Place> places = {{root_, 0, 0, true}}; !places.empty();) {
    const Place place = places.back();
    places.pop_back();
    if (place.base >= edges.first.size()) continue;
    for (std::uint32_t edge = edges.first[place.base]; edge != 0; edge = edges.next[edge - 1]) {
      if (--budget == 0) {
        inert_ = {};
        joins_ascii_ = true;
        return;
      }
      const std::uint32_t cell = cells_[edge - 1];
      const std::uint32_t base = (edge - 1) ^ offset_of(cell);
      const std::uint32_t bytes = place.bytes | label_of(cell) << 8 * place.size;
      const unicode::Decoded character = unicode::decode(reinterpret_cast<const char*>(&bytes));
      if (place.size + 1 < character.size) {
        places.push_back({base, bytes, place.size + 1, place.in_first});
        continue;
      }
      if (!place.in_first || (cell & ends_key) != 0) inert_.remove(character.code_point);
      joins_ascii_ |= !place.in_first && character.size == 1;
      if (base >= seen.size() || seen[base]) continue;
      seen[base] = true;
      places.push_back({base, 0, 0, false});
    }
  }
}

/// Visits each edge that can be reached. Unused cells hold labels too, so a plain scan would not do.
void CharacterMap::check_keys(Edges edges) {
  const std::size_t count = cells_.size();
  auto& [first_edge, next_edge] = edges;
  for (std::vector<std::uint32_t> bases = {root_}; !bases.empty();) {
    const std::uint32_t base = bases.back();
    bases.pop_back();
    if (base >= first_edge.size()) continue;
    for (std::uint32_t edge = std::exchange(first_edge[base], 0); edge != 0; edge = next_edge[edge - 1]) {
      const std::uint32_t cell = cells_[edge - 1];
      has_space_in_key_ |= label_of(cell) == ' ';
      bases.push_back((edge - 1) ^ offset_of(cell));
      if ((cell & ends_key) == 0) continue;
      const std::size_t start = bases.back() < count ? cells_[bases.back()] & ~value_bit : SIZE_MAX;
      if (start >= replacements_.size() || unicode::is_continuation(replacements_[start]) ||
          !std::string_view(replacements_).substr(start, max_replacement_bytes).contains('\0'))
        fail();
    }
  }
}

inline std::uint32_t CharacterMap::step(std::uint32_t& base, char byte) const {
  const std::uint32_t label = static_cast<std::uint8_t>(byte);
  const std::uint32_t index = base ^ label;
  if (label == 0 || index >= cells_.size() || label_of(cells_[index]) != label) return 0;
  base = index ^ offset_of(cells_[index]);
  return cells_[index];
}

CharacterMap::Match CharacterMap::find(std::string_view text, bool longest) const {
  Match match;
  std::uint32_t base = root_;
  for (std::size_t size = 1; size <= std::min(text.size(), max_key_bytes); ++size) {
    const std::uint32_t cell = step(base, text[size - 1]);
    if (cell == 0) break;
    if ((cell & ends_key) == 0 || (size < text.size() && unicode::is_continuation(text[size]))) continue;
    match = {size, replacements_.c_str() + (cells_[base] & ~value_bit)};
    if (!longest) break;
  }
  return match;
}

void CharacterMap::apply_by_grapheme(const Rewriter& rewriter) const {
  const std::string_view text = rewriter.source;
  const std::size_t start = rewriter.out.size();
  Changes changes;
  std::size_t copied = 0;
  const auto write = [&](std::string_view from, std::string_view to) {
    rewriter.out.append(to);
    if (rewriter.origins != nullptr) changes.replace(from, to);
  };
  for (std::size_t offset = 0; offset < text.size();) {
    offset += kept_size(text.substr(offset));
    if (offset == text.size()) break;
    const Match match = find(text.substr(offset), false);
    // The shortest key stands for the whole unit, even if it covers only a part.
    const std::size_t size = match.size == 0 ? 0 : unit_size(text, offset);
    if (match.size == 0 || match.size > size) {
      offset = rewriter.character_at(offset).end;
      continue;
    }
    const std::string_view kept = text.substr(copied, offset - copied);
    write(kept, kept);
    write(text.substr(offset, size), match.replacement);
    copied = offset += size;
  }
  write(text.substr(copied), text.substr(copied));
  if (rewriter.origins != nullptr) changes.align(rewriter, rewriter.out.data() + start);
}

bool CharacterMap::allows_cuts_at_spaces() const {
  return !has_space_in_key_ && std::ranges::none_of(unicode::grapheme_prefixes(), [this](char32_t prefix) {
    std::string bytes;
    unicode::append(bytes, prefix);
    std::uint32_t base = root_;
    return std::ranges::all_of(bytes, [&](char byte) { return step(base, byte) != 0; });
  });
}

bool CharacterMap::removes_space_marks() const {
  return find(space_mark, true).size != 0 && !replacements_.contains(space_mark);
}

}  // namespace tokenloom
