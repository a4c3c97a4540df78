#pragma once

#include <cstdint>

#include "base/random.hpp"
#include "dataset/plan.hpp"
#include "dataset/window.hpp"

namespace tokenloom {

struct PairRules {
  std::uint64_t seed = 0;
  std::uint32_t capacity = 0;  ///< Tokens that the segments may hold together; at least one each.
  Chance short_chance{0};
  std::uint32_t passes = 1;
};

/// Plans next-sentence pairs (Devlin et al. 2019). Sentences are gathered up to a target and cut in two at a
/// random sentence end. Half the time, and always for a lone sentence, the second part gives way to a stretch
/// of another document (label 1) and is used again for the next pair. The window must hold two documents.
void plan_next_sentence_pairs(const Window& window, const PairRules& rules, Plan& plan);

/// Plans sentence-order pairs (Lan et al. 2020). Sentences are gathered up to a target and cut in two at a
/// random sentence end, and half the time the parts change places (label 1). No sentence is left over at a
/// document's end, and a document of one sentence is skipped.
void plan_order_pairs(const Window& window, const PairRules& rules, Plan& plan);

/// Plans lone segments: as many whole sentences as fit a target. A longer sentence is cut into several rows,
/// so each pass has every token once.
void plan_single_segments(const Window& window, const PairRules& rules, Plan& plan);

/// Shortens two ranges to `capacity` tokens in all, as if by dropping one token at a time from a random end
/// of the longer one (the second on a tie). Returns how many it dropped.
std::uint32_t truncate_pair(TokenRange& first, TokenRange& second, std::uint32_t capacity, Random& random);

}  // namespace tokenloom
