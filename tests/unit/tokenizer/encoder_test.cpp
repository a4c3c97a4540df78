#include <functional>
#include <numeric>
#include <random>
#include <set>

#include "base/simd.hpp"
#include "fixtures.hpp"
#include "tokenizer/engine/scanner.hpp"
#include "twins.hpp"

namespace tokenloom::test {
namespace {

using Twin = std::function<Ids(const std::string&)>;

/// Texts dense in what the scanner has rules for, and in the characters just outside its ranges.
Strings generated_texts(unsigned seed, int count) {
  static const Strings words = {"'s",
                                "'ll",
                                "'re",
                                "'S",
                                " the",
                                "Hello",
                                "2024",
                                "\n\n",
                                "   ",
                                "\r\n",
                                "слово",
                                " ",
                                " ",
                                "中文",
                                "한국어",
                                "हिन्दी",
                                " internationalization",
                                "================",
                                "достопримечательность"};
  static const std::u32string characters =
      U"azAZ09 "
      U"\t\n\v\f\r'''.,#/"
      U":@[`{~\x01\x1F\x7F\u0085\u00A0\u00BF\u00C9\u00D7\u00F7\u0130\u02BF\u02C2\u0301\u034F\u03A3\u047F"
      U"\u0482\u1680\u2003\u200B\u200F\u2010\u2019\u2027\u2028\u3000\u3001\u3002\u3003\u302E\u3042\u4DFF"
      U"\u4E00\u9FFF"
      U"\uA000\uB000\uF900\uFF0C\uFF11\uFFFD\u00B2\U0001D165\U0001D16D\U0001F600\U00020000";
  std::mt19937 random(seed);
  Strings texts(count);
  for (std::string& text : texts) {
    for (auto parts = random() % 24; parts > 0; --parts) {
      const auto kind = random() % 100;
      if (kind < 35) text += words[random() % words.size()];
      if (kind >= 35) unicode::append(text, kind == 99 ? 0 : characters[random() % characters.size()]);
    }
  }
  return texts;
}

std::string random_letters(std::mt19937& random, std::string_view alphabet, std::size_t size) {
  std::string text;
  while (text.size() < size) text += alphabet[random() % alphabet.size()];
  return text;
}

template <typename Action>
void on_every_target(const Action& action) {
  for (const std::string& target : simd_targets()) {
    SCOPED_TRACE(target);
    force_simd_target(target);
    action();
  }
  force_simd_target(simd_targets().front());
}

/// As one batch, twice so that the cache is warm, and with a cache that is always full.
void expect_same(const TokenizerPointer& tokenizer, const Twin& twin, const Strings& texts) {
  std::vector<Ids> expected;
  for (const std::string& text : texts) expected.push_back(twin(text));
  on_every_target([&] {
    for (const std::size_t cache_bytes : {Encoder::default_cache_bytes, std::size_t{1500}}) {
      Encoder encoder(tokenizer, {}, cache_bytes);
      for (int pass = 0; pass < 2; ++pass) {
        const std::vector<Ids> actual = encode_all(encoder, *tokenizer, texts);
        ASSERT_EQ(actual.size(), texts.size());
        const auto wrong = std::ranges::mismatch(actual, expected).in1 - actual.begin();
        if (wrong == std::ssize(texts)) continue;
        ASSERT_EQ(actual[wrong], expected[wrong]) << testing::PrintToString(texts[wrong]);
      }
    }
  });
}

const TokenizerPointer& gpt2_tokenizer() {
  static const TokenizerPointer tokenizer = load(hub_files(gpt2));
  return tokenizer;
}

const SlowBpe& gpt2_twin() {
  static const SlowBpe twin(gpt2_tokenizer(), hub_file(gpt2, "merges.txt"));
  return twin;
}

Twin wordpiece_twin(const TokenizerPointer& tokenizer, const BertNormalizer& steps = {}) {
  return [=](const std::string& text) { return slow_wordpiece(*tokenizer, steps, text); };
}

TEST(Encoder, GivesKnownIds) {
  EXPECT_EQ(encode(gpt2_tokenizer(), "Hello world"), (Ids{15496, 995}));
  EXPECT_EQ(encode(gpt2_tokenizer(), "<|endoftext|>"), (Ids{27, 91, 437, 1659, 5239, 91, 29}));
  EXPECT_EQ(encode(load(hub_files(roberta)), "Hello world"), (Ids{31414, 232}));
  EXPECT_EQ(encode(load(hub_files(bert_uncased)), "Héllo, WORLD!"), (Ids{7592, 1010, 2088, 999}));
}

TEST(Encoder, TakesEmptyBatchesAndTexts) {
  Encoder encoder(gpt2_tokenizer());
  EXPECT_THAT(encode_all(encoder, *gpt2_tokenizer(), {}), testing::IsEmpty());
  EXPECT_EQ(encode_all(encoder, *gpt2_tokenizer(), {"", ""}), (std::vector<Ids>{{}, {}}));
  EXPECT_EQ(encode_all(encoder, *gpt2_tokenizer(), {"", "a", "", "a", ""}),
            (std::vector<Ids>{{}, {64}, {}, {64}, {}}));
}

TEST(Encoder, BpeMatchesItsTwin) {
  expect_same(gpt2_tokenizer(), std::cref(gpt2_twin()), generated_texts(1, 3000));
}

TEST(Encoder, BpeMatchesItsTwinWithWideIds) {
  const auto tokenizer =
      load(edited(hub_files(gpt2, {"vocab.json", "merges.txt"}), "vocab.json", ": 262,", ": 70000,"));
  ASSERT_EQ(id_bytes(*tokenizer), 4U);
  EXPECT_EQ(encode(tokenizer, " the"), Ids{70000});
  expect_same(tokenizer, SlowBpe(tokenizer, hub_file(gpt2, "merges.txt")), generated_texts(2, 500));
}

TEST(Encoder, WordPieceMatchesItsTwin) {
  const auto tokenizer = load(hub_files(bert_uncased));
  expect_same(tokenizer, wordpiece_twin(tokenizer), generated_texts(3, 2000));
}

TEST(Encoder, WordPieceMatchesItsTwinWithWideIds) {
  const auto tokenizer = load(hub_files(bert_multilingual));
  ASSERT_EQ(id_bytes(*tokenizer), 4U);
  expect_same(tokenizer, wordpiece_twin(tokenizer, {.strip_accents = false, .lowercase = false}),
              generated_texts(4, 1000));
}

TEST(Encoder, FollowsEveryNormalizerSwitch) {
  const Strings texts = generated_texts(5, 150);
  // With a token for every character, no difference hides in an unknown word.
  std::set<char32_t> characters;
  for (const std::string& text : texts) {
    for (const char32_t next : to_utf32(text) + slow_bert_normalize({.lowercase = false}, text) +
                                   slow_bert_normalize({}, text) +
                                   slow_bert_normalize({.strip_accents = false}, text)) {
      if (next > ' ' && next != 'a' && next != 'b') characters.insert(next);
    }
  }
  std::string entries = R"("@@b": 5)";
  TokenId id = 6;
  for (const char32_t next : characters) {
    for (const char* prefix : {"", "##"}) entries += concat(",\"", prefix, to_utf8({&next, 1}), "\":", id++);
  }
  const TokenizerFiles files =
      edited(edited(small_wordpiece_json(), "tokenizer.json", R"("@@b": 5)", entries), "tokenizer.json",
             ": 5,", ": 100,");
  for (unsigned bits = 0; bits < 16; ++bits) {
    const BertNormalizer steps{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
    const auto flag = [](bool value) { return value ? "true" : "false"; };
    const std::string switches =
        concat(R"("clean_text":)", flag(steps.clean_text), R"(,"handle_chinese_chars":)",
               flag(steps.handle_chinese_chars), R"(,"strip_accents":)", flag(steps.strip_accents),
               R"(,"lowercase":)", flag(steps.lowercase));
    SCOPED_TRACE(switches);
    const auto tokenizer = load(edited(files, "tokenizer.json", R"("lowercase": true)", switches));
    expect_same(tokenizer, wordpiece_twin(tokenizer, steps), texts);
  }
}

TEST(Encoder, NeitherBlocksNorSlabsNorTextEndsMoveACut) {
  const std::u32string probe = U"a\n\n•é×中，’s  b't\n\n\u2003 x1.";
  std::string padding;
  while (padding.size() < Scan::slab_bytes) padding += " international";
  const auto bert = load(hub_files(bert_uncased));
  const std::pair<TokenizerPointer, Twin> families[] = {{gpt2_tokenizer(), std::cref(gpt2_twin())},
                                                        {bert, wordpiece_twin(bert)}};
  for (const auto& family : families) {
    const TokenizerPointer& tokenizer = family.first;
    for (std::size_t cut = 0; cut <= probe.size(); ++cut) {
      const Strings halves = {to_utf8(probe.substr(0, cut)), to_utf8(probe.substr(cut))};
      const std::vector<Ids> expected = {family.second(halves[0]), family.second(halves[1])};
      on_every_target([&] {
        Encoder encoder(tokenizer);
        for (std::size_t shift = 0; shift <= 64; ++shift) {
          for (const std::size_t filler : {shift, Scan::slab_bytes - shift}) {
            const auto actual =
                encode_all(encoder, *tokenizer, {padding.substr(0, filler), halves[0], halves[1]});
            ASSERT_EQ(std::vector(actual.begin() + 1, actual.end()), expected) << cut << ' ' << filler;
          }
        }
      });
    }
  }
}

TEST(Encoder, StartsFromWholeCharactersOnlyWhereNoNeighbourSplitsThem) {
  std::mt19937 random(8);
  const Strings atoms = {"о", "е", "т", "中", "丸", "七", "가", " ", "a"};
  for (int round = 0; round < 60; ++round) {
    Strings texts(40);
    for (std::string& text : texts) {
      for (auto count = 1 + random() % (round % 4 == 0 ? 90 : 12); count > 0; --count)
        text += atoms[random() % (atoms.size() - round % 3)];
    }
    Strings row;
    for (const char byte : texts[0] + texts[1] + texts[2] + texts[3]) row.push_back(spelled({&byte, 1}));
    Strings tokens;
    Strings merges;
    while (merges.size() < 40 && row.size() > 1) {
      const std::size_t at = random() % (row.size() - 1);
      const std::string left = row[at];
      const std::string right = row[at + 1];
      merges.push_back(concat(left, ' ', right, '\n'));
      if (std::ranges::count(tokens, left + right) == 0) tokens.push_back(left + right);
      for (std::size_t index = 0; index + 1 < row.size(); ++index) {
        if (row[index] != left || row[index + 1] != right) continue;
        row[index] += right;
        row.erase(row.begin() + static_cast<std::ptrdiff_t>(index) + 1);
      }
    }
    // Some merges then come before those that make their parts.
    for (int swaps = round % 5; swaps > 0; --swaps) {
      const std::size_t other = random() % merges.size();
      std::swap(merges[random() % merges.size()], merges[other]);
    }
    const std::string lines = std::accumulate(merges.begin(), merges.end(), std::string());
    const auto tokenizer = load(vocab_json(tokens, lines));
    expect_same(tokenizer, SlowBpe(tokenizer, lines), texts);
  }
}

TEST(Encoder, MergesWordsOfEverySize) {
  std::mt19937 random(6);
  Strings texts = {std::string(2500, 'a'), std::string(2500, '='),
                   random_letters(random, "0123456789", 2500)};
  for (std::size_t size = 1; size < 140; ++size) texts.push_back(random_letters(random, "etaoin", size));
  expect_same(gpt2_tokenizer(), std::cref(gpt2_twin()), texts);
}

TEST(Encoder, FollowsMergesInAnyOrderAndWithRepeats) {
  std::mt19937 random(7);
  for (int round = 0; round < 12; ++round) {
    Strings tokens = {"a", "b", "c"};
    Strings merges;
    while (merges.size() < 40) {
      const std::string left = tokens[random() % tokens.size()];
      const std::string right = tokens[random() % tokens.size()];
      if (left.size() + right.size() > 5) continue;
      // Trainers add merges at the end. Other places make a merge outrank those that it needs.
      merges.insert(merges.end() - (round % 2 == 0 ? 0 : random() % (merges.size() + 1)),
                    concat(left, ' ', right));
      if (std::ranges::count(tokens, left + right) == 0) tokens.push_back(left + right);
    }
    const auto tokenizer = load(vocab_json({tokens.begin() + 3, tokens.end()}, join(merges, "\n")));
    Strings texts = {random_letters(random, "abc", 2200)};
    for (std::size_t size = 1; size < 80; ++size) texts.push_back(random_letters(random, "abc", size));
    expect_same(tokenizer, SlowBpe(tokenizer, join(merges, "\n")), texts);
  }
}

TEST(Encoder, GoesBackWhenTheEndOfALongWordChangesItsStart) {
  // Later pairs merge first, so the last letter decides which letters pair up all the way back.
  std::string word;
  for (char first = 'a'; first <= 'z'; ++first) word += first;
  Strings tokens;
  Strings merges;
  for (std::size_t index = word.size() - 1; index-- > 0;) {
    tokens.push_back(word.substr(index, 2));
    merges.push_back(concat(word[index], ' ', word[index + 1]));
  }
  tokens.insert(tokens.end(), {"za", "aa"});
  merges.insert(merges.end(), {"z a", "a a"});
  const auto tokenizer = load(vocab_json(tokens, join(merges, "\n")));
  Strings texts;
  for (std::size_t size = 1000; size < 1008; ++size)
    texts.push_back(concat(std::string(size, 'a'), word, word));
  expect_same(tokenizer, SlowBpe(tokenizer, join(merges, "\n")), texts);
}

TEST(Encoder, TakesAWordOfAMegabyte) {
  const std::string word(1 << 20, 'a');
  EXPECT_EQ(encode(gpt2_tokenizer(), word), Ids(word.size() / 4, gpt2_tokenizer()->id_of("aaaa").value()));
  EXPECT_EQ(encode(load(hub_files(bert_uncased)), word + " a"), (Ids{100, 1037}));
}

TEST(Encoder, KeepsItsIdsWhileTheCacheGrows) {
  std::mt19937 random(8);
  Strings texts(6000);
  for (std::string& text : texts) text = random_letters(random, "etaoinshr", 1 + random() % 20);
  expect_same(gpt2_tokenizer(), std::cref(gpt2_twin()), texts);
}

TEST(Encoder, FollowsWordPieceRules) {
  EXPECT_EQ(encode(load(small_wordpiece_json()), "ababa ababab abc"), (Ids{1, 4, 2, 4, 2, 0, 0}));
  EXPECT_EQ(encode(load(edited(small_wordpiece_json(), "tokenizer.json", "\"##\"", "\"@@\"")), "ab aa"),
            (Ids{1, 5, 0}));
  EXPECT_EQ(encode(load(edited(small_wordpiece_json(), "tokenizer.json", "\"##\"", "\"\"")), "ab"),
            (Ids{1, 3}));
}

TEST(Simd, RefusesAnUnknownTarget) {
  EXPECT_THAT(failure_of([] { force_simd_target("mmx"); }),
              testing::AllOf(testing::StartsWith("bad_option"), testing::HasSubstr(simd_targets().front())));
}

}  // namespace
}  // namespace tokenloom::test
