#include "base/random.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <map>
#include <set>

namespace tokenloom {
namespace {

TEST(Random, NeighbouringKeysGiveUnrelatedStreams) {
  std::set<std::uint64_t> seen;
  std::size_t draws = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (const Purpose purpose : {Purpose::pair, Purpose::mask}) {
      for (std::uint64_t key = 0; key < 400; ++key) {
        Random random(seed, purpose, {key / 20, key % 20});
        for (int step = 0; step < 4; ++step, ++draws) seen.insert(random.next());
      }
    }
  }
  EXPECT_EQ(seen.size(), draws);
}

TEST(Random, BelowHasNoBiasForHugeBounds) {
  // Without rejection, multiples of three would come up half the time.
  Random random(1, Purpose::pair);
  int multiples = 0;
  for (int draw = 0; draw < 30000; ++draw) multiples += random.below(3U << 30) % 3 == 0 ? 1 : 0;
  EXPECT_NEAR(multiples, 10000, 400);
}

TEST(Random, ChanceIsExactAtItsEnds) {
  EXPECT_FALSE(Chance(0).covers(0));
  EXPECT_TRUE(Chance(1).covers(UINT64_MAX));
}

TEST(Random, ShuffleGivesEveryOrderEquallyOften) {
  Random random(2, Purpose::shuffle);
  std::map<std::array<int, 4>, int> orders;
  for (int draw = 0; draw < 24000; ++draw) {
    std::array<int, 4> items = {0, 1, 2, 3};
    random.shuffle(std::span<int>(items));
    ++orders[items];
  }
  ASSERT_EQ(orders.size(), 24U);
  for (const auto& [order, count] : orders) EXPECT_NEAR(count, 1000, 130);
}

TEST(Random, HeadsHasABinomialsMeanAndVariance) {
  Random random(3, Purpose::pair);
  EXPECT_EQ(random.heads(0), 0U);
  for (const std::uint32_t tosses : {1U, 63U, 64U, 1000U, 16387U, 2'000'000'001U}) {
    constexpr int draws = 4000;
    double sum = 0;
    double squares = 0;
    for (int draw = 0; draw < draws; ++draw) {
      const std::uint32_t heads = random.heads(tosses);
      ASSERT_LE(heads, tosses);
      const double deviation = (heads - tosses / 2.0) / std::sqrt(tosses / 4.0);
      sum += deviation;
      squares += deviation * deviation;
    }
    EXPECT_NEAR(sum / draws, 0, 0.07) << tosses;
    EXPECT_NEAR(squares / draws, 1, 0.1) << tosses;
  }
}

}  // namespace
}  // namespace tokenloom
