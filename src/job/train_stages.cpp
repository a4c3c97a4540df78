#include "job/train_stages.hpp"

namespace tokenloom {

MergeStage::MergeStage(Trainer& trainer, std::uint32_t vocab_size, Output& output, Outcome& outcome)
    : trainer_(trainer), vocab_size_(vocab_size), output_(output), outcome_(outcome) {
  if (trainer.byte_count() != outcome.counts[Counter::text_bytes])
    throw std::logic_error("the host has not run the closing task on every worker");
}

bool MergeStage::next_task(Task& task) {
  if (handed_out_ == vocab_size_) return false;
  const std::uint32_t size = std::min(Trainer::next_step(handed_out_), vocab_size_);
  task.kind = Task::Kind::nothing;
  task.place = {0, size - handed_out_};
  handed_out_ = size;
  return true;
}

void MergeStage::commit(const Result& result) {
  committed_ += static_cast<std::uint32_t>(result.place.amount);
  if (!written_ && !trainer_.merge_until(committed_)) write_files();
}

void MergeStage::write_files() {
  written_ = true;
  const LearnedVocabulary& vocabulary = trainer_.vocabulary();
  const TrainedFiles texts = vocabulary.files();
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const std::string name(trained_file_names.at(index));
    FileAppender file(output_.create(name));
    file.append(texts.at(index));
    outcome_.files.push_back({name, file.close()});
  }
  outcome_.counts[Counter::words] = trainer_.word_count();
  outcome_.counts[Counter::distinct_words] = trainer_.distinct_word_count();
  outcome_.counts[Counter::merges] = vocabulary.merge_count();
  outcome_.counts[Counter::vocabulary_entries] = vocabulary.size();
}

}  // namespace tokenloom
