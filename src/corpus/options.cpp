#include "corpus/options.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {

void CorpusOptions::declare(OptionTable& table) {
  table.choice(
      "input-format", input_format, {"text", "jsonl"},
      "How to read the inputs. By default .jsonl, .ndjson and .json are JSON Lines and the rest is text.");
  table.text("text-field", text_field, "NAME", "The field of a JSON record that holds its text.");
  table.choice("documents", documents, {"blank-line", "line", "file"},
               "What ends a document in a text file.");
  table
      .choice("sentences", sentences, {"auto", "line", "split"},
              "Cut documents into sentences at line ends, or split them by Unicode's rules. auto takes a "
              "text file's "
              "lines, and splits JSON records and one-line documents.")
      .bare_value = "auto";
  table.flag("skip-bad-records", skip_bad_records, "Count and skip malformed records instead of stopping.");
}

std::optional<SentenceRule> CorpusOptions::sentence_rule(InputFormat format) const {
  if (sentences != SentenceRule::automatic) return sentences;
  return format == InputFormat::text && documents != DocumentEnd::line ? SentenceRule::line
                                                                       : SentenceRule::split;
}

InputFormat CorpusOptions::format_of(const std::string& path) const {
  if (input_format) return *input_format;
  std::string name = path;
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  if (name.ends_with(".jsonl") || name.ends_with(".ndjson") || name.ends_with(".json"))
    return InputFormat::jsonl;
  if (name.ends_with(".csv") || name.ends_with(".tsv")) {
    throw Error(
        ErrorCode::unsupported,
        "tables are not read; convert it to JSON Lines, or pass --input-format text to take it as it is",
        {path});
  }
  return InputFormat::text;
}

}  // namespace tokenloom
