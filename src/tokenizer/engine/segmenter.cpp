#include "tokenizer/engine/segmenter.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace tokenloom {
namespace {

/// Calls `visit(part, follower)` for the text before each match, and then for the rest with `last_follower`.
/// After each but the last it calls `note(match)`.
template <typename Visit, typename Note>
void each_part(std::size_t size, const std::vector<AddedTokenMatcher::Match>& matches, TokenId last_follower,
               const Visit& visit, const Note& note) {
  std::size_t start = 0;
  for (const AddedTokenMatcher::Match& match : matches) {
    visit(byte_span(start, std::max(match.begin, start)), match.id);
    note(byte_span(match.begin, match.end));
    start = match.end;
  }
  visit(byte_span(start, size), last_follower);
}

bool gets_prefix(EncodingPlan::Prefix rule, std::string_view text, bool starts_text) {
  using enum EncodingPlan::Prefix;
  if (rule == printable_ascii) return starts_with_printable_ascii(text);
  const bool if_unmarked = rule == all_unmarked || (rule == first_unmarked && starts_text);
  return rule == always ||
         (text[0] != ' ' && (rule == all || (if_unmarked && !text.starts_with(space_mark))));
}

}  // namespace

Segmenter::Segmenter(const TokenizerDefinition& definition, bool allow_special, const EncodingPlan& plan)
    : definition_(definition),
      plan_(plan),
      normalizes_(plan.normalizing == EncodingPlan::Normalizing::early && !definition.normalizer.empty()) {
  std::vector<AddedToken> raw;
  std::vector<AddedToken> normalized;
  for (AddedToken token : definition.added_tokens) {
    token.content = definition.sought_text(token);
    (token.normalized ? normalized : raw).push_back(std::move(token));
  }
  raw_matcher_ = AddedTokenMatcher(std::move(raw), allow_special);
  normalized_matcher_ = AddedTokenMatcher(std::move(normalized), allow_special);
}

bool Segmenter::would_change(const TextBatch& texts) const {
  if (normalizes_ || plan_.splits_early || plan_.prefix != EncodingPlan::Prefix::none) return true;
  return raw_matcher_.occurs_in(bytes_of(texts.bytes)) ||
         normalized_matcher_.occurs_in(bytes_of(texts.bytes));
}

const TextBatch& Segmenter::split(const TextBatch& texts) {
  segments_.clear();
  followers_.clear();
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const std::string_view text = texts[index];
    origins_.clear();
    added_token_spans_.clear();
    raw_matcher_.find(text, raw_matches_);
    each_part(
        text.size(), raw_matches_, end_of_text,
        [&](ByteSpan part, TokenId follower) { add_raw(text, part, follower); },
        [this](ByteSpan match) { added_token_spans_.push_back(match); });
  }
  return segments_;
}

void Segmenter::add_raw(std::string_view whole, ByteSpan part, TokenId follower) {
  std::string_view text = part_of(whole, part);
  if (normalizes_ || plan_.tracks_origins) {
    normalized_.clear();
    definition_.normalizer.normalize(text, normalized_, scratch_,
                                     plan_.tracks_origins ? &normalized_origins_ : nullptr);
    for (ByteSpan& origin : normalized_origins_)
      origin = {origin.begin + part.begin, origin.end + part.begin};
    text = bytes_of(normalized_);
  }
  normalized_matcher_.find(text, normalized_matches_);
  each_part(
      text.size(), normalized_matches_, follower,
      [&](ByteSpan each, TokenId next) {
        add_normalized(text, each, part.begin == 0 && each.begin == 0, next);
      },
      [this](ByteSpan match) {
        if (plan_.tracks_origins) added_token_spans_.push_back(origin_of(normalized_origins_, match));
      });
}

void Segmenter::add_normalized(std::string_view whole, ByteSpan part, bool starts_text, TokenId follower) {
  const std::string_view text = part_of(whole, part);
  if (!plan_.splits_early) {
    if (!text.empty() && gets_prefix(plan_.prefix, text, starts_text)) segments_.bytes.push_back(' ');
    return add_segment(text, follower);
  }
  std::span<const ByteSpan> origins = normalized_origins_;
  if (plan_.tracks_origins) origins = origins.subspan(part.begin, text.size());
  splitter_.split(definition_.pre_tokenizer, text, origins, starts_text);
  for (const ByteSpan word : splitter_.words()) {
    add_segment(part_of(splitter_.text(), word), next_segment);
    if (plan_.tracks_origins) origins_.append(splitter_.origins().subspan(word.begin, word.end - word.begin));
  }
  add_segment({}, follower);
}

void Segmenter::add_segment(std::string_view text, TokenId follower) {
  if (std::uint64_t{segments_.bytes.size()} + text.size() >= UINT32_MAX) {
    throw Error(ErrorCode::limit, "a batch of texts passes the limit of 4 GiB once it is normalized");
  }
  segments_.add(text);
  followers_.push_back(follower);
}

void Segmenter::join(const IdBatch& segment_ids, unsigned id_bytes, IdBatch& out) const {
  out.ids.clear();
  out.lengths.clear();
  const char* next = segment_ids.ids.data();
  std::uint32_t length = 0;
  std::size_t byte_count = 0;
  for (std::size_t segment = 0; segment < followers_.size(); ++segment) {
    byte_count += std::size_t{segment_ids.lengths[segment]} * id_bytes;
    length += segment_ids.lengths[segment];
    const TokenId follower = followers_[segment];
    if (follower == next_segment) continue;
    out.ids.append({next, byte_count});
    next += std::exchange(byte_count, 0);
    if (follower == end_of_text) {
      out.lengths.push_back(std::exchange(length, 0));
    } else {
      std::memcpy(out.ids.extend(id_bytes), &follower, id_bytes);
      ++length;
    }
  }
}

}  // namespace tokenloom
