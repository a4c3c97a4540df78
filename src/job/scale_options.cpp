#include "job/scale_options.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"

namespace tokenloom {
namespace {

bool parse_whole(std::string_view text, std::uint32_t& value) {
  const std::uint64_t count = parse_count(text).value_or(UINT64_MAX);
  value = static_cast<std::uint32_t>(count);
  return count <= UINT32_MAX;
}

}  // namespace

void ScaleOptions::declare(OptionTable& table) {
  table.flag("dry-run", dry_run, "Write nothing, and estimate examples, disk and time from a sample.")
      .unrecorded();
  table
      .choice("stage", stage, {stage_names.begin(), stage_names.end()},
              "Do only this stage of the job. Run them in this order, on any machines that share the files.")
      .unrecorded();
  table.text("task", task, "I/N", "Do only share I of N of the stage, counting from 0.").unrecorded();
  table
      .integer("lot-bytes", lot_bytes, 1024, std::uint64_t{1} << 40,
               "Input is tokenized, kept for a rerun and shared among tasks in lots of about this size.")
      .unrecorded();
}

void ScaleOptions::settle(bool writes_files) {
  require_option(writes_files || !(stage || dry_run), "--stage and --dry-run need --output");
  require_option(!(stage && dry_run), "--dry-run estimates the whole job; leave out --stage");
  if (task.empty()) return;
  require_option(stage.has_value(),
                 "--task needs --stage: all tasks must end one stage before any starts the next");
  const std::size_t slash = task.find('/');
  require_option(
      slash != std::string::npos && parse_whole(std::string_view(task).substr(0, slash), task_index) &&
          parse_whole(std::string_view(task).substr(slash + 1), task_count) && task_index < task_count,
      "--task must be I/N with I from 0 to N - 1, such as 0/16 or 15/16");
}

bool ScaleOptions::owns(std::uint64_t position, std::uint64_t total) const {
  if (is_single()) return true;
  const auto start_of = [&](std::uint64_t index) {
    return total / task_count * index + std::min(index, total % task_count);
  };
  return start_of(task_index) <= position && position < start_of(std::uint64_t{task_index} + 1);
}

std::vector<std::size_t> ScaleOptions::share_of(std::size_t count) const {
  std::vector<std::size_t> units;
  for (std::size_t unit = 0; unit < count; ++unit) {
    if (owns(unit, count)) units.push_back(unit);
  }
  return units;
}

}  // namespace tokenloom
