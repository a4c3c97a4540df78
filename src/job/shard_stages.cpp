#include "job/shard_stages.hpp"

#include "base/concat.hpp"

namespace tokenloom {
namespace {

constexpr std::uint64_t default_shard_bytes = std::uint64_t{256} << 20;
/// Each task is compressed on its own, so this decides the bytes of compressed shards.
constexpr std::uint64_t task_bytes = std::uint64_t{1} << 20;

std::uint64_t count_shards(std::uint64_t examples, const Layout& layout, const FormatOptions& options) {
  if (!options.shards) {
    const std::uint64_t rows_per_shard = std::max<std::uint64_t>(1, default_shard_bytes / row_bytes(layout));
    return (examples + rows_per_shard - 1) / rows_per_shard;
  }
  if (*options.shards > examples) {
    throw Error(ErrorCode::bad_input,
                concat("the input gives only ", examples, " examples, too few for --shards ", *options.shards,
                       " without an empty one"));
  }
  return *options.shards;
}

}  // namespace

bool PlanStage::next_task(Task& task) {
  task.kind = Task::Kind::nothing;
  task.place.amount = 1;
  return dataset_.count_next_window();
}

WriteStage::WriteStage(Dataset& dataset, const Layout& layout, const FormatOptions& options, Output& output,
                       Outcome& outcome)
    : dataset_(dataset),
      format_(make_format(options, layout)),
      output_(output),
      outcome_(outcome),
      shard_count_(count_shards(dataset.size(), layout, options)),
      rows_per_task_(std::max<std::uint64_t>(1, task_bytes / row_bytes(layout))) {}

std::uint64_t WriteStage::shard_start(std::uint64_t shard) const {
  return dataset_.size() / shard_count_ * shard + std::min(shard, dataset_.size() % shard_count_);
}

bool WriteStage::next_task(Task& task) {
  if (gathered_ == dataset_.size()) return false;
  if (gathered_ == shard_start(gathering_shard_ + 1)) ++gathering_shard_;
  dataset_.gather(gathered_, std::min(rows_per_task_, shard_start(gathering_shard_ + 1) - gathered_),
                  task.rows);
  task.kind = Task::Kind::rows;
  task.place = {gathering_shard_, task.rows.plan.rows.size()};
  gathered_ += task.place.amount;
  return true;
}

void WriteStage::commit(const Result& result) {
  const std::uint64_t shard = result.place.source;
  if (!writer_) {
    const std::string name = OutputNames::shard(shard, shard_count_, format_->extension());
    const std::uint64_t row_count = shard_start(shard + 1) - shard_start(shard);
    writer_ = format_->open_shard(output_.create(name), row_count, output_.scratch());
    outcome_.files.push_back({name, {}, row_count});
  }
  writer_->append(result.pieces);
  written_ += result.place.amount;
  if (written_ < shard_start(shard + 1)) return;
  outcome_.files.back().checksum = writer_->close();
  writer_.reset();
}

}  // namespace tokenloom
