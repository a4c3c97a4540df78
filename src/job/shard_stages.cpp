#include "job/shard_stages.hpp"

#include "base/concat.hpp"

namespace tokenloom {
namespace {

constexpr std::uint64_t default_shard_bytes = std::uint64_t{256} << 20;
/// Each task is compressed on its own, so this decides the bytes of compressed shards.
constexpr std::uint64_t task_bytes = std::uint64_t{1} << 20;

std::uint64_t count_shards(std::uint64_t examples, const Layout& layout,
                           std::optional<std::uint32_t> wanted) {
  if (!wanted) {
    const std::uint64_t rows_per_shard = std::max<std::uint64_t>(1, default_shard_bytes / row_bytes(layout));
    return (examples + rows_per_shard - 1) / rows_per_shard;
  }
  if (*wanted > examples) {
    throw Error(ErrorCode::bad_input,
                concat("the input gives only ", examples, " examples, too few for --shards ", *wanted,
                       " without an empty one"));
  }
  return *wanted;
}

}  // namespace

bool PlanStage::next_task(Task& task) {
  task.kind = Task::Kind::nothing;
  task.place.amount = 1;
  return dataset_.count_next_window();
}

WriteStage::WriteStage(Dataset& dataset, bool held_out, const Destination& to)
    : dataset_(dataset),
      held_out_(held_out),
      to_(to),
      rows_per_task_(std::max<std::uint64_t>(1, task_bytes / row_bytes(to.objective.layout()))) {
  const FormatOptions& options = to.options.format;
  // What is held out is small, and gets no more shards than its size needs.
  std::optional<std::uint32_t> wanted = options.shards;
  if (held_out && wanted != 1U) wanted.reset();
  const std::uint64_t count = count_shards(dataset.size(), to.objective.layout(), wanted);
  if (!held_out) shard_names_ = options.shard_names;
  while (shard_names_.size() < count)
    shard_names_.push_back(
        to.format.shard_name(OutputNames::shard_stem(held_out, shard_names_.size(), count)));
}

std::uint64_t WriteStage::shard_start(std::uint64_t shard) const {
  const std::uint64_t count = shard_names_.size();
  return dataset_.size() / count * shard + std::min(shard, dataset_.size() % count);
}

bool WriteStage::next_task(Task& task) {
  if (gathered_ == dataset_.size()) return false;
  if (gathered_ == shard_start(gathering_shard_ + 1)) ++gathering_shard_;
  std::uint64_t count = std::min(rows_per_task_, shard_start(gathering_shard_ + 1) - gathered_);
  if (const std::optional<std::uint32_t> chunk = to_.options.format.chunk_size)
    count = std::min(count, *chunk - gathered_ % *chunk);
  dataset_.gather(gathered_, count, task.rows);
  task.kind = Task::Kind::rows;
  task.place = {gathering_shard_, task.rows.plan.rows.size()};
  gathered_ += task.place.amount;
  return true;
}

void WriteStage::open_shard(std::size_t shard) {
  NewShard opened{.row_count = shard_start(shard + 1) - shard_start(shard),
                  .scratch = to_.output.scratch(),
                  .number = shard,
                  .all_names = shard_names_,
                  .most_rows = shard_start(1),
                  .make_database = to_.make_database};
  opened.describe = [this](JsonNode settings) {
    settings.count("max_seq_len", to_.options.dataset.max_length);
    to_.objective.describe(settings);
  };
  std::optional examples = opened.row_count;
  for (const std::string& name : to_.format.file_names(shard_names_[shard])) {
    opened.files.push_back(to_.output.create(name));
    to_.outcome.files.push_back({name, {}, std::exchange(examples, std::nullopt), held_out_});
  }
  writer_ = to_.format.open_shard(std::move(opened));
}

void WriteStage::commit(const Result& result) {
  const std::uint64_t shard = result.place.source;
  if (!writer_) open_shard(static_cast<std::size_t>(shard));
  writer_->append(result.pieces, static_cast<std::size_t>(result.place.amount));
  written_ += result.place.amount;
  if (written_ < shard_start(shard + 1)) return;
  const std::vector<Checksum> checksums = writer_->close();
  writer_.reset();
  std::size_t file = to_.outcome.files.size() - checksums.size();
  for (const Checksum& checksum : checksums) to_.outcome.files[file++].checksum = checksum;
}

}  // namespace tokenloom
