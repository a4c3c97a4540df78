#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/options.hpp"

namespace tokenloom {

enum class InputFormat : std::uint8_t { text, jsonl };
enum class DocumentEnd : std::uint8_t { blank_line, line, file };
enum class SentenceRule : std::uint8_t { automatic, line, split };

struct CorpusOptions {
  std::optional<InputFormat> input_format{};
  std::string text_field = "text";
  DocumentEnd documents = DocumentEnd::blank_line;
  std::optional<SentenceRule> sentences{};  ///< Unset keeps each document whole.
  bool skip_bad_records = false;

  void declare(OptionTable& table);
  /// How documents of this format are cut: `line`, `split`, or not at all.
  std::optional<SentenceRule> sentence_rule(InputFormat format) const;
  /// From the option, else from the file's name. Refuses a name that stands for a format that we do not read.
  InputFormat format_of(const std::string& path) const;
};

}  // namespace tokenloom
