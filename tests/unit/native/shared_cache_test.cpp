#include "tokenizer/shared_cache.hpp"

#include <future>
#include <random>

#include "unit/tokenizer/fixtures.hpp"

namespace tokenloom::test {
namespace {

/// Words of all sizes, each of which comes a few times, some with more ids than a cache entry holds.
Strings texts_of_rare_words(unsigned seed) {
  std::mt19937 random(seed);
  Strings texts(200);
  for (std::string& text : texts) {
    for (auto count = random() % 200; count > 0; --count) {
      std::minstd_rand spelling(1 + (random() % 5000));
      text += ' ';
      for (auto size = 1 + (spelling() % 40 == 0 ? 300 : spelling() % 24); size > 0; --size)
        text += static_cast<char>('a' + (spelling() % 26));
    }
  }
  return texts;
}

void expect_ids_of_a_lone_encoder(Encoder& encoder, const TokenizerPointer& tokenizer, unsigned seed) {
  Encoder alone(tokenizer);
  for (const std::string& text : texts_of_rare_words(seed))
    ASSERT_EQ(encode_all(encoder, *tokenizer, {text}), encode_all(alone, *tokenizer, {text})) << text;
}

TEST(SharedCache, ChangesNoIdWhileItGrowsOrOverflows) {
  for (const TokenizerPointer& tokenizer : {load(hub_files(gpt2)), load(hub_files(bert_uncased))}) {
    for (const std::size_t cache_bytes : {Encoder::default_cache_bytes, std::size_t{6000}}) {
      const auto shared = std::make_shared<SharedCache>();
      const auto work = [&](unsigned seed) {
        Encoder encoder(tokenizer, shared, cache_bytes);
        expect_ids_of_a_lone_encoder(encoder, tokenizer, seed);
        encoder.expect(1 << 22);
        expect_ids_of_a_lone_encoder(encoder, tokenizer, seed + 1);
      };
      auto other = std::async(std::launch::async, work, 1);
      work(3);
      other.get();
    }
  }
}

TEST(SharedCache, AddsWordsLaterIfAnotherThreadIsReading) {
  const TokenizerPointer tokenizer = load(hub_files(gpt2));
  const auto shared = std::make_shared<SharedCache>();
  Encoder encoder(tokenizer, shared);
  {
    const std::shared_lock reading(shared->mutex);
    std::async(std::launch::async, [&] { expect_ids_of_a_lone_encoder(encoder, tokenizer, 1); }).get();
  }
  expect_ids_of_a_lone_encoder(encoder, tokenizer, 2);
}

TEST(SharedCache, IsOneCacheThatGoesWithItsLastEncoder) {
  const TokenizerPointer tokenizer = load(hub_files(gpt2));
  const auto shared = std::make_shared<SharedCache>();
  {
    const Encoder first(tokenizer, shared);
    const Encoder second(tokenizer, shared);
    EXPECT_EQ(shared->words.use_count(), 2);
  }
  EXPECT_TRUE(shared->words.expired());
}

}  // namespace
}  // namespace tokenloom::test
