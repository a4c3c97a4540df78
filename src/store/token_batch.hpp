#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/counts.hpp"
#include "tokenizer/encoder.hpp"

namespace tokenloom {

/// The ids that a run's tokens may have, and their width.
struct IdRange {
  std::uint32_t vocabulary_size = 0;
  bool continuations = false;  ///< LiBai adds the vocabulary's size to an id that continues a Chinese word.
  unsigned id_bytes = 4;

  static IdRange of(const Tokenizer& tokenizer, bool continuations = false) {
    const bool overflows = continuations && tokenizer.size() > 1U << 15;
    return {tokenizer.size(), continuations, overflows ? 4 : tokenloom::id_bytes(tokenizer)};
  }
};

/// Tokenized documents. A document is zero or more sequences: its sentences or turns, or one for all its
/// text.
struct TokenBatch {
  IdBatch sequences;
  Buffer<std::uint32_t> document_sizes;  ///< Sequences in each document.
  Buffer<float> weights;                 ///< Of each sequence; empty unless they are turns.

  void clear() {
    sequences.ids.clear();
    sequences.lengths.clear();
    document_sizes.clear();
    weights.clear();
  }
  /// Removes sequences that have no tokens, and returns how many there were.
  std::uint64_t drop_empty_sequences();
  /// Counts the documents, sequences and tokens.
  void count(const Tokenizer& tokenizer, unsigned id_bytes, Counts& counts) const;
  /// Takes `end_token` off each document that ends with it.
  void drop_end_tokens(TokenId end_token, unsigned id_bytes);
  /// Makes each document one sequence.
  void join_sequences();
  /// Puts `prefix` before and `suffix` after each document. An empty one gains a sequence only if
  /// `even_empty`.
  void frame_documents(std::span<const TokenId> prefix, std::span<const TokenId> suffix, bool even_empty,
                       unsigned id_bytes);

  /// Calls `visit` with each document's sequence lengths.
  template <typename Visit>
  void each_document(const Visit& visit) const {
    const std::uint32_t* lengths = sequences.lengths.data();
    for (const std::uint32_t size : document_sizes) {
      visit(std::span(lengths, size));
      lengths += size;
    }
  }
};

/// Calls `visit` with the ids in `bytes` as a span of their own width.
template <typename Visit>
auto with_ids(std::string_view bytes, unsigned id_bytes, const Visit& visit) {
  if (id_bytes == 2)
    return visit(std::span(reinterpret_cast<const std::uint16_t*>(bytes.data()), bytes.size() / 2));
  return visit(std::span(reinterpret_cast<const std::uint32_t*>(bytes.data()), bytes.size() / 4));
}

inline void append_id(Bytes& out, TokenId id, unsigned id_bytes) {
  std::memcpy(out.extend(id_bytes), &id, id_bytes);
}

void append_widened(Buffer<TokenId>& out, std::string_view bytes, unsigned id_bytes);

}  // namespace tokenloom
