#include "job/job_options.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {

JobKind job_named(std::string_view name, std::span<const std::string_view> others) {
  const auto found = std::ranges::find(job_names, name);  // NOLINT(*-qualified-auto): no pointer in libc++
  if (found != job_names.end()) return static_cast<JobKind>(found - job_names.begin());
  std::vector<std::string> names(job_names.begin(), job_names.end());
  names.insert(names.end(), others.begin(), others.end());
  const std::optional<std::string> nearest = nearest_word(name, names);
  throw Error(ErrorCode::bad_option, concat("unknown command ", in_quotes(name),
                                            nearest ? concat("; did you mean ", *nearest, '?')
                                                    : "; choose from " + join(names, ", ")));
}

JobOptions::JobOptions(JobKind job_kind) : kind(job_kind) {
  if (kind == JobKind::mlm) corpus.sentences = SentenceRule::automatic;
  if (kind == JobKind::causal) corpus.records = Records::documents_or_pairs;
  if (kind == JobKind::dialogue) corpus.records = Records::dialogues;
  if (kind == JobKind::decode) corpus.input_format = InputFormat::jsonl;
  if (kind == JobKind::train) corpus.documents = DocumentEnd::line;
}

OptionTable JobOptions::table() {
  OptionTable table;
  table.group("Main");
  table
      .list("inputs", inputs, "INPUT",
            needs_tokenizer() ? "Files, folders, patterns, token stores, or - for standard input."
                              : "Files, folders, patterns, or - for standard input.")
      .unrecorded();
  if (needs_tokenizer()) {
    table.text("tokenizer", tokenizer, "T", "A tokenizer's file, its folder, or its Hugging Face name.")
        .unrecorded();
  }

  switch (kind) {
    case JobKind::encode:
      table.text("output", output, "PREFIX", "Write PREFIX.bin, .idx and .json instead of printing ids.")
          .unrecorded();
      table.flag("add-special-tokens", add_special_tokens,
                 "Frame each document as the tokenizer's template does, such as [CLS] and [SEP].");
      table.flag("append-eos", append_eos, "End each document that has tokens with the end token.");
      break;
    case JobKind::decode:
      table.choice("format", text_format, {"text", "jsonl"},
                   R"(Print each text on its own, or as {"text": ...}.)");
      table.flag("skip-special-tokens", skip_special_tokens, "Leave special tokens out of the text.");
      table.flag("skip-bad-records", corpus.skip_bad_records,
                 "Count and skip malformed lines instead of stopping.");
      break;
    case JobKind::train:
      table.text("output", output, "DIR", "The folder for vocab.json, merges.txt and tokenizer.json.")
          .unrecorded();
      train.declare(table);
      break;
    case JobKind::mlm:
    case JobKind::causal:
    case JobKind::dialogue:
      table.text("output", output, "DIR", "The folder for the shards and their manifest.").unrecorded();
      table.group("Objective");
      if (kind == JobKind::mlm) mlm.declare(table);
      if (kind == JobKind::causal) causal.declare(table);
      if (kind == JobKind::dialogue) dialogue.declare(table);
      break;
  }
  if (makes_examples()) {
    dataset.declare(table);
    table.group("Shards");
    format.declare(table);
    table.probability("validation-fraction", validation_fraction,
                      "The share of documents to hold out, as validation-000 and so on.");
  }
  if (kind != JobKind::decode) {
    table.group("Input");
    corpus.declare(table);
  }
  if (needs_tokenizer()) {
    table.group("Tokenizer");
    tokens.declare(table);
  } else {
    table.remove("documents");
    table.remove("sentences");
  }
  if (makes_examples() || kind == JobKind::encode) {
    table.group("Large corpora");
    scale.declare(table);
  }
  table.group("Run");
  if (kind != JobKind::decode)
    table.flag("overwrite", overwrite, "Replace another job's output.").unrecorded();
  table.integer("threads", threads, 1, 1024, "By default all that the process may use. It changes no byte.")
      .unrecorded();
  table.flag("quiet", quiet, "Show no progress and no summary.").unrecorded();
  return table;
}

JobOptions JobOptions::parse(JobKind kind, const Arguments& arguments) {
  JobOptions options(kind);
  options.table().set(arguments);
  for (const auto& [name, value] : arguments) {
    require_option(name != "output" || (!value.empty() && value != "-"), "--output must be a path");
  }
  require_option(!options.inputs.empty(),
                 "name at least one input: a file, a folder, a pattern, or - for standard input");
  require_option(std::ranges::count(options.inputs, "-") <= 1, "standard input can be read only once");
  require_option(
      !options.tokenizer.empty() || !options.needs_tokenizer(),
      "--tokenizer is required: a file, a folder, or a name such as google-bert/bert-base-uncased");
  options.train.check();
  if (options.writes_folder()) {
    require_option(options.writes_files(), "--output is required: the folder to write to");
  } else if (options.writes_files()) {
    const std::string prefix = base_name(options.output);
    require_option(!prefix.empty() && prefix != "." && prefix != "..",
                   "--output must be a prefix for the store's files, such as out/corpus, not a folder");
  }
  if (kind == JobKind::mlm) options.mlm.settle(options.dataset);
  if (kind == JobKind::causal) options.causal.settle(options.dataset);
  if (kind == JobKind::dialogue) options.dialogue.settle(options.dataset);
  options.format.settle();
  options.scale.settle(options.writes_files());
  require_option(options.validation_fraction < 1,
                 "--validation-fraction must be below 1, to leave some for training");
  return options;
}

std::unique_ptr<Objective> make_objective(const JobOptions& options,
                                          const std::shared_ptr<const Tokenizer>& tokenizer) {
  if (options.kind == JobKind::mlm) return make_mlm(tokenizer, options.dataset, options.mlm);
  if (options.kind == JobKind::causal) return make_causal(*tokenizer, options.dataset, options.causal);
  if (options.kind == JobKind::dialogue) return make_dialogue(*tokenizer, options.dataset, options.dialogue);
  return nullptr;
}

}  // namespace tokenloom
