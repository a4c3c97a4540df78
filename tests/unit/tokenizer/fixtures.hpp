#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "support/hub_files.hpp"
#include "tokenizer/encoder.hpp"
#include "tokenizer/stages/byte_alphabet.hpp"

namespace tokenloom::test {

using Ids = std::vector<TokenId>;
using Strings = std::vector<std::string>;
using TokenizerPointer = std::shared_ptr<const Tokenizer>;

inline constexpr std::string_view gpt2 = "openai-community/gpt2";
inline constexpr std::string_view roberta = "FacebookAI/roberta-base";
inline constexpr std::string_view bert_uncased = "google-bert/bert-base-uncased";
inline constexpr std::string_view bert_cased = "google-bert/bert-base-cased";
inline constexpr std::string_view bert_multilingual = "google-bert/bert-base-multilingual-cased";
inline constexpr std::string_view bert_chinese = "google-bert/bert-base-chinese";

inline TokenizerFiles hub_files(std::string_view model,
                                std::initializer_list<const char*> names = {"tokenizer.json"}) {
  TokenizerFiles files;
  for (const char* name : names) files.contents[name] = hub_file(model, name);
  return files;
}

inline TokenizerPointer load(const TokenizerFiles& files, const TokenizerOptions& options = {}) {
  return Tokenizer::load(files, options);
}

inline TokenizerFiles vocab_txt(std::string lines) { return {.contents = {{"vocab.txt", std::move(lines)}}}; }

inline std::string spelled(std::string_view bytes) {
  std::string token;
  for (const char byte : bytes) unicode::append(token, byte_spellings[static_cast<unsigned char>(byte)]);
  return token;
}

/// Each byte has its own value for an id, and `tokens` follow from 256.
inline std::string byte_vocabulary(const Strings& tokens) {
  std::string json = "{";
  for (std::size_t id = 0; id < 256 + tokens.size(); ++id) {
    const std::string token = id < 256 ? spelled(std::string(1, static_cast<char>(id))) : tokens[id - 256];
    json += concat(id == 0 ? "\"" : ",\"", id == '"' || id == '\\' ? "\\" : "", token, "\":", id);
  }
  return json + '}';
}

inline TokenizerFiles vocab_json(const Strings& tokens, std::string merges) {
  return {.contents = {{"vocab.json", byte_vocabulary(tokens)}, {"merges.txt", std::move(merges)}}};
}

/// With the first `from` in one of the files replaced.
inline TokenizerFiles edited(TokenizerFiles files, const std::string& name, std::string_view from,
                             std::string_view to) {
  std::string& text = files.contents.at(name);
  text.replace(text.find(from), from.size(), to);
  return files;
}

/// A tokenizer.json in which "a b" and "Ġ ab" merge, to 256 and 257.
inline TokenizerFiles small_bpe_json(std::string_view added_tokens = "") {
  return {
      .contents = {{"tokenizer.json", concat(R"({"added_tokens": [)", added_tokens, R"(], "normalizer": null,
    "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}, "post_processor": null,
    "decoder": {"type": "ByteLevel"},
    "model": {"type": "BPE", "merges": ["a b", ["Ġ", "ab"]], "vocab": )",
                                             byte_vocabulary({"ab", "Ġab"}), "}}")}}};
}

inline TokenizerFiles small_wordpiece_json(std::string_view added_tokens = "") {
  return {.contents = {{"tokenizer.json", concat(R"({"added_tokens": [)", added_tokens, R"(],
    "normalizer": {"type": "BertNormalizer", "lowercase": true}, "pre_tokenizer": {"type": "BertPreTokenizer"},
    "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 5,
      "vocab": {"[UNK]": 0, "a": 1, "##a": 2, "b": 3, "##b": 4, "@@b": 5}}})")}}};
}

inline std::vector<Ids> encode_all(Encoder& encoder, const Tokenizer& tokenizer, const Strings& texts) {
  TextBatch batch;
  for (const std::string& text : texts) batch.add(text);
  IdBatch out;
  encoder.encode(batch, out);
  std::vector<Ids> all;
  std::size_t offset = 0;
  for (const std::uint32_t length : out.lengths) {
    for (TokenId& id : all.emplace_back(length)) {
      std::memcpy(&id, out.ids.data() + offset, id_bytes(tokenizer));
      offset += id_bytes(tokenizer);
    }
  }
  EXPECT_EQ(offset, out.ids.size());
  return all;
}

inline Ids encode(const TokenizerPointer& tokenizer, const std::string& text) {
  Encoder encoder(tokenizer);
  return encode_all(encoder, *tokenizer, {text}).at(0);
}

inline std::string decode(const TokenizerPointer& tokenizer, const Ids& ids, bool skip_special = false) {
  std::string text;
  tokenizer->decode(ids, skip_special, text);
  return text;
}

/// "code: message" of the Error that `action` throws.
template <typename Action>
std::string failure_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return concat(name_of(error.code()), ": ", error.what());
  }
  return "no error";
}

inline std::string load_failure(const TokenizerFiles& files, const TokenizerOptions& options = {}) {
  return failure_of([&] { load(files, options); });
}

}  // namespace tokenloom::test
