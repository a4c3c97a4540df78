#pragma once

#include <cstdint>

#include "base/random.hpp"
#include "dataset/plan.hpp"
#include "dataset/window.hpp"

namespace tokenloom {

struct PairRules {
  std::uint64_t seed = 0;
  std::uint32_t capacity = 0;  ///< Tokens that the two segments may hold together; at least 2.
  Chance short_chance{0};
  std::uint32_t passes = 1;
};

/// Plans next-sentence pairs (Devlin et al. 2019). Sentences are gathered up to a target and cut in two at a
/// random sentence end. Half the time, and always for a lone sentence, the second part gives way to a stretch
/// of another document (label 1) and is used again for the next pair. The window must hold two documents.
void plan_next_sentence_pairs(const Window& window, const PairRules& rules, Plan& plan);

/// Shortens two ranges to `capacity` tokens in all, as if by dropping one token at a time from a random end
/// of the longer one (the second on a tie). Returns how many it dropped.
std::uint32_t truncate_pair(TokenRange& first, TokenRange& second, std::uint32_t capacity, Random& random);

}  // namespace tokenloom
