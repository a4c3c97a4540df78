#pragma once

#include <string_view>

#include "tokenizer/engine/plan.hpp"

namespace tokenloom {

/// Runs the steps that a plan leaves for the chunks that miss the cache.
class ChunkPreparer {
 public:
  ChunkPreparer(const TokenizerDefinition& definition, const EncodingPlan& plan)
      : normalizer_(plan.normalizes_early || definition.normalizer.empty() ? nullptr
                                                                           : &definition.normalizer),
        bert_(normalizer_ != nullptr && plan.pattern == SplitPattern::bert ? &normalizer_->steps[0].bert
                                                                           : nullptr),
        steps_(plan.late_steps) {}

  bool is_needed() const { return normalizer_ != nullptr || !steps_.empty(); }

  /// Appends text for the plan's pattern to split.
  void prepare(std::string_view chunk, Bytes& out) {
    bert_ != nullptr ? bert_->normalize(chunk, out) : prepare_in_steps(chunk, out);
  }

 private:
  [[gnu::noinline]] void prepare_in_steps(std::string_view chunk, Bytes& out) {
    if (normalizer_ != nullptr) {
      normalized_.clear();
      normalizer_->normalize(chunk, steps_.empty() ? out : normalized_, scratch_);
      chunk = bytes_of(normalized_);
    }
    splitter_.split(steps_, chunk, {}, false);
    for (const ByteSpan word : splitter_.words()) {
      out.append(part_of(splitter_.text(), word));
      out.push_back(word_separator);
    }
  }

  const Normalizer* normalizer_;
  const BertNormalizer* bert_;
  PreTokenizer steps_;
  Bytes normalized_;
  Normalizer::Scratch scratch_;
  WordSplitter splitter_;
};

}  // namespace tokenloom
