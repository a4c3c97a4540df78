// tiktoken joins any two neighbours that spell a token. But what happens inside a token's bytes does not
// depend on those around them, so it only ever comes from one pair: the last that is left when its bytes
// merge alone. That takes only the merges of shorter tokens, so the tokens are gone through by size.

#include "tokenizer/load/tiktoken_model.hpp"

#include <algorithm>
#include <vector>

#include "tokenizer/stages/long_merger.hpp"
#include "tokenizer/stages/short_merger.hpp"

namespace tokenloom {
namespace {

/// A token and the rank of its merge, which counts only the tokens of two bytes or more.
struct Candidate {
  const char* bytes;
  std::uint32_t rank;
  TokenId id;
};

/// Bytes that UTF-8 never has may lack a token. A token that holds one is in no text, and is left out.
std::vector<Buffer<Candidate>> sort_by_size(std::span<const std::string_view> tokens, Buffer<Merge>& merges) {
  std::array<bool, 256> has_token{};
  for (const std::string_view token : tokens) {
    if (token.size() == 1) has_token[static_cast<std::uint8_t>(token[0])] = true;
  }
  const bool has_all_bytes = std::ranges::all_of(has_token, std::identity());
  const auto is_usable = [&](char byte) { return has_token[static_cast<std::uint8_t>(byte)]; };
  std::vector<Buffer<Candidate>> by_size;
  merges.reserve(tokens.size());
  for (TokenId id = 0; id < tokens.size(); ++id) {
    const std::string_view token = tokens[id];
    if (token.size() < 2 || (!has_all_bytes && !std::ranges::all_of(token, is_usable))) continue;
    if (by_size.size() <= token.size()) by_size.resize(token.size() + 1);
    by_size[token.size()].push_back({&token.front(), static_cast<std::uint32_t>(merges.size()), id});
    merges.push_back({no_token, no_token, id});
  }
  return by_size;
}

}  // namespace

ModelRecipe find_tiktoken_merges(const Vocabulary& vocabulary, std::span<const std::string_view> tokens) {
  Buffer<Merge> merges;
  const std::vector<Buffer<Candidate>> by_size = sort_by_size(tokens, merges);
  MergeTable::Builder builder(vocabulary, merges);
  std::array<ShortMerge, max_short_merges> parts;
  Buffer<RankedMerge> found;
  Buffer<TokenId> ids;
  Bytes scratch;
  for (std::size_t size = 2; size < by_size.size(); ++size) {
    found.clear();
    for (std::span<const Candidate> rest = by_size[size]; !rest.empty();) {
      const std::span batch = rest.first(std::min(rest.size(), parts.size()));
      rest = rest.subspan(batch.size());
      for (const Candidate& soon : rest.first(std::min(rest.size(), parts.size()))) {
        __builtin_prefetch(soon.bytes);
        __builtin_prefetch(&merges[soon.rank]);
      }
      for (std::size_t index = 0; index < batch.size(); ++index) {
        parts[index].bytes = batch[index].bytes;
        parts[index].size = size;
      }
      merge_short(builder.table(), {parts.data(), batch.size()});
      for (std::size_t index = 0; index < batch.size(); ++index) {
        ids.clear();
        finish_merge(builder.table(), parts[index], scratch, ids);
        if (ids.size() != 2) continue;
        merges[batch[index].rank] = {ids[0], ids[1], batch[index].id};
        found.push_back({ids[0], ids[1], batch[index].rank});
      }
    }
    builder.add(found);
  }

  // A token that its own bytes never merge into is used only where it is a whole word.
  const auto unmade = std::ranges::remove(merges, no_token, &Merge::left);
  merges.set_end(unmade.begin());
  return {.kind = ModelRecipe::Kind::byte_bpe,
          .merges = std::move(merges),
          .takes_whole_words = !unmade.empty(),
          .table = std::move(builder)};
}

}  // namespace tokenloom
