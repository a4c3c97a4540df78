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
  for (const TokenizerFiles& source : sources) {
    const TokenizerPointer original = load(source);
    const TokenizerPointer copy = load(loom(compile_tokenizer(source, {})));
    EXPECT_EQ(behaviour_of(copy), behaviour_of(original));
    ASSERT_EQ(copy->size(), original->size());
    for (TokenId id = 0; id < copy->size(); ++id) ASSERT_EQ(copy->token_of(id), original->token_of(id));
  }
}

// People keep these files. If this fails, raise `compiled::version` and go on reading the earlier one.
TEST(Compiled, KeepsItsFormat) {
  std::string all = compile_tokenizer(hub_files("google-t5/t5-small", {"spiece.model"}), {});
  for (const TokenizerFiles& source : small_tokenizers()) all += compile_tokenizer(source, {});
  EXPECT_EQ(to_hex(hash_token_bytes(all), 16), "89b40abbfe55a033");
}

TEST(Compiled, WorksOrIsRefusedWhateverIsChangedUnderItsChecksum) {
  std::mt19937 random(1);
  int loaded = 0;
  int refused = 0;
  for (const TokenizerFiles& source : small_tokenizers()) {
    const std::string whole = compile_tokenizer(source, {});
    const std::size_t header = compiled::magic.size() + 1;
    for (std::size_t place = header; place < whole.size() - compiled::checksum_bytes; ++place) {
      std::string body = whole.substr(0, whole.size() - compiled::checksum_bytes);
      body[place] = static_cast<char>(body[place] ^ (random() % 2 == 0 ? 1 : random()));
      body += bytes_of(std::array{hash_token_bytes(body)});
      const std::string failure = failure_of([&] { behaviour_of(load(loom(body))); });
      ++(failure == "no error" ? loaded : refused);
    }
  }
  EXPECT_GT(loaded, 100);
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace tokenloom::test
