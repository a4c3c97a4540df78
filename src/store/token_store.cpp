#include "store/token_store.hpp"

namespace tokenloom {

TokenStore::TokenStore(unsigned id_bytes, std::uint32_t extent_tokens, const Scratch& scratch,
                       std::size_t memory_limit, std::uint32_t passage_tokens)
    : id_bytes_(id_bytes),
      extent_tokens_(extent_tokens),
      passage_tokens_(passage_tokens),
      ids_(scratch, memory_limit),
      entries_(scratch, memory_limit / 8),
      weights_(scratch, memory_limit / 8) {}

void TokenStore::append(const TokenBatch& batch) {
  new_entries_.clear();
  batch.each_document([&](std::span<const std::uint32_t> lengths) {
    if (lengths.empty()) return;
    std::uint32_t mark = starts_document;
    bool full = extents_.empty() || extents_.back().token_count >= extent_tokens_;
    std::uint64_t piece_tokens = 0;
    for (const std::uint32_t length : lengths) {
      if (full) {
        extents_.push_back({token_count_, sequence_count_, document_count_});
        piece_tokens = 0;
      }
      Extent& extent = extents_.back();
      extent.last_document = document_count_;
      extent.token_count += length;
      ++extent.sequence_count;
      token_count_ += length;
      ++sequence_count_;
      new_entries_.push_back(length | std::exchange(mark, 0));
      piece_tokens += length;
      full = piece_tokens >= passage_tokens_;
    }
    ++document_count_;
  });
  ids_.append(bytes_of(batch.sequences.ids));
  entries_.append(bytes_of(new_entries_));
  weights_.append(bytes_of(batch.weights));
}

void TokenStore::read_ids(const Extent& extent, char* into) const {
  ids_.read(extent.first_token * id_bytes_, {into, std::size_t{extent.token_count} * id_bytes_});
}

void TokenStore::read_entries(const Extent& extent, std::uint32_t* into) const {
  entries_.read(extent.first_sequence * sizeof *into,
                {reinterpret_cast<char*>(into), extent.sequence_count * sizeof *into});
}

void TokenStore::read_weights(const Extent& extent, float* into) const {
  weights_.read(extent.first_sequence * sizeof *into,
                {reinterpret_cast<char*>(into), extent.sequence_count * sizeof *into});
}

}  // namespace tokenloom
