#include "tokenizer/stages/sentencepiece_normalizer.hpp"

#include <cstring>

namespace tokenloom {
namespace {

CharacterMap::Match next_unit(const SentencePieceNormalizer& rules, std::string_view rest) {
  if (const AddedToken* piece = rules.user_defined->longest_at_front(rest))
    return {piece->content.size(), piece->content};
  if (const CharacterMap::Match match = rules.map->find(rest, true); match.size != 0) return match;
  const std::size_t size = unicode::decode(&rest.front()).size;
  return {size, rest.substr(0, size)};
}

/// With no map and no collapsing, only spaces change. Takes no branch on where they are.
void mark_spaces(std::string_view text, Bytes& out) {
  constexpr std::size_t block_bytes = 4096;
  const auto mark = load_unaligned<std::uint32_t>(space_mark.data());
  for (std::size_t offset = 0; offset < text.size(); offset += block_bytes) {
    const std::string_view block = text.substr(offset, block_bytes);
    char* end = out.room(block.size() * space_mark.size());
    for (const char byte : block) {
      const std::uint32_t is_space = byte == ' ';
      const std::uint32_t bytes = static_cast<std::uint8_t>(byte) ^ ((mark ^ ' ') & -is_space);
      std::memcpy(end, &bytes, sizeof bytes);
      end += 1 + (2 * is_space);
    }
    out.set_end(end);
  }
}

}  // namespace

void SentencePieceNormalizer::normalize(const Rewriter& rewriter) const {
  const std::string_view text = rewriter.source;
  Bytes& out = rewriter.out;
  Origins* const origins = rewriter.origins;
  const std::size_t start = out.size();
  std::size_t offset = 0;
  while (collapses_spaces && offset < text.size()) {
    const CharacterMap::Match unit = next_unit(*this, text.substr(offset));
    if (unit.replacement != " ") break;
    offset += unit.size;
  }
  if (offset == text.size()) return;
  if (adds_prefix) rewriter.put(space_mark, byte_span(offset, offset));
  if (map->empty() && !collapses_spaces && origins == nullptr) return mark_spaces(text, out);

  bool after_space = collapses_spaces;
  while (offset < text.size()) {
    const char byte = text[offset];
    if (byte != ' ' && map->surely_keeps(text, offset) && !user_defined->may_start_with(byte) &&
        origins == nullptr) {
      out.push_back(byte);
      after_space = false;
      ++offset;
      continue;
    }
    auto [size, replacement] = next_unit(*this, text.substr(offset));
    while (after_space && replacement.starts_with(' ')) replacement.remove_prefix(1);
    const std::size_t written = out.size();
    for (const char each : replacement) each == ' ' ? out.append(space_mark) : out.push_back(each);
    if (origins != nullptr)
      std::fill_n(origins->extend(out.size() - written), out.size() - written, byte_span(offset, offset));
    if (!replacement.empty()) after_space = collapses_spaces && replacement.ends_with(' ');
    offset += size;
  }

  while (collapses_spaces && bytes_of(out).substr(start).ends_with(space_mark))
    out.resize(out.size() - space_mark.size());
  if (origins == nullptr) return;
  for (std::size_t index = 0; index < origins->size(); ++index) {
    (*origins)[index].end =
        index + 1 < origins->size() ? (*origins)[index + 1].begin : static_cast<std::uint32_t>(text.size());
  }
  origins->resize(out.size() - start);
}

}  // namespace tokenloom
