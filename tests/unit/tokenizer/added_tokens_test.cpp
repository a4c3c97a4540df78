#include "fixtures.hpp"

namespace tokenloom::test {
namespace {

TEST(AddedTokens, SpecialOnesAreTextUnlessAllowed) {
  EXPECT_EQ(encode(load(hub_files(bert_uncased)), "a[SEP]"), (Ids{1037, 1031, 19802, 1033}));
  const auto tokenizer = load(hub_files(bert_uncased, {"vocab.txt"}), {.allow_special = true});
  EXPECT_EQ(encode(tokenizer, "a[SEP]A [sep]"), (Ids{1037, 102, 1037, 1031, 19802, 1033}));
}

TEST(AddedTokens, RobertasMaskSwallowsTheSpaceBeforeItInEveryForm) {
  for (const TokenizerFiles& files : {hub_files(roberta), hub_files(roberta, {"vocab.json", "merges.txt"})}) {
    EXPECT_EQ(encode(load(files, {.allow_special = true}), "Hello <mask> world</s>"),
              (Ids{31414, 50264, 232, 2}));
  }
}

TEST(AddedTokens, TheLeftmostAndThenTheLongestWins) {
  const auto tokenizer = load(small_bpe_json(
      R"({"id": 258, "content": "xy"}, {"id": 259, "content": "xyz"}, {"id": 260, "content": "yzzz"})"));
  Encoder encoder(tokenizer);
  EXPECT_EQ(encode_all(encoder, *tokenizer, {"abxyzzz", "", "xyxy", "x", "yzzz ab"}),
            (std::vector<Ids>{{256, 259, 'z', 'z'}, {}, {258, 258}, {'x'}, {260, 257}}));
}

TEST(AddedTokens, ASpecialOneThatIsNotAllowedStillHidesOthers) {
  const auto tokenizer = load(small_bpe_json(
      R"({"id": 258, "content": "<xy>", "special": true, "normalized": true}, {"id": 259, "content": "xy"})"));
  EXPECT_EQ(encode(tokenizer, "<xy>xy"), (Ids{'<', 'x', 'y', '>', 259}));
}

TEST(AddedTokens, StripWhitespace) {
  const auto tokenizer = load(small_bpe_json(
      R"({"id": 258, "content": "<l>", "lstrip": true}, {"id": 259, "content": "<r>", "rstrip": true})"));
  EXPECT_EQ(encode(tokenizer, "a\u3000 <l> <r>\n <l>b"), (Ids{'a', 258, ' ', 259, 258, 'b'}));
}

TEST(AddedTokens, SingleWordsTouchNoWordCharacter) {
  const auto tokenizer = load(small_bpe_json(R"({"id": 258, "content": "xy", "single_word": true})"));
  for (const char* text : {"xy", "(xy)", "a xy.", "²xy"})
    EXPECT_THAT(encode(tokenizer, text), testing::Contains(258)) << text;
  for (const char* text : {"axy", "xy_", "éxy", "xy1", "xy\u200D", "Ⅷxy", "xyⒶ"}) {
    EXPECT_THAT(encode(tokenizer, text), testing::Not(testing::Contains(258))) << text;
  }
}

TEST(AddedTokens, NormalizedOnesAreSoughtInNormalizedText) {
  const auto tokenizer = load(small_wordpiece_json(
      R"({"id": 6, "content": "Xé", "normalized": true}, {"id": 7, "content": "Y", "normalized": false})"));
  EXPECT_EQ(encode(tokenizer, "AxeB XÉ aYb y"), (Ids{1, 6, 3, 6, 1, 7, 3, 0}));
  EXPECT_EQ(decode(tokenizer, {6, 7}), "xe Y");
}

TEST(AddedTokens, AreNotPiecesOfWords) {
  const auto tokenizer = load(small_wordpiece_json(R"({"id": 6, "content": "aa", "normalized": false})"));
  EXPECT_EQ(encode(tokenizer, "aa AA"), (Ids{6, 1, 2}));
}

TEST(AddedTokens, EachSegmentGetsThePrefixSpace) {
  const auto tokenizer =
      load(edited(small_bpe_json(R"({"id": 258, "content": "<x>"})"), "tokenizer.json", "false", "true"));
  Encoder encoder(tokenizer);
  EXPECT_EQ(encode_all(encoder, *tokenizer, {"ab", " ab", "", "<x>ab<x>", "\n"}),
            (std::vector<Ids>{{257}, {257}, {}, {258, 257, 258}, {' ', '\n'}}));
}

TEST(AddedTokens, ComeFromTheFilesBesideAPlainVocabulary) {
  TokenizerFiles files = vocab_txt("[UNK]\na\n");
  files.contents["added_tokens.json"] = R"({"yy": 3, "xx": 2})";
  EXPECT_EQ(encode(load(files), "aXXyy"), (Ids{1, 2, 3}));
  files.contents["tokenizer_config.json"] = R"({"added_tokens_decoder": {"2": {"content": "zz"}}})";
  EXPECT_EQ(encode(load(files), "zz xx"), (Ids{2, 0}));
}

}  // namespace
}  // namespace tokenloom::test
