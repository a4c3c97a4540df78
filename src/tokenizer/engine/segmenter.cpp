#include "tokenizer/engine/segmenter.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace tokenloom {
namespace {

/// Calls `visit(segment, follower)` for the text before each match, and then for the rest with
/// `last_follower`.
template <typename Visit>
void each_segment(std::string_view text, const std::vector<AddedTokenMatcher::Match>& matches,
                  std::optional<TokenId> last_follower, const Visit& visit) {
  std::size_t start = 0;
  for (const AddedTokenMatcher::Match& match : matches) {
    visit(text.substr(start, std::max(match.begin, start) - start), match.id);
    start = match.end;
  }
  visit(text.substr(start), last_follower);
}

}  // namespace

Segmenter::Segmenter(const TokenizerDefinition& definition, bool allow_special)
    : add_prefix_space_(definition.add_prefix_space) {
  std::vector<AddedToken> raw;
  std::vector<AddedToken> normalized;
  for (AddedToken token : definition.added_tokens) {
    token.content = definition.sought_text(token);
    (token.normalized ? normalized : raw).push_back(std::move(token));
  }
  raw_matcher_ = AddedTokenMatcher(std::move(raw), allow_special);
  normalized_matcher_ = AddedTokenMatcher(std::move(normalized), allow_special);
  if (definition.normalizer && !normalized_matcher_.empty()) normalizer_ = &*definition.normalizer;
}

const TextBatch& Segmenter::split(const TextBatch& texts) {
  segments_.clear();
  followers_.clear();
  for (std::size_t index = 0; index < texts.size(); ++index) {
    raw_matcher_.find(texts[index], raw_matches_);
    each_segment(
        texts[index], raw_matches_, std::nullopt,
        [this](std::string_view text, std::optional<TokenId> follower) { split_normalized(text, follower); });
  }
  return segments_;
}

void Segmenter::split_normalized(std::string_view text, std::optional<TokenId> follower) {
  if (normalizer_ != nullptr) {
    normalized_.clear();
    normalizer_->normalize(text, normalized_);
    text = bytes_of(normalized_);
  }
  normalized_matcher_.find(text, normalized_matches_);
  each_segment(text, normalized_matches_, follower,
               [this](std::string_view segment, std::optional<TokenId> next) { add_segment(segment, next); });
}

void Segmenter::add_segment(std::string_view text, std::optional<TokenId> follower) {
  if (std::uint64_t{segments_.bytes.size()} + text.size() >= UINT32_MAX) {
    throw Error(ErrorCode::limit, "a batch of texts passes the limit of 4 GiB once it is normalized");
  }
  if (add_prefix_space_ && !text.empty() && text[0] != ' ') segments_.bytes.push_back(' ');
  segments_.add(text);
  followers_.push_back(follower);
}

void Segmenter::join(const IdBatch& segment_ids, unsigned id_bytes, IdBatch& out) const {
  out.ids.clear();
  out.lengths.clear();
  const char* next = segment_ids.ids.data();
  std::uint32_t length = 0;
  for (std::size_t segment = 0; segment < followers_.size(); ++segment) {
    const std::size_t byte_count = std::size_t{segment_ids.lengths[segment]} * id_bytes;
    out.ids.append({next, byte_count});
    next += byte_count;
    length += segment_ids.lengths[segment];
    if (const auto& follower = followers_[segment]) {
      std::memcpy(out.ids.extend(id_bytes), &*follower, id_bytes);
      ++length;
    } else {
      out.lengths.push_back(std::exchange(length, 0));
    }
  }
}

}  // namespace tokenloom
