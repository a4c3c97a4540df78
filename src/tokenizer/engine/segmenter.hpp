#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/text_batch.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/encoder.hpp"

namespace tokenloom {

/// The steps before the engine, which most tokenizers do without: it cuts texts into segments at added tokens
/// and gives each segment its prefix space. Afterwards it joins the segments' ids and the added tokens.
class Segmenter {
 public:
  /// `definition` must outlive it.
  Segmenter(const TokenizerDefinition& definition, bool allow_special);

  bool is_needed() const {
    return add_prefix_space_ || !raw_matcher_.empty() || !normalized_matcher_.empty();
  }
  /// Whether segments come out normalized, as they do when tokens have to be sought in normalized text.
  bool normalizes() const { return normalizer_ != nullptr; }

  /// The result is valid until the next call.
  const TextBatch& split(const TextBatch& texts);
  /// `segment_ids` are those of the last `split`.
  void join(const IdBatch& segment_ids, unsigned id_bytes, IdBatch& out) const;

 private:
  void split_normalized(std::string_view text, std::optional<TokenId> follower);
  void add_segment(std::string_view text, std::optional<TokenId> follower);

  AddedTokenMatcher raw_matcher_;
  AddedTokenMatcher normalized_matcher_;
  const BertNormalizer* normalizer_ = nullptr;
  bool add_prefix_space_;

  TextBatch segments_;
  std::vector<std::optional<TokenId>> followers_;  ///< The added token after each segment; none ends a text.
  std::vector<AddedTokenMatcher::Match> raw_matches_;
  std::vector<AddedTokenMatcher::Match> normalized_matches_;
  Bytes normalized_;
};

}  // namespace tokenloom
