#pragma once

#include <string_view>

#include "tokenizer/engine/plan.hpp"

namespace tokenloom {

/// Runs the steps that a plan leaves for the chunks that miss the cache.
class ChunkPreparer {
 public:
  ChunkPreparer(const TokenizerDefinition& definition, const EncodingPlan& plan);

  bool is_needed() const { return normalizer_ != nullptr || !steps_.empty(); }
  /// Whether the chunk may go on with the word before it. It is not empty.
  bool continues(std::string_view chunk) const {
    return has_inner_cuts_ && starts_with_printable_ascii(chunk);
  }

  /// Appends text for the plan's pattern to split.
  void prepare(std::string_view chunk, Bytes& out) {
    bert_ != nullptr ? bert_->normalize(chunk, out) : prepare_otherwise(chunk, out);
  }

 private:
  void prepare_otherwise(std::string_view chunk, Bytes& out);
  bool mark_if_plain(std::string_view chunk, Bytes& out) const;
  void prepare_in_steps(std::string_view chunk, Bytes& out);

  const Normalizer* normalizer_;
  const BertNormalizer* bert_;
  PreTokenizer steps_;
  EncodingPlan::Marks marks_;
  bool has_inner_cuts_;
  /// Those that neither the normalizer nor the steps change or split at. Empty unless there are marks, or the
  /// only work is NFC.
  CharacterSet plain_;
  Bytes normalized_;
  Normalizer::Scratch scratch_;
  WordSplitter splitter_;
};

}  // namespace tokenloom
