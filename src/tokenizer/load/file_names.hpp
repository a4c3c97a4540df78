#pragma once

#include <string>
#include <string_view>

namespace tokenloom {

inline constexpr const char* tokenizer_json_name = "tokenizer.json";
inline constexpr const char* vocab_json_name = "vocab.json";
inline constexpr const char* merges_name = "merges.txt";
inline constexpr const char* vocab_txt_name = "vocab.txt";
inline constexpr const char* tokenizer_config_name = "tokenizer_config.json";
inline constexpr const char* special_tokens_name = "special_tokens_map.json";
inline constexpr const char* added_tokens_name = "added_tokens.json";
inline constexpr const char* model_config_name = "config.json";
inline constexpr std::string_view compiled_extension = ".loom";

/// In a folder, the first of these that exists is used.
inline constexpr const char* main_file_names[] = {
    tokenizer_json_name, vocab_txt_name, vocab_json_name,           "dict.txt",
    "tokenizer.model",   "spiece.model", "sentencepiece.bpe.model", "sentencepiece.model"};
/// What may cut text for a fairseq dictionary, best first.
inline constexpr const char* fairseq_partner_names[] = {
    "sentencepiece.bpe.model", "sentencepiece.model", "spm.model", "spiece.model", "vocab.bpe", merges_name};

inline bool is_fairseq_name(std::string_view name) {
  return name.ends_with("dict.txt") || (name.starts_with("dict.") && name.ends_with(".txt"));
}

inline bool is_merges_name(std::string_view name) {
  return name.ends_with(merges_name) || name.ends_with(".bpe");
}

/// The other file of a byte-level vocabulary: "gpt2-merges.txt" for "gpt2-vocab.json", and the reverse.
inline std::string partner_name(std::string_view name) {
  // The second pair is as OpenAI published GPT-2.
  static constexpr std::string_view pairs[][2] = {{vocab_json_name, merges_name},
                                                  {"encoder.json", "vocab.bpe"}};
  for (const auto& pair : pairs) {
    for (const int side : {0, 1}) {
      if (!name.ends_with(pair[side])) continue;
      return std::string(name.substr(0, name.size() - pair[side].size())).append(pair[1 - side]);
    }
  }
  return is_merges_name(name) ? vocab_json_name : merges_name;
}

}  // namespace tokenloom
