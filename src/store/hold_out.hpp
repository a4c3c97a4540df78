#pragma once

#include "base/random.hpp"
#include "store/token_store.hpp"

namespace tokenloom {

/// Chooses the documents for validation. The seed and a document's own tokens decide, so all copies of a
/// document fall on one side, and a corpus can grow without any changing sides.
class HoldOut {
 public:
  HoldOut(double fraction, std::uint64_t seed) : chance_(fraction), seed_(seed) {}

  void deal(const TokenBatch& batch, TokenStore& training, TokenStore& validation);

 private:
  Chance chance_;
  std::uint64_t seed_;
  TokenBatch kept_;
  TokenBatch held_out_;
};

}  // namespace tokenloom
