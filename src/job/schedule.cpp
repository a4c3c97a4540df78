#include "job/schedule.hpp"

#include "base/compact_build.hpp"
#include "base/concat.hpp"
#include "job/train_stages.hpp"

namespace tokenloom {

void Schedule::check_inputs() {
  reading_ = std::make_unique<ReadStage>(job_.files, job_.inputs, job_.options, job_.tokenizer.get(),
                                         job_.needs_sentences(), job_.outcome,
                                         [this](const Result& result) { store_tokens(result); });
}

void Schedule::begin() {
  check_inputs();
  if (!job_.options.writes_files()) {
    standard_output_ = job_.files.create("-");
    return add_step([this] { return std::move(reading_); });
  }
  claim_output(Output::Claim::sole);
  if (is_already_done()) return;
  if (!is_compact_build()) output_->remove_partial_files();
  add_reading();
  if (splits_) {
    add_planning();
    add_writing();
  }
  add_action([this] {
    output_->prepare(job_.manifest());
    output_->publish(job_.outcome.files);
  });
}

std::unique_ptr<Stage> Schedule::next_stage() {
  std::unique_ptr<Stage> stage;
  for (; !stage && !steps_.empty(); steps_.pop_front()) stage = steps_.front()();
  if (!stage) release();
  return stage;
}

void Schedule::add_action(std::function<void()> action) {
  add_step([action = std::move(action)] {
    action();
    return nullptr;
  });
}

void Schedule::claim_output(Output::Claim claim) {
  output_ = std::make_unique<Output>(job_.files, OutputNames(job_.options, job_.format.get()), claim);
}

void Schedule::protect(const std::optional<Manifest>& earlier, const std::vector<FileRecord>* inputs) const {
  if (is_compact_build() || !earlier || job_.options.overwrite) return;
  const std::optional<Manifest> ours =
      Manifest::parse(write_manifest(job_.options, job_.tokenizer.get(), nullptr, {}), "");
  std::optional<std::string> difference = ours ? ours->setup_difference(*earlier) : std::nullopt;
  if (!difference && inputs != nullptr) difference = input_difference(*inputs, earlier->outcome().inputs);
  if (!difference) return;
  throw Error(ErrorCode::output_exists,
              concat("this holds the output of a job with ", *difference, "; pass --overwrite to replace it"),
              {job_.options.output});
}

bool Schedule::is_already_done() {
  const std::optional<Manifest>& earlier = output_->earlier();
  if (is_compact_build() || !earlier || job_.options.overwrite) return false;
  protect(earlier, nullptr);
  const std::optional<std::vector<FileRecord>> inputs = reading_->preview_inputs();
  if (!inputs) return false;
  protect(earlier, &*inputs);
  Outcome outcome = earlier->outcome();
  if (!std::ranges::all_of(outcome.files, [&](const FileRecord& file) { return output_->holds(file); }))
    return false;
  job_.outcome = std::move(outcome);
  job_.outcome.already_done = true;
  return true;
}

void Schedule::make_splits(const Scratch& scratch) {
  splits_.emplace(job_.options, *job_.tokenizer, *job_.objective, scratch);
}

void Schedule::store_tokens(const Result& result) {
  if (trainer_) trainer_->add(result.words);
  if (splits_)
    splits_->deal(result.tokens, [](Split& split, const TokenBatch& batch) { split.store->append(batch); });
  if (kept_store_) kept_store_->append(result.tokens);
  if (standard_output_) standard_output_->write(0, bytes_of(result.printed));
}

void Schedule::refuse_empty_store() const {
  if (job_.outcome.counts[Counter::tokens] == 0)
    throw Error(ErrorCode::bad_input, "the input has no text to store");
}

void Schedule::add_reading() {
  reading_->spill_to(output_->scratch());
  add_step([this] { return std::move(reading_); });
  // A stream is known only once it has been read.
  add_action([this] { protect(output_->earlier(), &job_.outcome.inputs); });
  if (job_.objective) {
    make_splits(output_->scratch());
    splits_->training().store->expect(reading_->scope().total / 2);
    add_action([this] { splits_->make_datasets(job_.outcome.counts); });
  } else if (job_.options.kind == JobKind::train) {
    trainer_ = std::make_unique<Trainer>(job_.options.train);
    add_step([this] {
      return std::make_unique<MergeStage>(*trainer_, job_.options.train.vocab_size, *output_, job_.outcome);
    });
  } else {
    const std::string bin = output_->names().store_file(".bin");
    kept_store_ =
        std::make_unique<MegatronWriter>(output_->create(bin), id_bytes(*job_.tokenizer), output_->scratch());
    add_action([this, bin] {
      refuse_empty_store();
      const std::string idx = output_->names().store_file(".idx");
      job_.outcome.files.push_back({bin, kept_store_->close_bin()});
      job_.outcome.files.push_back({idx, kept_store_->write_index(output_->create(idx))});
    });
  }
}

void Schedule::add_planning() {
  for (Split& split : splits_->all()) {
    add_step([&split] {
      Dataset& dataset = *split.dataset;
      return std::make_unique<PlanStage>(
          dataset, all_below(dataset.window_count()),
          [&dataset](std::size_t /*window*/, const WindowCount& count) { dataset.add_count(count); });
    });
  }
}

const ShardList& Schedule::list_shards(const Split& split) {
  Outcome& outcome = job_.outcome;
  outcome.counts += split.dataset->skipped();
  if (split.is_held_out()) outcome.counts[Counter::validation_examples] = split.dataset->size();
  shards_.emplace(job_, split.dataset->size(), split.is_held_out());
  first_shard_file_ = outcome.files.size();
  outcome.files.resize(first_shard_file_ + shards_->size() * shards_->records(0).size());
  return *shards_;
}

void Schedule::enter_shard(std::size_t shard, const std::vector<FileRecord>& records) {
  std::ranges::copy(records, &job_.outcome.files[first_shard_file_ + shard * records.size()]);
}

void Schedule::take_samples() {
  job_.outcome.samples = first_samples(*dataset(), *job_.objective, job_.options.mlm.epoch, *job_.tokenizer);
}

void Schedule::add_writing() {
  add_action([this] { take_samples(); });
  for (Split& split : splits_->all()) {
    add_step([this, &split] {
      const ShardList& list = list_shards(split);
      WriteStage::Destination to{
          [this](std::size_t /*shard*/, const std::string& name) { return output_->create(name); },
          output_->scratch(),
          [this](std::size_t shard, const std::vector<FileRecord>& records, const Counts& /*counts*/) {
            enter_shard(shard, records);
          }};
      return std::make_unique<WriteStage>(job_, *split.dataset, list, all_below(list.size()), std::move(to));
    });
  }
}

}  // namespace tokenloom
