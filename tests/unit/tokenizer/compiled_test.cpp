#include <random>

#include "fixtures.hpp"
#include "tokenizer/alignment.hpp"
#include "tokenizer/compiled/archive.hpp"
#include "tokenizer/compiled/write.hpp"
#include "tokenizer/hash.hpp"

namespace tokenloom::test {
namespace {

TokenizerFiles loom(std::string bytes) {
  return {.chosen = "a.loom", .contents = {{"a.loom", std::move(bytes)}}};
}

std::string unsealed(const std::string& file) {
  return file.substr(0, file.size() - compiled::checksum_bytes);
}

TokenizerFiles sealed(const std::string& body) {
  return loom(concat(body, bytes_of(std::array{hash_token_bytes(body)})));
}

TokenizerFiles with_every_stage(std::string_view model) {
  return {.contents = {{"tokenizer.json",
                        concat(R"({"normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"},
      {"type": "Strip"}, {"type": "Lowercase"}, {"type": "Prepend", "prepend": "▁"}, {"type": "StripAccents"},
      {"type": "Replace", "pattern": {"String": "x"}, "content": "a"}]},
    "pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Digits"}, {"type": "Punctuation"},
      {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "first"}]},
    "decoder": {"type": "Sequence", "decoders": [{"type": "Replace", "pattern": {"String": "b"}, "content": "c"},
      {"type": "ByteFallback"}, {"type": "Metaspace", "replacement": "▁"}, {"type": "Fuse"},
      {"type": "Strip", "content": " ", "start": 1}]},
    "post_processor": {"type": "RobertaProcessing", "cls": ["a", 1], "sep": ["b", 2]},
    "added_tokens": [{"id": 5, "content": "ba", "lstrip": true}], "model": )",
                               model, '}')}}};
}

std::vector<TokenizerFiles> small_tokenizers() {
  return {small_bpe_json(R"({"id": 258, "content": "<s>", "special": true})"), small_wordpiece_json(),
          with_every_stage(R"({"type": "BPE", "unk_token": "<unk>", "merges": ["a b"],
            "vocab": {"<unk>": 0, "a": 1, "b": 2, "▁": 3, "ab": 4}})"),
          with_every_stage(R"({"type": "Unigram", "unk_id": 0,
            "vocab": [["<unk>", 0], ["a", -1], ["b", -2], ["▁", -1.5], ["ab", -2.5]]})")};
}

/// All that a user can see of a short text.
std::string behaviour_of(const TokenizerPointer& tokenizer) {
  const std::string text = " ab  Abé x ba's 12 語<s> abab ";
  const Ids ids = encode(tokenizer, text);
  std::string seen =
      concat(tokenizer->description(), tokenizer->fingerprint(), decode(tokenizer, ids),
             decode(tokenizer, ids, true), bytes_of(ids), bytes_of(tokenizer->template_prefix()),
             bytes_of(tokenizer->template_suffix()), bytes_of(tokenizer->ordinary_ids()));
  for (const auto& [id, begin, end, word] : Aligner(tokenizer).align(text))
    seen += concat(id, ' ', begin, ' ', end, ' ', word, ' ');
  for (const TemplatePart& part : tokenizer->pair_template())
    seen += concat(part.id.value_or(no_token), part.type);
  for (const Role role : all_roles) seen += failure_of([&] { seen += concat(tokenizer->role(role)); });
  return seen;
}

TEST(Compiled, BehavesAsItsSource) {
  std::vector<TokenizerFiles> sources = small_tokenizers();
  sources.push_back(hub_files(roberta, {"vocab.json", "merges.txt"}));
  sources.push_back(hub_files("google-t5/t5-small", {"spiece.model"}));
  sources.push_back(vocab_txt("[UNK]\na\n\na\n##b\n"));
  // A merge needs a token that only a later one makes, and two make the same.
  sources.push_back(vocab_json({"abab", "ab", "aba"}, "ab ab\na b\nab a\naba b\n"));
  sources.push_back(vocab_json({"aa", "aaaa", std::string(8, 'a'), std::string(16, 'a'), std::string(32, 'a'),
                                std::string(64, 'a'), std::string(128, 'a'), std::string(256, 'a')},
                               [] {
                                 std::string merges;
                                 for (std::size_t size = 1; size <= 128; size *= 2)
                                   merges +=
                                       concat(std::string(size, 'a'), ' ', std::string(size, 'a'), '\n');
                                 return merges;
                               }()));
  // A repeated token leaves a gap, here at the highest id.
  sources.push_back(edited(small_wordpiece_json(), "tokenizer.json", R"("@@b": 5)", R"("c": 6, "c": 5)"));
  sources.push_back(edited(small_bpe_json(), "tokenizer.json", R"("ab":256)", R"("ab":300,"ab":256)"));
  for (const TokenizerFiles& source : sources) {
    const TokenizerPointer original = load(source);
    const TokenizerPointer copy = load(loom(compile_tokenizer(source, {})));
    EXPECT_EQ(behaviour_of(copy), behaviour_of(original));
    ASSERT_EQ(copy->size(), original->size());
    for (TokenId id = 0; id < copy->size(); ++id) ASSERT_EQ(copy->token_of(id), original->token_of(id));
  }
}

TEST(Compiled, TakesOptionsAsItsSourceDoes) {
  TokenizerFiles source = small_bpe_json(R"({"id": 258, "content": "<|endoftext|>", "special": true},
      {"id": 259, "content": "[PAD]"}, {"id": 260, "content": "[MASK]"}, {"id": 261, "content": "<x>"})");
  source.contents["tokenizer_config.json"] =
      R"({"pad_token": "<none>", "additional_special_tokens": ["<x>"]})";
  const TokenizerFiles copy = loom(compile_tokenizer(source, {}));
  TokenizerOptions masking;
  masking.role_tokens[Role::mask] = "ab";
  for (const TokenizerOptions& options : {TokenizerOptions{.special_tokens = {"<eos>", "[CLS]"}}, masking})
    EXPECT_EQ(behaviour_of(load(copy, options)), behaviour_of(load(source, options)));
  EXPECT_EQ(behaviour_of(load(loom(compile_tokenizer(source, masking)))),
            behaviour_of(load(source, masking)));
}

TEST(Compiled, RefusesMoreMergedTextThanAnySourceHolds) {
  using namespace std::string_literals;
  const std::string half(1 << 18, 'a');
  const std::string body = unsealed(compile_tokenizer(
      {.contents = {{"tokenizer.json", concat(R"({"model": {"vocab": {")", half, R"(": 0, ")", half, half,
                                              R"(": 1}, "merges": [")", half, ' ', half, R"("]}})")}}},
      {}));
  const auto with_merges = [&](char count_over_128) {
    std::string merges = "\0\0\1\x80"s + count_over_128 + std::string(6, '\0');
    for (int count = 1; count < count_over_128 * 128; ++count) merges += "\0\0\0\0\xFF\xFF"s;
    const std::string one_merge = "\0\1\1\1\0\0\0\0"s;
    return sealed(std::string(body).replace(body.find(one_merge), one_merge.size(), merges));
  };
  EXPECT_EQ(load_failure(with_merges(1)), "no error");
  EXPECT_THAT(load_failure(with_merges(17)), testing::HasSubstr("damaged"));
}

// People keep these files. If this fails, raise `compiled::version` and go on reading the earlier one.
TEST(Compiled, KeepsItsFormat) {
  std::string all = compile_tokenizer(hub_files("google-t5/t5-small", {"spiece.model"}), {});
  for (const TokenizerFiles& source : small_tokenizers()) all += compile_tokenizer(source, {});
  EXPECT_EQ(to_hex(hash_token_bytes(all), 16), "03c536b39277fb8b");
}

TEST(Compiled, WorksOrIsRefusedWhateverIsChangedUnderItsChecksum) {
  std::mt19937 random(1);
  int loaded = 0;
  int refused = 0;
  for (const TokenizerFiles& source : small_tokenizers()) {
    const std::string whole = compile_tokenizer(source, {});
    const std::size_t header = compiled::magic.size() + 1;
    for (std::size_t place = header; place < whole.size() - compiled::checksum_bytes; ++place) {
      std::string body = unsealed(whole);
      body[place] = static_cast<char>(body[place] ^ (random() % 2 == 0 ? 1 : random()));
      const std::string failure = failure_of([&] { behaviour_of(load(sealed(body))); });
      ++(failure == "no error" ? loaded : refused);
    }
  }
  EXPECT_GT(loaded, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace tokenloom::test
