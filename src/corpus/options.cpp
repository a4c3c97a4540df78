#include "corpus/options.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {

void CorpusOptions::declare(OptionTable& table) {
  if (records == Records::documents) {
    table.choice(
        "input-format", input_format, {"text", "jsonl"},
        "How to read the inputs. By default .jsonl, .ndjson and .json are JSON Lines and the rest is text.");
  } else {
    table.choice(
        "input-format", input_format, {"text", "jsonl", "tsv"},
        records == Records::dialogues
            ? "How to read the inputs. By default .jsonl, .ndjson and .json are JSON Lines and the "
              "rest is tsv. text has a turn on each line, and blank lines between dialogues."
            : "How to read the inputs. By default .jsonl, .ndjson and .json are JSON Lines, .tsv has a "
              "text or a tab-separated pair on each line, and the rest is text.");
    table.flag(
        "header", header,
        "Whether a tsv file's first line names its columns. By default it does if it holds usual names, "
        "such as context and response.");
    table.flag("quoted", quoted,
               "Take the quotes off a tsv file's fields, as written by a spreadsheet or pandas.");
  }
  table.text("text-field", text_field, "NAME", "The field of a JSON record that holds its text.");
  if (records != Records::dialogues) {
    table.choice("documents", documents, {"blank-line", "line", "file"},
                 "What ends a document in a text file.");
  }
  if (records == Records::documents) {
    table
        .choice(
            "sentences", sentences, {"auto", "line", "split", "given"},
            "Cut documents into sentences at line ends, or split them by Unicode's rules. auto takes a text "
            "file's lines, and splits JSON records and one-line documents. given takes a JSON array's "
            "strings just as they are, and cuts nothing.")
        .bare_value = "auto";
  }
  table.flag("skip-bad-records", skip_bad_records, "Count and skip malformed records instead of stopping.");
}

std::optional<SentenceRule> CorpusOptions::sentence_rule(InputFormat format) const {
  if (format == InputFormat::tsv) return SentenceRule::given;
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
  if (name.ends_with(".csv") && records != Records::documents) {
    throw Error(ErrorCode::unsupported,
                "comma-separated files are not read; save it with tabs between the columns, or as JSON Lines",
                {path});
  }
  if (records == Records::dialogues || (records != Records::documents && name.ends_with(".tsv")))
    return InputFormat::tsv;
  if (name.ends_with(".csv") || name.ends_with(".tsv")) {
    throw Error(
        ErrorCode::unsupported,
        "tables are not read; convert it to JSON Lines, or pass --input-format text to take it as it is",
        {path});
  }
  return InputFormat::text;
}

}  // namespace tokenloom
