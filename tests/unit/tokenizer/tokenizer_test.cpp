#include <map>
#include <random>

#include "fixtures.hpp"

namespace tokenloom::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string roles_of(const TokenizerPointer& tokenizer) {
  Strings tokens;
  for (const Role role : all_roles) {
    const auto id = tokenizer->find_role(role);
    tokens.emplace_back(id ? tokenizer->token_of(*id).value() : "-");
  }
  return join(tokens, " ");
}

TokenizerOptions options_from(const Arguments& arguments) {
  TokenizerOptions options;
  OptionTable table;
  options.declare(table);
  table.set(arguments);
  return options;
}

TEST(Roles, AreFoundInRealVocabularies) {
  EXPECT_EQ(roles_of(load(hub_files(bert_cased))), "[CLS] [SEP] [MASK] [PAD] [UNK] - -");
  EXPECT_EQ(roles_of(load(hub_files(roberta, {"vocab.json", "merges.txt"}))),
            "<s> </s> <mask> <pad> <unk> <s> </s>");
  const auto tokenizer = load(hub_files(gpt2));
  EXPECT_EQ(roles_of(tokenizer), "- - - - - <|endoftext|> <|endoftext|>");
  EXPECT_THAT(failure_of([&] { tokenizer->role(Role::mask); }),
              HasSubstr("no mask token; name one with --mask-token"));
}

TEST(Roles, ComeFromFlagsThenSettingsThenNames) {
  TokenizerFiles files = vocab_txt("[UNK]\n[MASK]\nx\ny\nz\n");
  EXPECT_EQ(load(files)->role(Role::mask), 1U);
  files.contents["special_tokens_map.json"] =
      R"({"mask_token": {"content": "x"}, "additional_special_tokens": ["z"]})";
  EXPECT_EQ(load(files)->role(Role::mask), 2U);
  const auto tokenizer = load(files, options_from({{"mask-token", "y"}}));
  EXPECT_EQ(tokenizer->role(Role::mask), 3U);
  EXPECT_TRUE(tokenizer->is_special(3));
  EXPECT_THAT(tokenizer->ordinary_ids(), ElementsAre(1, 2));
}

TEST(Roles, AreNeverGuessed) {
  TokenizerFiles files = vocab_txt("[UNK]\n[MASK]\n<mask>\n[PAD]\n");
  files.contents["tokenizer_config.json"] = R"({"pad_token": "<absent>"})";
  const auto tokenizer = load(files);
  EXPECT_THAT(failure_of([&] { tokenizer->role(Role::mask); }),
              HasSubstr("[MASK] or <mask>; name one with --mask-token"));
  EXPECT_THAT(failure_of([&] { tokenizer->role(Role::pad); }),
              HasSubstr("\"<absent>\" is not in the vocabulary"));
  EXPECT_THAT(load_failure(files, options_from({{"sep-token", "nope"}})),
              HasSubstr("bad_option: --sep-token names \"nope\""));
}

TEST(Template, IsTheTokenizersOwn) {
  const auto tokenizer = load(hub_files(bert_uncased));
  EXPECT_THAT(tokenizer->template_prefix(), ElementsAre(101));
  EXPECT_THAT(tokenizer->template_suffix(), ElementsAre(102));
  EXPECT_EQ(tokenizer->pair_template(), (Template{{101}, {}, {102}, {{}, 1}, {102, 1}}));
  EXPECT_EQ(load(hub_files(bert_uncased, {"vocab.txt"}))->pair_template(), tokenizer->pair_template());
  const Template two_separators = {{0}, {}, {2}, {2}, {}, {2}};
  EXPECT_EQ(load(hub_files(roberta))->pair_template(), two_separators);
  EXPECT_EQ(load(hub_files(roberta, {"vocab.json", "merges.txt"}))->pair_template(), two_separators);
  EXPECT_EQ(load(hub_files(gpt2))->pair_template(), (Template{{}, {{}, 1}}));
}

TEST(Decode, RestoresBytesAndReplacesHalfCharacters) {
  const auto tokenizer = load(small_bpe_json(R"({"id": 258, "content": "<é x>", "special": true})"));
  const std::string text = "ab é\n\t中 😀";
  EXPECT_EQ(decode(tokenizer, encode(tokenizer, text)), text);
  EXPECT_EQ(decode(tokenizer, {0xE4, 0xB8, 'a', 258}), "\uFFFDa<é x>");
  EXPECT_EQ(decode(tokenizer, {0xC3, 258, 0xA9}, true), "é");
  EXPECT_THAT(failure_of([&] { decode(tokenizer, {259}); }), HasSubstr("bad_input: no token has the id 259"));
}

TEST(Decode, JoinsWordPieces) {
  const auto tokenizer = load(vocab_txt("[UNK]\nplay\n##ing\n.\n'\nn't\n"));
  EXPECT_EQ(decode(tokenizer, {2, 1, 2, 0, 3, 4, 5}), "##ing playing [UNK]. 'n't");
  EXPECT_EQ(decode(tokenizer, {0, 1, 0, 2}, true), "playing");
  EXPECT_EQ(decode(load(small_wordpiece_json()), {1, 4}), "a ##b");
}

TEST(Vocabulary, FindsWhatAMapFinds) {
  std::mt19937 random(1);
  Bytes text;
  for (int count = 0; count < 9000; ++count) text.push_back("ab\0"[random() % 3]);
  std::vector<std::string_view> parts(9000);
  for (std::string_view& part : parts) part = bytes_of(text).substr(random() % 300, random() % 40);

  Vocabulary vocabulary;
  std::map<std::string_view, TokenId> twin;
  for (TokenId id = 0; id < 4000; ++id) {
    id % 500 == 0 ? vocabulary.add(parts[id], id) : vocabulary.append(parts[id], id);
    twin[parts[id]] = id;
  }
  vocabulary.index_appended();
  EXPECT_EQ(vocabulary.token_count(), twin.size());
  std::vector<TokenId> ids(parts.size());
  vocabulary.find_all(parts, ids.data());
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const TokenId expected = twin.contains(parts[index]) ? twin[parts[index]] : no_token;
    ASSERT_EQ(ids[index], expected);
    ASSERT_EQ(vocabulary.find(parts[index]).value_or(no_token), expected);
  }
}

}  // namespace
}  // namespace tokenloom::test
