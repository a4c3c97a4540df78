#pragma once

#include "base/random.hpp"
#include "store/token_batch.hpp"

namespace tokenloom {

/// Chooses the documents for validation. The seed and a document's own tokens decide, so all copies of a
/// document fall on one side, and a corpus can grow without any changing sides.
class HoldOut {
 public:
  HoldOut(double fraction, std::uint64_t seed) : chance_(fraction), seed_(seed) {}

  /// Replaces both sides with the batch's documents.
  void deal(const TokenBatch& batch, unsigned id_bytes);
  const TokenBatch& kept() const { return kept_; }
  const TokenBatch& held_out() const { return held_out_; }

 private:
  Chance chance_;
  std::uint64_t seed_;
  TokenBatch kept_;
  TokenBatch held_out_;
};

}  // namespace tokenloom
