#pragma once

#include <cstdint>
#include <memory>

#include "train/learned_vocabulary.hpp"
#include "train/merger.hpp"
#include "train/options.hpp"
#include "train/word_counter.hpp"
#include "train/word_totals.hpp"

namespace tokenloom {

/// Trains a byte-level BPE vocabulary in memory, in steps that leave a host room to show progress or to stop:
///
///     for (const TextBatch& texts : batches) trainer.add(texts);
///     while (trainer.merge_until(Trainer::next_step(trainer.vocabulary().size()))) {}
///     trainer.vocabulary().files();
///
/// The result depends neither on the order of the texts nor on how they were shared out. For one thread at a
/// time.
class Trainer {
 public:
  /// Throws bad_option.
  explicit Trainer(TrainOptions options);

  /// Counts each text, which must be valid UTF-8, as a whole.
  void add(const TextBatch& texts);
  /// Takes what a WordCounter has counted elsewhere. Throws limit once the distinct words pass their budget.
  void add(const WordCounts& words);

  /// Merges until the vocabulary has `size` entries. False once training is complete. The first call ends
  /// counting, and throws bad_input if there was no text.
  bool merge_until(std::uint32_t size);
  /// A size to merge until after `size`. Steps lengthen as merges get cheaper.
  static std::uint32_t next_step(std::uint32_t size) { return size + 1 + size / 64; }

  const LearnedVocabulary& vocabulary() const { return vocabulary_; }
  std::uint64_t word_count() const { return word_count_; }
  std::uint64_t distinct_word_count() const { return distinct_word_count_; }
  /// Of all the words, with their repeats.
  std::uint64_t byte_count() const { return byte_count_; }

 private:
  void drain_counter();
  void start_merging();

  TrainOptions options_;
  LearnedVocabulary vocabulary_;
  std::unique_ptr<WordCounter> counter_;
  WordTotals totals_;
  std::unique_ptr<Merger> merger_;
  bool complete_ = false;
  std::uint64_t word_count_ = 0;
  std::uint64_t distinct_word_count_ = 0;
  std::uint64_t byte_count_ = 0;
};

}  // namespace tokenloom
