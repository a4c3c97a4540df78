#include "native/cli/help.hpp"

#include <algorithm>

#include "base/concat.hpp"
#include "job/compile.hpp"
#include "job/drop_in/drop_in.hpp"
#include "job/inspect/inspect.hpp"
#include "job/inspect/verify.hpp"

namespace tokenloom {
namespace {

struct Command {
  std::string_view purpose;
  std::string_view usage;
  std::string_view examples;
};

constexpr std::array<Command, job_names.size() + tool_names.size()> commands = {{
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
    {"Show an output's options, statistics, lengths and examples", "DIR",
     "  tokenloom inspect shards\n"
     "  tokenloom inspect shards --tokenizer tokenizer.json --first 100 --examples 5\n"},
    {"Check an output's checksums, shapes and id ranges", "DIR", "  tokenloom verify shards\n"},
    {"Save a tokenizer as one small file that loads fast", "T --output FILE",
     "  tokenloom compile openai-community/gpt2 --output gpt2.loom\n"
     "  tokenloom compile vocab.txt --no-lowercase --output public/bert.loom\n"},
    {"Stand in for another program, with its flags and its files", "PROGRAM FLAG...",
     "  tokenloom as dialogpt --corpus train.tsv --max_seq_len 128\n"
     "  tokenloom as megatron --help\n"},
}};

std::string_view command_name(std::size_t index) {
  return index < job_names.size() ? job_names.at(index) : tool_names.at(index - job_names.size());
}

/// Only what describes them lasts: their fields are gone.
std::vector<Option> options_of(std::string_view command) {
  if (command == "inspect") return InspectOptions().table().options();
  if (command == "verify") return VerifyOptions().table().options();
  if (command == "compile") return CompileOptions().table().options();
  if (command == "as") return {};
  return JobOptions(job_named(command)).table().options();
}

std::vector<Option> options_of(const drop_in::Program& program) {
  using Kind = drop_in::Flag::Kind;
  std::vector<Option> options;
  for (const drop_in::Flag& flag : program.flags) {
    Option option{std::string(flag.name),
                  OptionKind::text,
                  flag.option.empty() ? std::string(flag.help) : concat("Our --", flag.option, '.'),
                  "Its flags",
                  std::string(flag.default_value),
                  flag.kind == Kind::values ? "VALUE..." : "VALUE"};
    if (flag.kind == Kind::present || flag.kind == Kind::boolean) option.placeholder.clear();
    if (flag.kind == Kind::boolean) option.name += "[=true|false]";
    options.push_back(std::move(option));
  }
  return options;
}

std::string spelling(const Option& option) {
  if (option.name == "inputs") return option.placeholder + (option.placeholder == "INPUT" ? "..." : "");
  if (option.kind != OptionKind::flag && option.placeholder.empty()) return "--" + option.name;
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

std::string list_options(const std::vector<Option>& options, std::size_t columns) {
  std::string out;
  std::string group;
  for (const Option& option : options) {
    if (std::exchange(group, option.group) != option.group) out += concat('\n', group, ":\n");
    const std::string value = shown_default(option);
    out += two_columns(spelling(option), value.empty() ? option.help : concat(option.help, " [", value, ']'),
                       28, columns);
  }
  return out;
}

std::string tabulate_options(const std::vector<Option>& options) {
  std::string out = options.empty() ? "" : "\n| Option | Default | Meaning |\n|---|---|---|\n";
  for (const Option& option : options) {
    const bool has_range = option.kind == OptionKind::integer && option.maximum != UINT64_MAX;
    out += concat("| `", table_cell(spelling(option)), "` | ", shown_default(option), " | ",
                  table_cell(option.help),
                  has_range ? concat(" From ", option.minimum, " to ", option.maximum, '.') : "", " |\n");
  }
  return out;
}

std::string purpose_of(const drop_in::Program& program) {
  return concat("Stands in for ", program.replaces, ". It also takes the options of `tokenloom ",
                name_of(program.kind), "`.\n");
}

}  // namespace

std::string general_help() {
  std::string out =
      "Tokenloom turns raw text into language-model training data.\n\n"
      "Usage: tokenloom COMMAND INPUT... [OPTION...]\n\nCommands:\n";
  for (std::size_t index = 0; index < commands.size(); ++index) {
    out += two_columns(command_name(index), commands.at(index).purpose, 12, 100);
  }
  out += "\nExamples:\n";
  for (const Command& command : commands) out += command.examples.substr(0, command.examples.find('\n') + 1);
  return out +
         "\n`tokenloom COMMAND --help` lists a command's options, and `tokenloom --version` the version.\n";
}

std::string command_help(std::span<const std::string> words, std::size_t columns) {
  columns = std::clamp<std::size_t>(columns, 60, 120);
  const std::string& name = words.front();
  if (name == "as" && words.size() > 1 && !words[1].starts_with('-')) {
    const drop_in::Program& program = drop_in::program_named(words[1]);
    return purpose_of(program) + list_options(options_of(program), columns);
  }
  const auto tool = static_cast<std::size_t>(std::ranges::find(tool_names, name) - tool_names.begin());
  const Command& command =
      commands.at(tool < tool_names.size() ? job_names.size() + tool
                                           : static_cast<std::size_t>(job_named(name, tool_names)));
  std::string out =
      concat(command.purpose, ".\n\nUsage: tokenloom ", name, ' ', command.usage,
             " [OPTION...]\n\nExamples:\n", command.examples, list_options(options_of(name), columns));
  if (name != "as") return out;
  out += "\nPrograms:\n";
  for (const drop_in::Program& program : drop_in::programs())
    out += two_columns(program.name, program.replaces, 18, columns);
  return out;
}

std::string reference_page() {
  std::string out =
      "# Command reference\n\n<!-- Written by `tokenloom --reference > docs/reference.md`. -->\n\n"
      "Exit status 0 is success, 1 failure and 2 misuse.\n";
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const std::string_view name = command_name(index);
    out += concat("\n## ", name, "\n\n", commands.at(index).purpose, ".\n\n```sh\ntokenloom ", name, ' ',
                  commands.at(index).usage, "\n```\n", tabulate_options(options_of(name)));
  }
  for (const drop_in::Program& program : drop_in::programs())
    out +=
        concat("\n### as ", program.name, "\n\n", purpose_of(program), tabulate_options(options_of(program)));
  return out;
}

}  // namespace tokenloom
