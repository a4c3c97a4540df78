#include "store/token_batch.hpp"

#include <algorithm>
#include <numeric>

namespace tokenloom {
namespace {

/// Summed in the ids' own width, a block at a time, so that the compiler fills whole vectors with them.
template <typename Id>
std::uint64_t occurrences(std::span<const Id> ids, TokenId wanted) {
  constexpr std::size_t block_size = 1 << 15;
  std::uint64_t total = 0;
  for (std::size_t start = 0; start < ids.size(); start += block_size) {
    Id found = 0;
    for (const Id id : ids.subspan(start, std::min(block_size, ids.size() - start))) {
      found = static_cast<Id>(found + (id == static_cast<Id>(wanted) ? 1 : 0));
    }
    total += found;
  }
  return total;
}

}  // namespace

std::uint64_t TokenBatch::drop_empty_sequences() {
  const std::uint32_t* length = sequences.lengths.data();
  std::uint32_t* kept = sequences.lengths.data();
  for (std::uint32_t& size : document_sizes) {
    const std::uint32_t* first = kept;
    for (const std::uint32_t* end = length + size; length != end; ++length) {
      if (*length > 0) *kept++ = *length;
    }
    size = static_cast<std::uint32_t>(kept - first);
  }
  sequences.lengths.set_end(kept);
  return static_cast<std::uint64_t>(length - kept);
}

void TokenBatch::count(const Tokenizer& tokenizer, unsigned id_bytes, Counts& counts) const {
  counts[Counter::documents] += document_sizes.size();
  counts[Counter::empty_documents] += static_cast<std::uint64_t>(std::ranges::count(document_sizes, 0U));
  counts[Counter::sequences] += sequences.lengths.size();
  counts[Counter::tokens] += sequences.ids.size() / id_bytes;
  // GPT-2 lends this role to its end-of-text token, which is no sign of lost text.
  const std::optional<TokenId> unknown = tokenizer.find_role(Role::unk);
  if (!unknown || unknown == tokenizer.find_role(Role::eos)) return;
  counts[Counter::unknown_tokens] +=
      with_ids(bytes_of(sequences.ids), id_bytes, [&](auto ids) { return occurrences(ids, *unknown); });
}

void append_widened(Buffer<TokenId>& out, std::string_view bytes, unsigned id_bytes) {
  with_ids(bytes, id_bytes, [&](auto ids) { std::copy(ids.begin(), ids.end(), out.extend(ids.size())); });
}

void TokenBatch::drop_end_tokens(TokenId end_token, unsigned id_bytes) {
  const std::string_view ending(reinterpret_cast<const char*>(&end_token), id_bytes);
  std::string_view rest = bytes_of(sequences.ids);
  Bytes kept;
  std::uint32_t* lengths = sequences.lengths.data();
  for (const std::uint32_t size : document_sizes) {
    std::string_view ids =
        rest.substr(0, std::accumulate(lengths, lengths + size, std::size_t{0}) * id_bytes);
    rest.remove_prefix(ids.size());
    lengths += size;
    if (ids.ends_with(ending)) {
      ids.remove_suffix(id_bytes);
      std::uint32_t* last = lengths - 1;
      while (*last == 0) --last;
      --*last;
    }
    kept.append(ids);
  }
  sequences.ids.swap(kept);
}

void TokenBatch::join_sequences() {
  Buffer<std::uint32_t> joined;
  each_document([&](std::span<const std::uint32_t> lengths) {
    joined.push_back(std::accumulate(lengths.begin(), lengths.end(), 0U));
  });
  sequences.lengths.swap(joined);
  document_sizes.assign(document_sizes.size(), 1);
}

void TokenBatch::frame_documents(std::span<const TokenId> prefix, std::span<const TokenId> suffix,
                                 bool even_empty, unsigned id_bytes) {
  if (prefix.empty() && suffix.empty()) return;
  TokenBatch framed;
  Bytes& ids = framed.sequences.ids;
  Buffer<std::uint32_t>& framed_lengths = framed.sequences.lengths;
  ids.reserve(sequences.ids.size() + document_sizes.size() * (prefix.size() + suffix.size()) * id_bytes);
  const char* source = sequences.ids.data();
  each_document([&](std::span<const std::uint32_t> lengths) {
    const std::size_t first = framed_lengths.size();
    framed_lengths.append(lengths);
    if (lengths.empty() && even_empty) framed_lengths.push_back(0);
    framed.document_sizes.push_back(static_cast<std::uint32_t>(framed_lengths.size() - first));
    if (framed_lengths.size() == first) return;
    framed_lengths[first] += static_cast<std::uint32_t>(prefix.size());
    framed_lengths.back() += static_cast<std::uint32_t>(suffix.size());
    const std::size_t byte_count = std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}) * id_bytes;
    for (const TokenId id : prefix) append_id(ids, id, id_bytes);
    ids.append({source, byte_count});
    for (const TokenId id : suffix) append_id(ids, id, id_bytes);
    source += byte_count;
  });
  *this = std::move(framed);
}

}  // namespace tokenloom
