#include "native/cli/cli.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <new>

#include "base/concat.hpp"
#include "base/figures.hpp"
#include "base/simd.hpp"
#include "job/compile.hpp"
#include "job/drop_in/drop_in.hpp"
#include "job/inspect/verify.hpp"
#include "job/summary.hpp"
#include "native/cli/arguments.hpp"
#include "native/cli/help.hpp"
#include "native/cli/inspection.hpp"
#include "native/cli/progress_bar.hpp"
#include "native/interrupt.hpp"
#include "native/posix_file.hpp"
#include "native/posix_file_system.hpp"
#include "native/run_job.hpp"
#include "native/simd_variable.hpp"
#include "native/terminal.hpp"
#include "tokenizer/compiled/write.hpp"

namespace tokenloom {
namespace {

void print(std::string_view text) { PosixFileSystem().create("-")->write(0, text); }

void print_summary(const std::vector<SummaryLine>& lines) {
  constexpr std::size_t label_width = 11;
  std::string out;
  for (const auto& [label, text] : lines) {
    out += concat(styled(STDERR_FILENO, "1", label), std::string(label_width - label.size(), ' '),
                  printable(text), '\n');
  }
  print_to_stderr(out);
}

SummaryLine time_line(const JobOptions& options, const Outcome& outcome, double seconds) {
  if (outcome.is_partial || options.scale.stage) return {"Time", fixed_point(seconds, 2) + " s"};
  double bytes = 0;
  for (const FileRecord& input : outcome.inputs) bytes += static_cast<double>(input.checksum.byte_count);
  return {"Time",
          concat(fixed_point(seconds, 2), " s, ", byte_size(static_cast<std::uint64_t>(bytes / seconds)),
                 "/s on ", counted(thread_count(options), "thread"), " with ", current_simd_target())};
}

using Clock = std::chrono::steady_clock;
using Words = std::span<const std::string>;

void run_and_summarize(const JobOptions& options, const std::shared_ptr<const Tokenizer>& tokenizer,
                       Clock::time_point start) {
  if (options.writes_files()) catch_interrupts();

  const bool shares_the_screen = !options.writes_files() && is_terminal(STDOUT_FILENO);
  const Outcome outcome = [&] {
    ProgressBar bar(!options.quiet && !shares_the_screen && is_capable_terminal(STDERR_FILENO));
    return run_job(options, tokenizer, [&](const Progress& progress) {
      check_interrupt();
      bar.update(progress);
    });
  }();

  if (options.quiet || (options.kind == JobKind::decode && outcome.counts[Counter::bad_records] == 0)) return;
  std::vector<SummaryLine> lines = summarize(options, tokenizer.get(), outcome);
  const std::chrono::duration<double> elapsed = Clock::now() - start;
  if (!outcome.already_done && !options.scale.dry_run)
    lines.push_back(time_line(options, outcome, elapsed.count()));
  print_summary(lines);
}

void print_error(std::string_view message) {
  print_to_stderr(concat(styled(STDERR_FILENO, "1;31", "error:"), ' ', printable(message), '\n'));
}

void run_command(JobKind kind, Words words) {
  const auto start = Clock::now();
  JobOptions defaults(kind);
  const JobOptions options = JobOptions::parse(kind, parse_arguments(defaults.table(), words));
  run_and_summarize(options,
                    options.needs_tokenizer() ? load_tokenizer(options.tokenizer, options.tokens) : nullptr,
                    start);
}

void run_drop_in(Words words) {
  auto start = Clock::now();
  const drop_in::Program& program = drop_in::program_named(words.empty() ? "" : words.front());
  PosixFileSystem files;
  const auto variable = [](const char* name) { return std::string(environment_variable(name)); };
  const drop_in::Jobs jobs =
      drop_in::translate(program, words.subspan(1), {files, variable, parse_arguments});
  const JobOptions& first = jobs.options.front();
  for (const std::string& note : jobs.notes) {
    if (!first.quiet) print_to_stderr(concat("note: ", printable(note), '\n'));
  }
  const std::shared_ptr<const Tokenizer> tokenizer =
      jobs.tokenizer_files ? Tokenizer::load(*jobs.tokenizer_files, first.tokens)
                           : load_tokenizer(first.tokenizer, first.tokens);
  for (const JobOptions& options : jobs.options) {
    run_and_summarize(options, tokenizer, start);
    start = Clock::now();
  }
}

const std::string& only_path(const std::vector<std::string>& paths) {
  if (paths.size() != 1)
    throw Error(ErrorCode::bad_option, "name one output: a folder of shards, or a token store's prefix");
  return paths.front();
}

void run_inspect(Words words) {
  InspectOptions options;
  const OptionTable table = options.table();
  table.set(parse_arguments(table, words));
  const std::string& path = only_path(options.inputs);
  const std::shared_ptr<const Tokenizer> tokenizer =
      options.tokenizer.empty() ? nullptr : load_tokenizer(options.tokenizer, options.tokens);
  PosixFileSystem files;
  // Our own colours must get through, and all other text has been made printable.
  const std::string page = draw_inspection(inspect(files, path, options, tokenizer.get()), options.first);
  PosixFile(dup(STDOUT_FILENO), "standard output", PosixFile::Access::stream).write(0, page);
}

int run_verify(Words words) {
  VerifyOptions options;
  const OptionTable table = options.table();
  table.set(parse_arguments(table, words));
  PosixFileSystem files;
  const Verdict verdict = verify(files, only_path(options.inputs));
  for (const std::string& problem : verdict.problems) print_error(problem);
  if (!verdict.problems.empty()) return 1;
  if (!options.quiet) print(concat("OK: ", verdict.checked, '\n'));
  return 0;
}

void run_compile(Words words) {
  CompileOptions options;
  const OptionTable table = options.table();
  table.set(parse_arguments(table, words));
  options.check();
  const std::string bytes = compile_tokenizer(find_tokenizer(options.inputs.front()), options.tokens);
  PosixFileSystem files;
  write_compiled(files, options, bytes);
  if (options.quiet) return;
  const Tokenizer loaded({.chosen = options.output, .contents = {{options.output, bytes}}}, {});
  print_summary({{"Tokenizer", loaded.description()},
                 {"Output", concat(options.output, ", ", byte_size(bytes.size()))}});
}

int dispatch(const std::vector<std::string>& words) {
  apply_simd_variable();
  if (words.empty()) {
    print_to_stderr(general_help());
    return 2;
  }
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const std::string& first = words.front();
  const Words rest = Words(words).subspan(1);
  if (first == "--version") {
    print(concat("tokenloom ", TOKENLOOM_VERSION, "\nSIMD: ", join(simd_targets(), " "), '\n'));
  } else if (first == "--reference") {
    print(reference_page());
  } else if (first == "help" || is_help(first)) {
    print(rest.empty() ? general_help() : command_help(rest, terminal_columns(STDOUT_FILENO)));
  } else if (std::any_of(words.begin(), std::ranges::find(words, "--"), is_help)) {
    print(command_help(words, terminal_columns(STDOUT_FILENO)));
  } else if (first == "as") {
    run_drop_in(rest);
  } else if (first == "inspect") {
    run_inspect(rest);
  } else if (first == "verify") {
    return run_verify(rest);
  } else if (first == "compile") {
    run_compile(rest);
  } else {
    run_command(job_named(first, tool_names), rest);
  }
  return 0;
}

}  // namespace

int run_cli(const std::vector<std::string>& words) {
  try {
    return dispatch(words);
  } catch (const Error& error) {
    print_error(error.what());
    pass_on_interrupt();
    return error.code() == ErrorCode::bad_option ? 2 : 1;
  } catch (const std::bad_alloc&) {
    print_error("out of memory; try fewer --threads, a smaller --window-tokens, or a sample to train on");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return 1;
}

}  // namespace tokenloom
