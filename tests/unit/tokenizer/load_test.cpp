#include "fixtures.hpp"

namespace tokenloom::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TokenizerFiles with(TokenizerFiles files, const std::string& name, std::string text) {
  files.contents[name] = std::move(text);
  return files;
}

/// The names asked for, in order.
std::string search(std::string_view chosen, const Strings& present) {
  std::map<std::string, bool> tried;
  Strings asked;
  for (Strings names; !(names = next_tokenizer_files(chosen, tried)).empty();) {
    for (const std::string& name : names)
      tried[asked.emplace_back(name)] = std::ranges::count(present, name) > 0;
  }
  return join(asked, " ");
}

TEST(Files, AreSoughtInOrderOfPreference) {
  const std::string settings = " tokenizer_config.json special_tokens_map.json";
  EXPECT_EQ(search("", {"tokenizer.json", "vocab.txt"}), "tokenizer.json" + settings);
  EXPECT_EQ(search("", {"vocab.txt"}),
            "tokenizer.json vocab.txt" + settings + " added_tokens.json config.json");
  EXPECT_EQ(search("", {"vocab.json"}),
            "tokenizer.json vocab.txt vocab.json merges.txt" + settings + " added_tokens.json");
  EXPECT_EQ(search("", {}),
            "tokenizer.json vocab.txt vocab.json dict.txt tokenizer.model spiece.model "
            "sentencepiece.bpe.model sentencepiece.model");
  EXPECT_EQ(search("dict.txt", {"dict.txt", "spm.model"}),
            "dict.txt sentencepiece.bpe.model sentencepiece.model spm.model");
  EXPECT_THAT(search("gpt2-vocab.json", {"gpt2-vocab.json"}), StartsWith("gpt2-vocab.json gpt2-merges.txt"));
  EXPECT_THAT(search("vocab.bpe", {"vocab.bpe"}), StartsWith("vocab.bpe encoder.json"));
  EXPECT_EQ(search("a.loom", {"a.loom"}), "a.loom");
  EXPECT_EQ(search("absent.txt", {"tokenizer.json"}), "absent.txt");
}

TEST(Load, EveryFormHasTheSameFingerprintAndEveryTokenizerItsOwn) {
  std::map<std::string, std::string_view> seen;
  for (const std::string_view model : {gpt2, roberta, bert_uncased, bert_cased, bert_chinese}) {
    const TokenizerFiles plain = model.starts_with("google")
                                     ? hub_files(model, {"vocab.txt", "tokenizer_config.json"})
                                     : hub_files(model, {"vocab.json", "merges.txt"});
    const TokenizerFiles json = hub_files(model);
    for (const bool allow_special : {false, true}) {
      const auto first = load(json, {.allow_special = allow_special});
      const auto second = load(plain, {.allow_special = allow_special});
      EXPECT_EQ(first->fingerprint(), second->fingerprint()) << model;
      EXPECT_THAT(first->template_prefix(), testing::ElementsAreArray(second->template_prefix())) << model;
      EXPECT_THAT(first->template_suffix(), testing::ElementsAreArray(second->template_suffix())) << model;
      EXPECT_TRUE(seen.emplace(first->fingerprint(), model).second) << model;
    }
  }
}

TEST(Load, TakesTheChosenFileUnderAnyName) {
  TokenizerFiles files =
      with(vocab_json({"ab"}, "a b\n"), "mine", small_wordpiece_json().contents.at("tokenizer.json"));
  files.chosen = "mine";
  EXPECT_EQ(encode(load(files), "ab"), (Ids{1, 4}));
  files.chosen = "merges.txt";
  EXPECT_EQ(encode(load(files), "ab"), Ids{256});
}

TEST(Load, IgnoresByteOrderMarksAndCarriageReturns) {
  EXPECT_EQ(load(vocab_txt("\uFEFF[UNK]\r\na\r\n##b"))->fingerprint(),
            load(vocab_txt("[UNK]\na\n##b\n"))->fingerprint());
  EXPECT_EQ(encode(load(vocab_json({"ab"}, "\uFEFF#version: 0.2\r\na b\r\n\r\n")), "ab"), Ids{256});
}

TEST(Load, CasingComesFromTheFlagThenTheSettingsThenTheWords) {
  const TokenizerFiles cased = vocab_txt("[UNK]\né\nÉ\n");
  const TokenizerFiles configured =
      with(cased, "tokenizer_config.json", R"({"do_lower_case": true, "strip_accents": false})");
  EXPECT_EQ(load(vocab_txt("[UNK]\n<S>\na\n"))->description(),
            "WordPiece, 3 tokens, lower-casing (the vocabulary has no cased words)");
  EXPECT_EQ(load(cased)->description(), "WordPiece, 3 tokens, cased (the vocabulary has cased words)");
  EXPECT_EQ(load(configured)->description(),
            "WordPiece, 3 tokens, lower-casing (from tokenizer_config.json)");
  EXPECT_EQ(encode(load(configured), "É"), Ids{1});
  EXPECT_EQ(encode(load(configured, {.lowercase = false}), "É"), Ids{2});
  EXPECT_THAT(load_failure(small_wordpiece_json(), {.lowercase = false}),
              StartsWith("bad_option: --no-lowercase"));
}

TEST(Load, ARepeatedTokenLeavesAGap) {
  const auto tokenizer = load(vocab_txt("[UNK]\na\nb\na\n"));
  EXPECT_EQ(tokenizer->id_of("a"), 3U);
  EXPECT_EQ(tokenizer->token_of(1), std::nullopt);
  EXPECT_THAT(tokenizer->ordinary_ids(), testing::ElementsAre(2, 3));
  const auto moved = load(edited(small_wordpiece_json(), "tokenizer.json", R"("b": 3)", R"("a": 3, "b": 1)"));
  EXPECT_EQ(encode(moved, "a b"), (Ids{3, 1}));
}

TEST(Load, SaysWhereAndHowAFileIsDamaged) {
  const TokenizerFiles bpe = vocab_json({"ab", "abc", "<|endoftext|>"}, "#version: 0.2\na b\nab c\n");
  ASSERT_EQ(load_failure(bpe), "no error");
  const auto unigram = [](std::string_view pieces) -> TokenizerFiles {
    return {.contents = {{"tokenizer.json",
                          concat(R"({"model": {"unk_id": 0, "vocab": [["?", 0], )", pieces, "]}}")}}};
  };
  const std::pair<TokenizerFiles, std::string> cases[] = {
      {{.folder = "here"}, "not_found: here: found no tokenizer.json"},
      {{.contents = {{"vocab.json", "{}"}}}, "not_found: the tokenizer's file merges.txt is missing"},
      {{.folder = "here", .contents = {{"vocab.txt", ""}}}, "here/vocab.txt: the file is empty"},
      {vocab_txt("version https://git-lfs.github.com/spec/v1\n"), "vocab.txt: this is a Git LFS pointer"},
      {vocab_txt("\xFF\xFE["), "vocab.txt: the file is UTF-16"},
      {vocab_txt(std::string("[\0U\0N\0", 6)), "vocab.txt: the file is UTF-16"},
      {vocab_txt("[UNK]\na\n\xC3"), "vocab.txt:3: invalid UTF-8; the file looks truncated"},
      {vocab_txt("[PAD]\na\n"), "vocab.txt: the tokenizer has no unk token"},
      {with(vocab_txt("[UNK]\na\n"), "config.json", R"({"vocab_size": 3})"),
       "vocab.txt:2: there are 2 tokens"},
      {with(vocab_txt("[UNK]\na\n"), "config.json", R"({"vocab_size": 2048})"),
       "vocab.txt:2: there are 2 tokens"},
      {with(vocab_txt("[UNK]\na\n"), "config.json", R"({"vocab_size": 128})"), "no error"},
      {with(bpe, "tokenizer_config.json", "{\n\"a\": "), "tokenizer_config.json:2: malformed JSON"},
      {with(bpe, "merges.txt", "#version: 0.2\na b\n"), "merges.txt:2: no merge makes the token \"abc\""},
      {with(bpe, "merges.txt", "a b\nab"), "merges.txt:2: expected two tokens"},
      {with(bpe, "merges.txt", "a b\nab "), "merges.txt:2: the merge \"ab \" needs the token \"\""},
      {with(bpe, "merges.txt", "a b\nab d"), "merges.txt:2: the merge \"ab d\" needs the token \"abd\""},
      {edited(bpe, "vocab.json", "\"z\":122,", ""),
       "vocab.json: the vocabulary has no token \"z\" for the byte 0x7a"},
      {edited(bpe, "vocab.json", ":256", ":4000000000"), "limit: vocab.json: \"ab\" has the id 4000000000"},
      {edited(bpe, "vocab.json", ":256", ":-1"), "vocab.json: the id of \"ab\" must be a whole number"},
      {edited(bpe, "vocab.json", ":256", ":97"), "vocab.json: \"a\" and \"ab\" both have the id 97"},
      {small_bpe_json(R"({"id": 300, "content": "x y"})"), "has the id 300, but the next free id is 258"},
      {edited(small_wordpiece_json(), "tokenizer.json", "\"[UNK]\": 0,", ""),
       "the unknown token \"[UNK]\" is not in"},
      {unigram(R"(["a", -1], ["a", -1], ["a", -1], ["b", -1])"), "the piece \"a\" is there twice"},
      {unigram(R"(["a", -Infinity])"), "piece 1 is empty or has no usable score"},
      {unigram(R"(["a", -1e999])"), "piece 1 is empty or has no usable score"},
      {edited(small_bpe_json(), "tokenizer.json", R"("a b")", R"("a c", 5)"), "needs the token \"ac\""},
  };
  for (const auto& [files, message] : cases) EXPECT_THAT(load_failure(files), HasSubstr(message));
}

TEST(Load, RefusesByNameWhatItDoesNotImplement) {
  const auto bpe_with = [](std::string_view from, std::string_view to) {
    return edited(small_bpe_json(), "tokenizer.json", from, to);
  };
  const std::pair<TokenizerFiles, std::string> cases[] = {
      {bpe_with("\"BPE\"", "\"WordLevel\""), "WordLevel"},
      {bpe_with("null", R"({"type": "Sequence", "normalizers": [{"type": "Nmt"}]})"), "Nmt"},
      {bpe_with("ByteLevel", "UnicodeScripts"), "UnicodeScripts"},
      {bpe_with("null", R"({"type": "Replace", "pattern": {"Regex": "[a[b]]"}, "content": ""})"), "nests"},
      {bpe_with(R"("ByteLevel"})", R"("CTC"})"), "CTC"},
      {bpe_with(R"("post_processor": null)", R"("post_processor": {"type": "Novel"})"), "Novel"},
      {bpe_with("\"BPE\"", R"("BPE", "dropout": 0.1)"), "dropout"},
      {bpe_with("\"BPE\"", R"("BPE", "end_of_word_suffix": "</w>")"), "end_of_word_suffix"},
      {with(vocab_json({}, "\n"), "tokenizer_config.json", R"({"tokenizer_class": "Qwen2Tokenizer"})"),
       "Qwen2"},
      {with(vocab_txt("[UNK]"), "tokenizer_config.json", R"({"never_split": ["a"]})"), "never_split"},
  };
  for (const auto& [files, part] : cases) {
    EXPECT_THAT(load_failure(files), testing::AllOf(StartsWith("unsupported"), HasSubstr(part)));
  }
}

TEST(Load, NoTruncatedJsonLoads) {
  const std::string whole = small_wordpiece_json().contents.at("tokenizer.json");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT(load_failure(with({}, "tokenizer.json", whole.substr(0, size))),
                StartsWith("bad_tokenizer: tokenizer.json"));
  }
}

}  // namespace
}  // namespace tokenloom::test
