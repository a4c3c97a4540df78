#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/load/source_file.hpp"
#include "tokenizer/roles.hpp"

namespace tokenloom {

/// What the files that `transformers` keeps beside a vocabulary say. Any of them may be missing.
class Configuration {
 public:
  /// `files` must outlive it.
  explicit Configuration(const TokenizerFiles& files);

  /// Overwrites the roles that the files name.
  void read_roles(PerRole<std::string>& tokens) const;
  std::vector<std::string> additional_special_tokens() const;

  // The rest is for the plain forms only, since a tokenizer.json says it all itself.

  /// A switch in tokenizer_config.json.
  std::optional<bool> flag(std::string_view key) const;
  bool has_class(std::span<const std::string_view> known) const;
  /// Refuses a tokenizer class other than these, as it may split the same vocabulary's words in another way.
  void require_class(std::span<const std::string_view> known) const;
  /// Refuses the options of BertTokenizer that Hugging Face tokenizers does not have.
  void require_basic_tokenization() const;
  void read_added_tokens(TokenizerDefinition& definition) const;
  /// The rows of the model's embedding table.
  std::optional<std::uint64_t> model_vocabulary_size() const;

 private:
  struct JsonFile {
    JsonValue operator[](std::string_view key) const { return document.root()[key]; }

    SourceFile source;
    JsonDocument document;
  };
  std::string_view class_name() const;
  std::optional<JsonFile> open(const std::string& name) const;

  const TokenizerFiles& files_;
  std::optional<JsonFile> settings_;
  std::optional<JsonFile> special_tokens_;
};

}  // namespace tokenloom
