#include "base/random.hpp"

#include <bit>

namespace tokenloom {

std::uint32_t Random::heads(std::uint32_t tosses) {
  // A quarter of the tosses, with their deviation doubled, have the same mean and variance. From this many on
  // the distribution is as good as normal, so only the step between values grows, and a huge sentence costs
  // no more.
  constexpr std::uint32_t most_tossed = 1 << 14;
  if (tosses > most_tossed) {
    const std::uint32_t quarter = tosses / 4;
    const std::uint32_t scaled = quarter + 2 * heads(quarter);
    return scaled + heads(tosses % 4);
  }
  int count = 0;
  for (; tosses >= 64; tosses -= 64) count += std::popcount(next());
  if (tosses > 0) count += std::popcount(next() >> (64 - tosses));
  return static_cast<std::uint32_t>(count);
}

}  // namespace tokenloom
