#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/text_batch.hpp"
#include "tokenizer/definition.hpp"
#include "tokenizer/encoder.hpp"
#include "tokenizer/engine/plan.hpp"

namespace tokenloom {

/// The steps before the engine, which most tokenizers do without: it cuts texts into segments at added tokens
/// and runs what the plan wants early. Afterwards it joins the segments' ids and the added tokens.
class Segmenter {
 public:
  /// What may follow a segment, other than an added token.
  static constexpr TokenId next_segment = UINT32_MAX - 1;
  static constexpr TokenId end_of_text = UINT32_MAX;

  /// `definition` must outlive it.
  Segmenter(const TokenizerDefinition& definition, bool allow_special, const EncodingPlan& plan);

  /// False if the texts can go to the engine as they are.
  bool would_change(const TextBatch& texts) const;
  /// The result is valid until the next call, as are the three below.
  const TextBatch& split(const TextBatch& texts);
  std::span<const TokenId> followers() const { return followers_; }
  /// If the plan tracks origins, those of the last text: for each byte of its segments, and for its added
  /// tokens.
  std::span<const ByteSpan> origins() const { return origins_; }
  std::span<const ByteSpan> added_token_spans() const { return added_token_spans_; }

  /// `segment_ids` are those of the last `split`.
  void join(const IdBatch& segment_ids, unsigned id_bytes, IdBatch& out) const;

 private:
  void add_raw(std::string_view whole, ByteSpan part, TokenId follower);
  void add_normalized(std::string_view whole, ByteSpan part, bool starts_text, TokenId follower);
  void add_segment(std::string_view text, TokenId follower);

  const TokenizerDefinition& definition_;
  EncodingPlan plan_;
  bool normalizes_;
  AddedTokenMatcher raw_matcher_;
  AddedTokenMatcher normalized_matcher_;

  TextBatch segments_;
  Buffer<TokenId> followers_;
  Origins origins_;
  Buffer<ByteSpan> added_token_spans_;

  std::vector<AddedTokenMatcher::Match> raw_matches_;
  std::vector<AddedTokenMatcher::Match> normalized_matches_;
  Bytes normalized_;
  Origins normalized_origins_;
  Normalizer::Scratch scratch_;
  WordSplitter splitter_;
};

}  // namespace tokenloom
