#include "native/cli/cli.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <new>

#include "base/concat.hpp"
#include "base/figures.hpp"
#include "base/simd.hpp"
#include "job/summary.hpp"
#include "native/cli/arguments.hpp"
#include "native/cli/help.hpp"
#include "native/cli/progress_bar.hpp"
#include "native/interrupt.hpp"
#include "native/posix_file_system.hpp"
#include "native/run_job.hpp"
#include "native/terminal.hpp"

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
  double bytes = 0;
  for (const FileRecord& input : outcome.inputs) bytes += static_cast<double>(input.checksum.byte_count);
  return {"Time",
          concat(fixed_point(seconds, 2), " s, ", byte_size(static_cast<std::uint64_t>(bytes / seconds)),
                 "/s on ", counted(thread_count(options), "thread"), " with ", current_simd_target())};
}

void run_command(JobKind kind, std::span<const std::string> words) {
  const auto start = std::chrono::steady_clock::now();
  JobOptions defaults(kind);
  const JobOptions options = JobOptions::parse(kind, parse_arguments(defaults.table(), words));
  const std::shared_ptr<const Tokenizer> tokenizer =
      options.needs_tokenizer() ? load_tokenizer(options.tokenizer, options.tokens) : nullptr;
  if (options.writes_files()) catch_interrupts();

  const bool shares_the_screen = !options.writes_files() && is_terminal(STDOUT_FILENO);
  const Outcome outcome = [&] {
    ProgressBar bar(!options.quiet && !shares_the_screen && is_capable_terminal(STDERR_FILENO));
    return run_job(options, tokenizer, [&](const Progress& progress) {
      check_interrupt();
      bar.update(progress);
    });
  }();

  if (options.quiet || (kind == JobKind::decode && outcome.counts[Counter::bad_records] == 0)) return;
  std::vector<SummaryLine> lines = summarize(options, tokenizer.get(), outcome);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (!outcome.already_done) lines.push_back(time_line(options, outcome, elapsed.count()));
  print_summary(lines);
}

int dispatch(const std::vector<std::string>& words) {
  if (const char* target = std::getenv("TOKENLOOM_SIMD"); target != nullptr && *target != '\0')
    force_simd_target(target);
  if (words.empty()) {
    print_to_stderr(general_help());
    return 2;
  }
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  const std::string& first = words.front();
  if (first == "--version") {
    print(concat("tokenloom ", TOKENLOOM_VERSION, "\nSIMD: ", join(simd_targets(), " "), '\n'));
  } else if (first == "--reference") {
    print(reference_page());
  } else if (first == "help" || is_help(first)) {
    print(words.size() == 1 ? general_help()
                            : command_help(job_named(words[1]), terminal_columns(STDOUT_FILENO)));
  } else if (std::any_of(words.begin(), std::ranges::find(words, "--"), is_help)) {
    print(command_help(job_named(first), terminal_columns(STDOUT_FILENO)));
  } else {
    run_command(job_named(first), std::span(words).subspan(1));
  }
  return 0;
}

void print_error(std::string_view message) {
  print_to_stderr(concat(styled(STDERR_FILENO, "1;31", "error:"), ' ', printable(message), '\n'));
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
