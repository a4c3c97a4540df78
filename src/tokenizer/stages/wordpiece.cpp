// The longest match is found with a trie that has no nodes. A path is a running hash of its bytes, and a
// small table keeps two flags for each hash: some token ends here, and some token goes on. Collisions only
// ever set flags, so the walk misses no token; it notes where tokens may end, and the vocabulary confirms
// them from the longest down. Unlike in a real trie no load waits for the one before, and building it takes
// one pass over the tokens.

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
constexpr std::uint64_t root_path = 1;

std::uint64_t extend(std::uint64_t path, char byte) {
  return (path + static_cast<unsigned char>(byte)) * golden_multiplier;
}

/// No word is "##" or holds whitespace. File forms differ in such tokens, since vocab.txt loses it at the end
/// of a line.
bool is_never_matched(std::string_view token, std::string_view prefix) {
  return token.empty() || (token == prefix && prefix == "##") ||
         unicode::is_whitespace(unicode::decode_before(token.data() + token.size()).code_point);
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
  const std::uint32_t cell_count = std::bit_ceil(vocabulary.token_count() * 16 + 16);
  flag_shift_ = 64 - std::countr_zero(cell_count);
  flags_.assign(cell_count / 4, 0);
  for (TokenId id = 0; id < piece_count; ++id) {
    if (!vocabulary.has(id) || is_never_matched(vocabulary[id], rules_.continuation_prefix)) continue;
    std::uint64_t path = root_path;
    for (const char byte : vocabulary[id]) {
      set_flag(path, token_goes_on);
      path = extend(path, byte);
    }
    set_flag(path, token_ends);
    hash_ = hash_token_bytes(bytes_of(std::array{hash_, path, std::uint64_t{id}}));
    longest_token_ = std::max(longest_token_, vocabulary[id].size());
  }
  continuation_path_ = root_path;
  for (const char byte : rules_.continuation_prefix) continuation_path_ = extend(continuation_path_, byte);
}

void WordPiece::set_flag(std::uint64_t path, unsigned flag) {
  const auto cell = static_cast<std::size_t>(path >> flag_shift_);
  flags_[cell / 4] |= static_cast<std::uint8_t>(flag << (cell % 4 * 2));
}

unsigned WordPiece::flags_of(std::uint64_t path) const {
  const auto cell = static_cast<std::size_t>(path >> flag_shift_);
  return flags_[cell / 4] >> (cell % 4 * 2);
}

void WordPiece::encode(std::string_view word, Bytes& scratch, Buffer<TokenId>& ids) const {
  const std::size_t start = ids.size();
  if (!has_more_characters(word, rules_.max_word_characters) && cut(word, scratch, ids)) return;
  ids.resize(start);
  ids.push_back(rules_.unknown);
}

bool WordPiece::cut(std::string_view word, Bytes& scratch, Buffer<TokenId>& ids) const {
  const std::string_view prefix = rules_.continuation_prefix;
  const std::size_t reach = std::min(word.size(), longest_token_);
  scratch.clear();
  auto* const sizes =
      reinterpret_cast<std::uint32_t*>(scratch.extend(reach * sizeof(std::uint32_t) + prefix.size() + reach));
  char* const spelling = reinterpret_cast<char*>(sizes + reach);
  char* const piece = std::ranges::copy(prefix, spelling).out;

  std::uint64_t path = root_path;
  for (const char* token = piece; !word.empty(); token = spelling, path = continuation_path_) {
    std::size_t candidates = 0;
    const std::size_t limit = std::min(word.size(), reach);
    for (std::uint32_t size = 0; size < limit;) {
      piece[size] = word[size];
      path = extend(path, word[size]);
      const unsigned flags = flags_of(path);
      sizes[candidates] = ++size;
      candidates += flags & token_ends;
      if ((flags & token_goes_on) == 0) break;
    }
    for (;;) {
      if (candidates == 0) return false;
      const std::uint32_t size = sizes[--candidates];
      const auto id = vocabulary_.find({token, piece + size});
      if (!id || *id >= piece_count_) continue;
      ids.push_back(*id);
      word.remove_prefix(size);
      break;
    }
  }
  return true;
}

}  // namespace tokenloom
