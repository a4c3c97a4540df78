#include "train/trainer.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {

Trainer::Trainer(TrainOptions options) : options_(std::move(options)), vocabulary_(options_.special_tokens) {
  options_.check();
}

void Trainer::add(const TextBatch& texts) {
  if (!counter_) counter_ = std::make_unique<WordCounter>();
  counter_->count(texts);
  if (counter_->is_full()) drain_counter();
}

void Trainer::drain_counter() {
  WordCounts words;
  counter_->drain(words);
  add(words);
}

void Trainer::add(const WordCounts& words) {
  totals_.add(words);
  distinct_word_count_ = totals_.words().size();
  for (std::size_t index = 0; index < words.size(); ++index) {
    word_count_ += words.counts[index];
    byte_count_ += words.counts[index] * words.words[index].size();
  }
  // Only the set of words decides this, and not who counted them or when.
  if (totals_.words().words.bytes.size() > std::uint64_t{options_.word_budget_mib} << 20) {
    throw Error(ErrorCode::limit,
                concat("the distinct words pass the budget of ", options_.word_budget_mib,
                       " MiB. Train on a sample, such as every tenth line (awk 'NR % 10 == 0' corpus.jsonl > "
                       "sample.jsonl), or raise --word-budget if you have 16 times as much memory"));
  }
}

void Trainer::start_merging() {
  if (counter_) drain_counter();
  counter_.reset();
  if (word_count_ == 0) throw Error(ErrorCode::bad_input, "the input has no text to train on");
  // Each merge takes away at least one of these bytes.
  const std::uint64_t most_ids = vocabulary_.size() + std::uint64_t{totals_.words().words.bytes.size()};
  const auto id_limit = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(options_.vocab_size, vocabulary_.size(), most_ids));
  merger_ = Merger::create(totals_.take(), {vocabulary_.byte_ids(), id_limit, options_.min_frequency});
}

bool Trainer::merge_until(std::uint32_t size) {
  if (complete_) return false;
  if (!merger_) start_merging();
  while (vocabulary_.size() < options_.vocab_size) {
    if (vocabulary_.size() >= size) return true;
    const std::optional<TokenPair> pair = merger_->choose();
    if (!pair) break;
    merger_->join(vocabulary_.add_merge(*pair));
  }
  complete_ = true;
  merger_.reset();
  return false;
}

}  // namespace tokenloom
