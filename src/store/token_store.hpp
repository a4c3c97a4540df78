#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/spool.hpp"
#include "store/token_batch.hpp"

namespace tokenloom {

/// A run of whole sequences, read and dealt to a window as one. Documents without tokens are not numbered.
struct Extent {
  std::uint64_t first_token = 0;
  std::uint64_t first_sequence = 0;
  std::uint64_t first_document = 0;
  std::uint64_t last_document = 0;
  std::uint32_t token_count = 0;
  std::uint32_t sequence_count = 0;
};

/// The tokens that a dataset is made from, in extents. Only the list of extents always stays in memory.
class TokenStore {
 public:
  /// Marks the entry of a document's first sequence; the other bits are the sequence's length.
  static constexpr std::uint32_t starts_document = std::uint32_t{1} << 31;
  static constexpr std::size_t default_memory_limit = std::size_t{128} << 20;

  /// An extent closes at the first document end after `extent_tokens`, or after `passage_tokens` of one
  /// document. Pairs do not cross such a cut, so it has to be rare whatever the window's size.
  TokenStore(unsigned id_bytes, std::uint32_t extent_tokens, const Scratch& scratch,
             std::size_t memory_limit = default_memory_limit, std::uint32_t passage_tokens = 1 << 20);

  void expect(std::uint64_t token_count) { ids_.expect(token_count * id_bytes_); }
  /// From now on an extent closes only at a document's end.
  void keep_documents_whole() { passage_tokens_ = UINT32_MAX; }
  /// For ids that already lie end to end in memory that outlives this. Batches then bring only lengths.
  void borrow_ids(const char* ids) { borrowed_ids_ = ids; }
  /// Only a turn may be empty. Either all batches have weights, or none.
  void append(const TokenBatch& batch);

  unsigned id_bytes() const { return id_bytes_; }
  std::uint64_t token_count() const { return token_count_; }
  std::uint64_t sequence_count() const { return sequence_count_; }
  std::uint64_t document_count() const { return document_count_; }
  bool has_weights() const { return weights_.size() > 0; }
  const std::vector<Extent>& extents() const { return extents_; }

  /// All ids, if the store is small enough to be in memory; otherwise null.
  const char* ids_in_memory() const { return borrowed_ids_ != nullptr ? borrowed_ids_ : ids_.in_memory(); }
  void read_ids(const Extent& extent, char* into) const;
  void read_entries(const Extent& extent, std::uint32_t* into) const;
  void read_weights(const Extent& extent, float* into) const;

 private:
  unsigned id_bytes_;
  std::uint32_t extent_tokens_;
  std::uint32_t passage_tokens_;
  Spool ids_;
  const char* borrowed_ids_ = nullptr;
  Spool entries_;
  Spool weights_;
  Buffer<std::uint32_t> new_entries_;
  std::vector<Extent> extents_;
  std::uint64_t token_count_ = 0;
  std::uint64_t sequence_count_ = 0;
  std::uint64_t document_count_ = 0;
};

}  // namespace tokenloom
