#include "train/trainer.hpp"

#include <gtest/gtest.h>

#include <map>

#include "base/concat.hpp"
#include "base/json.hpp"
#include "base/random.hpp"
#include "base/simd.hpp"
#include "support/errors.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"
#include "tokenizer/stages/split_pattern.hpp"

namespace tokenloom {
namespace {

using Texts = std::vector<std::string>;
using Tally = std::map<std::string, std::uint64_t>;

struct Learned {
  Texts tokens;
  std::string merges = "#version: 0.2\n";
};

Tally count_slowly(const Texts& texts) {
  Tally tally;
  for (std::string_view rest : texts) {
    while (!rest.empty()) ++tally[std::string(take_word(SplitPattern::gpt2, rest))];
  }
  return tally;
}

std::string spelling(char32_t letter) {
  std::string out;
  unicode::append(out, letter);
  return out;
}

/// Counts every pair again before each merge.
Learned train_slowly(const Texts& texts, const TrainOptions& options) {
  Learned learned;
  const auto id_of = [&](const std::string& token) {
    const auto id =
        static_cast<std::size_t>(std::ranges::find(learned.tokens, token) - learned.tokens.begin());
    if (id == learned.tokens.size()) learned.tokens.push_back(token);
    return id;
  };
  for (const std::string& token : options.special_tokens) id_of(token);
  for (char32_t letter = 0; letter < 0x200; ++letter) {
    if (spelled_byte(letter) >= 0) id_of(spelling(letter));
  }
  std::vector<std::pair<std::vector<std::size_t>, std::uint64_t>> words;
  for (const auto& [word, count] : count_slowly(texts)) {
    words.push_back({{}, count});
    for (const char byte : word)
      words.back().first.push_back(id_of(spelling(byte_spellings[static_cast<std::uint8_t>(byte)])));
  }
  while (learned.tokens.size() < options.vocab_size) {
    std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> pairs;
    for (const auto& [ids, count] : words) {
      for (std::size_t at = 1; at < ids.size(); ++at) pairs[{ids[at - 1], ids[at]}] += count;
    }
    const auto best = std::ranges::max_element(pairs, {}, [](const auto& pair) { return pair.second; });
    if (best == pairs.end() || best->second < options.min_frequency) break;
    const auto [left, right] = best->first;
    learned.merges += concat(learned.tokens[left], ' ', learned.tokens[right], '\n');
    const std::size_t joined = id_of(learned.tokens[left] + learned.tokens[right]);
    for (auto& [ids, count] : words) {
      for (std::size_t at = 1; at < ids.size(); ++at) {
        if (ids[at - 1] != left || ids[at] != right) continue;
        ids[at - 1] = joined;
        ids.erase(ids.begin() + static_cast<std::ptrdiff_t>(at));
      }
    }
  }
  return learned;
}

TextBatch batch_of(const Texts& texts) {
  TextBatch batch;
  for (const std::string& text : texts) batch.add(text);
  return batch;
}

WordCounts counts_of(const Tally& tally) {
  WordCounts counts;
  for (const auto& [word, count] : tally) {
    counts.words.add(word);
    counts.counts.push_back(count);
  }
  return counts;
}

Learned finish(Trainer& trainer) {
  for (std::uint32_t size = 0; trainer.merge_until(size);) size = Trainer::next_step(size);
  const TrainedFiles files = trainer.vocabulary().files();
  Learned learned{{}, files[1]};
  JsonDocument(files[0], "", ErrorCode::bad_input)
      .root()
      .each_member([&](std::string_view token, JsonValue id) {
        EXPECT_EQ(id.count(), learned.tokens.size());
        learned.tokens.emplace_back(token);
      });
  return learned;
}

Learned train(const Texts& texts, const TrainOptions& options = {}) {
  Trainer trainer(options);
  trainer.add(batch_of(texts));
  return finish(trainer);
}

/// Few pieces make many ties, runs and overlaps.
Texts random_texts(Random& random, std::size_t count, std::uint32_t most_pieces) {
  static const Texts pieces = {"a",  "b",  " ", "aa", "ab", "c",  "\n",     "  ",   "é",
                               "語", "'s", "1", "!",  "\t", "कि", "\u3000", {'\0'}, "aaaaaaaaaaaaaaaa"};
  const auto kinds = 1 + random.below(static_cast<std::uint32_t>(pieces.size()));
  Texts texts(count);
  for (std::string& text : texts) {
    for (auto left = random.below(most_pieces); left > 0; --left) text += pieces[random.below(kinds)];
  }
  texts.back() += 'a';
  return texts;
}

TEST(Trainer, LearnsAnExampleThatCanBeCheckedByHand) {
  const Learned learned = train({"low lower lowest\n", "low low newer\n", "newer wider\n"},
                                {.special_tokens = {"<pad>", "<txt>", "<img>", "<mask>", "<sep>"}});
  EXPECT_EQ(learned.merges, "#version: 0.2\nl o\nlo w\ne r\nĠ low\ne w\nn ew\nnew er\n");
  ASSERT_EQ(learned.tokens.size(), 268U);
  EXPECT_EQ(learned.tokens[5], "!");
  EXPECT_EQ(learned.tokens[225], "Ġ");
  EXPECT_EQ(learned.tokens[261], "lo");
}

TEST(Trainer, AgreesWithItsSlowTwin) {
  const Texts specials = {"<s>", "b", "aa", "Ġa", "aaaa", "ab", "Ã©"};
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed, Purpose::pair);
    const Texts texts = random_texts(random, 1 + random.below(20), 40);
    TrainOptions options;
    options.vocab_size = random.coin() ? 100'000 : 250 + static_cast<std::uint32_t>(random.below(60));
    options.min_frequency = random.below(4);
    for (auto left = random.below(4); left > 0; --left)
      options.special_tokens.push_back(specials[random.below(7)]);
    const Learned expected = train_slowly(texts, options);
    const Learned learned = train(texts, options);
    ASSERT_EQ(learned.merges, expected.merges) << "seed " << seed;
    ASSERT_EQ(learned.tokens, expected.tokens) << "seed " << seed;
  }
}

TEST(Trainer, WideIdsGiveTheSameFirstMerges) {
  Random random(1, Purpose::pair);
  Texts texts(1);
  while (texts[0].size() < 400'000)
    texts[0] += random.below(30) == 0 ? ' ' : static_cast<char>('a' + random.below(26));
  const Learned narrow = train(texts, {.vocab_size = 65'535, .min_frequency = 1});
  const Learned wide = train(texts, {.vocab_size = 70'000, .min_frequency = 1});
  EXPECT_EQ(narrow.tokens.size(), 65'535U);
  EXPECT_EQ(wide.tokens.size(), 70'000U);
  EXPECT_TRUE(wide.merges.starts_with(narrow.merges));
}

TEST(Trainer, CountsHaveSixtyFourBits) {
  constexpr std::uint64_t many = std::uint64_t{1} << 32;
  Trainer trainer({});
  trainer.add(counts_of({{"ab", 5}, {"cd", many - 1}, {"ef", many + 1}, {"gh", many << 20}}));
  trainer.add(counts_of({{"cd", 3}}));
  EXPECT_EQ(finish(trainer).merges, "#version: 0.2\ng h\nc d\ne f\na b\n");
}

TEST(Trainer, HalvesOneEnormousWordAtEachMerge) {
  const Learned learned = train({std::string(std::size_t{1} << 20, 'a')});
  ASSERT_EQ(learned.tokens.size(), 256U + 19);
  EXPECT_EQ(learned.tokens.back(), std::string(std::size_t{1} << 19, 'a'));
}

TEST(Trainer, TheBudgetIsOfDistinctWordsToTheByte) {
  Trainer trainer({.word_budget_mib = 1});
  const WordCounts words = counts_of({{std::string((1 << 20) - 1, 'a'), 7}, {"b", 1}});
  trainer.add(words);
  trainer.add(words);
  EXPECT_TRUE(test::fails_with(ErrorCode::limit, "sample", [&] { trainer.add(counts_of({{"c", 1}})); }));
}

TEST(Trainer, RefusesNoText) {
  EXPECT_TRUE(test::fails_with(ErrorCode::bad_input, "no text", [] { train({"", ""}); }));
}

TEST(WordCounter, AgreesWithItsSlowTwinOnEveryTarget) {
  for (const std::string& target : simd_targets()) {
    force_simd_target(target);
    const auto counter = std::make_unique<WordCounter>();
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      Random random(seed, Purpose::pair);
      const Texts texts = random_texts(random, 200, 200);
      counter->count(batch_of({texts.begin(), texts.begin() + 50}));
      counter->count(batch_of({texts.begin() + 50, texts.end()}));
      WordCounts words;
      counter->drain(words);
      Tally tally;
      for (std::size_t index = 0; index < words.size(); ++index)
        tally[std::string(words.words[index])] += words.counts[index];
      ASSERT_EQ(tally, count_slowly(texts)) << target << ", seed " << seed;
    }
  }
}

TEST(WordTable, KeepsApartLongWordsWhoseHashesCollide) {
  const std::string first(20, 'a');
  const std::string second(20, 'b');
  WordTable table;
  table.make_room(2);
  for (const std::string& word : {first, second, first}) table.add(WordTable::key_of(first), word);
  EXPECT_EQ(table.size(), 2U);
}

}  // namespace
}  // namespace tokenloom
