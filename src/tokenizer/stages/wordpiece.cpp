// The longest match is found with a trie that has no nodes. A path is a running hash of its bytes, and a
// small table keeps two flags for each hash: some token ends here, and some token goes on. Collisions only
// ever set flags, so the walk misses no token. It notes where tokens may end, and a hash table confirms them
// from the longest down. Unlike in a real trie no load waits for the one before, and building it takes one
// pass over the tokens.

#include "tokenizer/stages/wordpiece.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/hash.hpp"
#include "unicode/properties.hpp"

namespace tokenloom {
namespace {

constexpr unsigned token_ends = 1;
constexpr unsigned token_goes_on = 2;
constexpr std::size_t max_entry_bytes = 12;

std::uint64_t root_path(bool continues) { return continues ? golden_multiplier : 1; }

std::uint64_t extend(std::uint64_t path, char byte) {
  return (path + static_cast<unsigned char>(byte)) * golden_multiplier;
}

ShortKey entry_key(std::string_view piece, bool continues) {
  ShortKey key = ShortKey::of(piece.data(), piece.size());
  key.high |= std::uint64_t{continues} << 32;
  return key;
}

bool has_more_characters(std::string_view word, std::uint64_t limit) {
  return word.size() > limit && word.size() - std::ranges::count_if(word, unicode::is_continuation) > limit;
}

}  // namespace

WordPiece::WordPiece(const Vocabulary& vocabulary, std::uint32_t piece_count, Rules rules)
    : vocabulary_(vocabulary),
      piece_count_(piece_count),
      rules_(std::move(rules)),
      hash_(hash_token_bytes(
          concat(rules_.unknown, ' ', rules_.max_word_characters, ' ', rules_.continuation_prefix))) {
  const std::string_view prefix = rules_.continuation_prefix;
  // "#" is punctuation and so a word of its own. With another prefix, a token that has it can also start a
  // word.
  const bool prefix_starts_words = prefix != "##";
  const std::uint32_t most_pieces = vocabulary.token_count() * (prefix_starts_words ? 2 : 1);
  entries_.assign(std::bit_ceil(most_pieces * 3 / 2 + 2), {});
  flags_.assign(entries_.size() * 2, 0);
  entry_shift_ = 64 - std::countr_zero(entries_.size());
  flag_shift_ = 64 - std::countr_zero(flags_.size() * 4);
  for (TokenId id = 0; id < piece_count; ++id) {
    if (!vocabulary.has(id)) continue;
    const std::string_view token = vocabulary[id];
    if (token.starts_with(prefix)) add(token.substr(prefix.size()), true, id);
    if (!token.starts_with(prefix) || prefix_starts_words) add(token, false, id);
  }
}

void WordPiece::add(std::string_view piece, bool continues, TokenId id) {
  // No word holds whitespace. Such tokens must not count in the hash, since vocab.txt loses it at the end of
  // a line.
  if (piece.empty() || unicode::is_whitespace(unicode::decode_before(piece.data() + piece.size()).code_point))
    return;
  std::uint64_t path = root_path(continues);
  for (const char byte : piece) {
    set_flag(path, token_goes_on);
    path = extend(path, byte);
  }
  set_flag(path, token_ends);
  hash_ = hash_token_bytes(bytes_of(std::array{hash_, path, std::uint64_t{id}}));
  if (piece.size() > max_entry_bytes) return;
  auto index = static_cast<std::size_t>(path >> entry_shift_);
  while (entries_[index].low != 0) index = (index + 1) & (entries_.size() - 1);
  entries_[index] = entry_key(piece, continues);
  entries_[index].high |= std::uint64_t{id} << 33;
}

void WordPiece::set_flag(std::uint64_t path, unsigned flag) {
  const auto cell = static_cast<std::size_t>(path >> flag_shift_);
  flags_[cell / 4] |= static_cast<std::uint8_t>(flag << (cell % 4 * 2));
}

unsigned WordPiece::flags_of(std::uint64_t path) const {
  const auto cell = static_cast<std::size_t>(path >> flag_shift_);
  return flags_[cell / 4] >> (cell % 4 * 2);
}

inline std::optional<TokenId> WordPiece::find(std::string_view piece, bool continues, std::uint64_t path,
                                              Bytes& scratch) const {
  if (piece.size() > max_entry_bytes) [[unlikely]] {
    scratch.clear();
    if (continues) scratch.append(rules_.continuation_prefix);
    scratch.append(piece);
    const auto id = vocabulary_.find(bytes_of(scratch));
    return id < piece_count_ ? id : std::nullopt;
  }
  const ShortKey key = entry_key(piece, continues);
  for (auto index = static_cast<std::size_t>(path >> entry_shift_);;
       index = (index + 1) & (entries_.size() - 1)) {
    const Entry& entry = entries_[index];
    if (((entry.low ^ key.low) | (entry.high ^ key.high) << 31) == 0)
      return static_cast<TokenId>(entry.high >> 33);
    if (entry.low == 0) return std::nullopt;
  }
}

void WordPiece::encode(std::span<Word> words, Bytes& scratch, Buffer<TokenId>& ids) const {
  for (Word& word : words) {
    const std::size_t start = ids.size();
    if (has_more_characters(word.text, rules_.max_word_characters) || !cut(word.text, scratch, ids)) {
      ids.resize(start);
      ids.push_back(rules_.unknown);
    }
    word.ids_end = ids.size();
  }
}

bool WordPiece::cut(std::string_view word, Bytes& scratch, Buffer<TokenId>& ids) const {
  for (bool continues = false; !word.empty(); continues = true) {
    std::optional<TokenId> id;
    // A false candidate is rare enough that walking again, up to just before it, beats keeping a list of
    // them.
    std::size_t size = word.size() + 1;
    while (!id) {
      const std::size_t limit = size - 1;
      std::uint64_t path = root_path(continues);
      std::uint64_t longest_path = 0;
      size = 0;
      for (std::size_t walked = 0; walked < limit;) {
        path = extend(path, word[walked++]);
        const unsigned flags = flags_of(path);
        const std::uint64_t ends_here = -std::uint64_t{flags & token_ends};
        size ^= (size ^ walked) & static_cast<std::size_t>(ends_here);
        longest_path ^= (longest_path ^ path) & ends_here;
        if ((flags & token_goes_on) == 0) break;
      }
      if (size == 0) return false;
      id = find(word.substr(0, size), continues, longest_path, scratch);
    }
    ids.push_back(*id);
    word.remove_prefix(size);
  }
  return true;
}

}  // namespace tokenloom
