#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "dataset/pairs.hpp"
#include "support/toy_corpus.hpp"

namespace tokenloom {
namespace {

using Lengths = std::vector<std::vector<std::uint32_t>>;

TEST(Truncation, EndsAtTheLengthsOfDroppingOneTokenAtATime) {
  Random random(1, Purpose::pair);
  for (std::uint32_t capacity = 2; capacity < 12; ++capacity) {
    for (std::uint32_t both = 0; both < 15 * 15; ++both) {
      TokenRange first{100, both / 15 + 1};
      TokenRange second{200, both % 15 + 1};
      std::uint32_t a = first.length;
      std::uint32_t b = second.length;
      std::uint32_t dropped = 0;
      for (; a + b > capacity; ++dropped) --(a > b ? a : b);
      EXPECT_EQ(truncate_pair(first, second, capacity, random), dropped);
      EXPECT_EQ(first.length, a);
      EXPECT_EQ(second.length, b);
      EXPECT_LE(first.start + a, 100 + both / 15 + 1);
      EXPECT_LE(second.start + b, 200 + both % 15 + 1);
    }
  }
}

/// Short documents, with an empty one and sometimes huge ones among them.
Lengths random_corpus(Random& random) {
  Lengths documents(random.between(2, 40));
  for (std::vector<std::uint32_t>& lengths : documents) {
    lengths.resize(random.between(1, random.below(8) == 0 ? 900 : 9));
    for (std::uint32_t& length : lengths) length = random.between(1, 9);
  }
  documents.emplace(documents.begin() + 1);
  return documents;
}

TEST(Windows, AreBalancedAndHoldEachExtentOnce) {
  TokenStore store(4, extent_tokens_for(5000), test::scratch_in_memory);
  store.append(test::counting_batch(Lengths(2100, {4, 6})));
  const std::vector<WindowShare> shares = deal_windows(store, 5000, 7);
  ASSERT_EQ(shares.size(), 5U);
  std::multiset<std::size_t> dealt;
  for (const WindowShare& share : shares) {
    double tokens = 0;
    for (const std::size_t index : share.extents) tokens += store.extents()[index].token_count;
    EXPECT_NEAR(tokens, 4200, 50);
    EXPECT_GT(share.extents.back() - share.extents.front(), store.extents().size() * 9 / 10);
    dealt.insert(share.extents.begin(), share.extents.end());
  }
  EXPECT_EQ(dealt.size(), store.extents().size());
  EXPECT_EQ(std::set(dealt.begin(), dealt.end()).size(), dealt.size());
}

// With room for any pair nothing is cut, so each token is in exactly one first segment or true second
// segment.
TEST(NextSentence, UsesEveryTokenOnceAPassAndLabelsTruly) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed, Purpose::pair);
    const Lengths documents = random_corpus(random);
    std::vector<std::size_t> document_of;
    for (std::size_t index = 0; index < documents.size(); ++index) {
      document_of.resize(
          std::accumulate(documents[index].begin(), documents[index].end(), document_of.size()), index);
    }
    const std::uint32_t window_tokens = random.coin() ? 256 : 100000;
    TokenStore store(4, extent_tokens_for(window_tokens), test::scratch_in_memory,
                     random.coin() ? 0 : 1 << 24, window_tokens / 16);
    store.append(test::counting_batch(documents));

    std::vector<int> uses(document_of.size());
    Window window;
    for (const WindowShare& share :
         deal_windows(store, window_tokens, random.coin() ? seed : std::optional<std::uint64_t>())) {
      window.load(store, share);
      Plan plan;
      plan_next_sentence_pairs(window, {seed, 100000, Chance(0), 2}, plan);
      const auto place = [&](std::uint64_t offset) {
        return load_unaligned<TokenId>(window.ids() + offset * 4);
      };
      for (const PlanRow& row : plan.rows) {
        const TokenRange a = plan.ranges_of(row)[0];
        const TokenRange b = plan.ranges_of(row)[1];
        for (const TokenRange& range : {a, b}) {
          ASSERT_GT(range.length, 0U);
          ASSERT_EQ(document_of[place(range.start)], document_of[place(range.start + range.length - 1)]);
        }
        ASSERT_EQ(document_of[place(a.start)] != document_of[place(b.start)], row.label == 1);
        ASSERT_TRUE(row.label == 1 || place(b.start) == place(a.start) + a.length);
        for (std::uint32_t step = 0; step < a.length + (row.label == 0 ? b.length : 0); ++step)
          ++uses[place(a.start + step)];
      }
    }
    EXPECT_EQ(uses, std::vector<int>(uses.size(), 2)) << seed;
  }
}

}  // namespace
}  // namespace tokenloom
