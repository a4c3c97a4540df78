#include "native/cli/help.hpp"

#include <algorithm>

#include "base/concat.hpp"

namespace tokenloom {
namespace {

struct Command {
  std::string_view purpose;
  std::string_view usage;
  std::string_view examples;
};

constexpr std::array<Command, job_names.size()> commands = {{
    {"Turn text into token ids", "INPUT... --tokenizer T [--output PREFIX]",
     "  echo 'Hello world' | tokenloom encode - --tokenizer openai-community/gpt2\n"
     "  tokenloom encode 'web/*.jsonl' --tokenizer tokenizer.json --append-eos --output store/web\n"},
    {"Turn token ids back into text", "INPUT... --tokenizer T",
     "  echo '[15496, 995]' | tokenloom decode - --tokenizer openai-community/gpt2\n"
     "  tokenloom decode store/web --tokenizer tokenizer.json --format jsonl\n"},
    {"Train a byte-level BPE tokenizer", "INPUT... --output DIR",
     "  tokenloom train corpus.jsonl --output tokenizer --vocab-size 32000 --special-token '<|endoftext|>'\n"
     "  tokenloom train books/ --output tokenizer --special-token '<pad>' '<mask>' --min-frequency 5\n"},
    {"Make masked sentence pairs for BERT-style training", "INPUT... --tokenizer T --output DIR",
     "  tokenloom mlm corpus.jsonl --tokenizer google-bert/bert-base-uncased --output shards\n"
     "  tokenloom mlm books/ --tokenizer vocab.txt --output shards --mask word --max-length 128\n"},
    {"Pack documents into rows for GPT-style training", "INPUT... --tokenizer T --output DIR",
     "  tokenloom causal corpus.jsonl --tokenizer openai-community/gpt2 --output shards\n"
     "  tokenloom causal web/ --tokenizer tokenizer.json --output shards --packing best-fit --format npy\n"},
    {"Make conversations with a loss on the responses", "INPUT... --tokenizer T --output DIR",
     "  tokenloom dialogue chats.tsv --tokenizer openai-community/gpt2 --output shards\n"
     "  tokenloom dialogue chats.jsonl --text-field turns --tokenizer tokenizer.json --output shards\n"},
}};

const Command& command_of(JobKind kind) { return commands.at(static_cast<std::size_t>(kind)); }

std::string spelling(const Option& option) {
  if (option.name == "inputs") return option.placeholder + "...";
  if (option.kind == OptionKind::flag)
    return (option.default_value == "false" ? "--" : "--[no-]") + option.name;
  const bool may_stand_bare = !option.bare_value.empty();
  return concat("--", option.name, may_stand_bare ? " [" : " ", option.placeholder,
                may_stand_bare ? "]" : "");
}

std::string shown_default(const Option& option) {
  return option.default_value == "false" ? "" : option.default_value;
}

/// Two columns. A left side too long for its column gets a line of its own.
std::string two_columns(std::string_view left, std::string_view right, std::size_t indent,
                        std::size_t columns) {
  std::string out;
  std::string line = concat("  ", left, ' ');
  const auto end_line = [&] {
    out += line.substr(0, line.size() - 1) + '\n';
    line.clear();
  };
  if (line.size() >= indent) end_line();
  while (!right.empty()) {
    const std::string_view word = right.substr(0, right.find(' '));
    right.remove_prefix(std::min(word.size() + 1, right.size()));
    if (line.size() > indent && line.size() + word.size() >= columns) end_line();
    line.resize(std::max(line.size(), indent), ' ');
    line += concat(word, ' ');
  }
  end_line();
  return out;
}

std::string table_cell(std::string_view text) {
  std::string out;
  for (const char letter : text)
    out += letter == '|' || letter == '<' ? concat('\\', letter) : concat(letter);
  return out;
}

}  // namespace

std::string general_help() {
  std::string out =
      "Tokenloom turns raw text into language-model training data.\n\n"
      "Usage: tokenloom COMMAND INPUT... [OPTION...]\n\nCommands:\n";
  for (std::size_t index = 0; index < commands.size(); ++index) {
    out += two_columns(job_names.at(index), commands.at(index).purpose, 12, 100);
  }
  out += "\nExamples:\n";
  for (const Command& command : commands) out += command.examples.substr(0, command.examples.find('\n') + 1);
  return out +
         "\n`tokenloom COMMAND --help` lists a command's options, and `tokenloom --version` the version.\n";
}

std::string command_help(JobKind kind, std::size_t columns) {
  const Command& command = command_of(kind);
  std::string out = concat(command.purpose, ".\n\nUsage: tokenloom ", name_of(kind), ' ', command.usage,
                           " [OPTION...]\n\nExamples:\n", command.examples);
  JobOptions defaults(kind);
  const OptionTable table = defaults.table();
  std::string group;
  for (const Option& option : table.options()) {
    if (std::exchange(group, option.group) != option.group) out += concat('\n', group, ":\n");
    const std::string value = shown_default(option);
    out += two_columns(spelling(option), value.empty() ? option.help : concat(option.help, " [", value, ']'),
                       28, std::clamp<std::size_t>(columns, 60, 120));
  }
  return out;
}

std::string reference_page() {
  std::string out =
      "# Command reference\n\n<!-- Written by `tokenloom --reference > docs/reference.md`. -->\n\n"
      "Exit status 0 is success, 1 failure and 2 misuse.\n";
  for (const std::string_view name : job_names) {
    JobOptions defaults(job_named(name));
    const Command& command = command_of(defaults.kind);
    out += concat("\n## ", name, "\n\n", command.purpose, ".\n\n```sh\ntokenloom ", name, ' ', command.usage,
                  "\n```\n\n| Option | Default | Meaning |\n|---|---|---|\n");
    const OptionTable table = defaults.table();
    for (const Option& option : table.options()) {
      const bool has_range = option.kind == OptionKind::integer && option.maximum != UINT64_MAX;
      out += concat("| `", table_cell(spelling(option)), "` | ", shown_default(option), " | ",
                    table_cell(option.help),
                    has_range ? concat(" From ", option.minimum, " to ", option.maximum, '.') : "", " |\n");
    }
  }
  return out;
}

}  // namespace tokenloom
