#include "dataset/masker.hpp"

#include <gtest/gtest.h>

#include "support/toy_corpus.hpp"

namespace tokenloom {
namespace {

using test::toy_first_piece;
using test::toy_first_word;

Example masked(Masker& masker, const std::vector<TokenId>& ids, std::uint64_t seed, Counts& counts) {
  Example example;
  example.ids.append(ids);
  Random random(seed, Purpose::mask);
  masker.mask(example, random, counts);
  return example;
}

TEST(Masker, TheQuotaRoundsHalvesToEvenWithinItsBounds) {
  Masker masker(test::toy_tokenizer(), MaskUnit::token, 0.25, 5);
  Counts counts;
  for (const auto& [length, quota] : {std::pair(1U, 1U), {6U, 2U}, {10U, 2U}, {14U, 4U}, {100U, 5U}}) {
    EXPECT_EQ(masked(masker, std::vector(length, toy_first_word), 1, counts).masked_ids.size(), quota)
        << length;
  }
}

TEST(Masker, ChoosesOrdinaryTokensEvenlyAndTreatsThem80To10To10) {
  Masker masker(test::toy_tokenizer(), MaskUnit::token, 0.15, 80);
  std::vector<TokenId> ids(100, toy_first_word);
  for (std::size_t at = 0; at < ids.size(); at += 4) ids[at] = static_cast<TokenId>(at % 5);
  std::vector<int> chosen(ids.size());
  std::vector<int> written(131);
  Counts counts;
  for (std::uint64_t seed = 0; seed < 5000; ++seed) {
    const Example example = masked(masker, ids, seed, counts);
    for (const std::uint32_t at : example.masked_positions) {
      ++chosen[at];
      ++written[example.ids[at]];
    }
  }
  for (std::size_t at = 0; at < ids.size(); ++at)
    EXPECT_NEAR(chosen[at], at % 4 == 0 ? 0 : 1000, at % 4 == 0 ? 0 : 130);
  EXPECT_EQ(std::vector(written.begin(), written.begin() + test::toy_mask), std::vector(4, 0));
  EXPECT_NEAR(written[test::toy_mask], 60000, 500);
  EXPECT_NEAR(written[toy_first_word], 7560, 350);
  for (std::size_t id = toy_first_word + 1; id < written.size(); ++id) EXPECT_NEAR(written[id], 60, 35);
  EXPECT_EQ(counts[Counter::masked_tokens], static_cast<std::uint64_t>(written[test::toy_mask]));
}

TEST(Masker, AWordIsWholeAndNeverCrossesASeparator) {
  Masker masker(test::toy_tokenizer(), MaskUnit::word, 0.5, 3);
  const std::vector<TokenId> ids = {toy_first_word,  toy_first_piece, toy_first_piece, test::toy_sep,
                                    toy_first_piece, toy_first_piece, test::toy_sep};
  std::set<std::vector<std::uint32_t>> choices;
  Counts counts;
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const Example example = masked(masker, ids, seed, counts);
    choices.emplace(example.masked_positions.begin(), example.masked_positions.end());
  }
  EXPECT_EQ(choices, (std::set<std::vector<std::uint32_t>>{{0, 1, 2}, {4, 5}}));
}

TEST(Masker, AWordLongerThanTheQuotaIsSplit) {
  Masker masker(test::toy_tokenizer(), MaskUnit::word, 0.15, 80);
  Counts counts;
  EXPECT_EQ(masked(masker, std::vector(100, toy_first_piece), 1, counts).masked_ids.size(), 15U);
}

}  // namespace
}  // namespace tokenloom
