#include "tokenizer/stream_decoder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "tokenizer/definition.hpp"

namespace tokenloom {

StreamDecoder::StreamDecoder(std::shared_ptr<const Tokenizer> tokenizer, bool skip_special)
    : tokenizer_(std::move(tokenizer)), skip_special_(skip_special) {}

void StreamDecoder::push(std::span<const TokenId> ids, std::string& text) {
  for (const TokenId id : ids) tokenizer_->check_id(id);
  for (const TokenId id : ids) {
    if (skip_special_ && tokenizer_->is_skipped(id)) continue;
    ids_.push_back(id);
    if (!ends_inside_character()) flush(text);
  }
}

void StreamDecoder::finish(std::string& text) {
  flush(text);
  *this = {tokenizer_, skip_special_};
}

bool StreamDecoder::ends_inside_character() const {
  std::string bytes;
  const std::size_t held = std::min<std::size_t>(ids_.size() - context_count_, unicode::max_utf8_size);
  for (const TokenId id : std::span(ids_).last(held)) tokenizer_->definition().append_bytes(id, bytes);
  for (std::size_t size = 1; size <= std::min<std::size_t>(bytes.size(), 3); ++size) {
    const auto leading_ones =
        static_cast<std::size_t>(std::countl_one(static_cast<std::uint8_t>(bytes[bytes.size() - size])));
    if (leading_ones != 1) return leading_ones > size;
  }
  return false;
}

void StreamDecoder::flush(std::string& text) {
  std::string all;
  std::string alone;
  tokenizer_->decode(ids_, skip_special_, all);
  tokenizer_->decode(std::span(ids_).subspan(context_count_), skip_special_, alone);
  // One invalid byte token can spoil those before it, which are out already.
  text += all.starts_with(context_text_) ? all.substr(context_text_.size()) : alone;
  constexpr std::size_t ample_context = 64;
  if (!alone.empty()) {
    ids_.erase(ids_.begin(), ids_.begin() + static_cast<std::ptrdiff_t>(context_count_));
    context_text_ = std::move(alone);
  } else if (context_count_ >= ample_context && all.size() > context_text_.size()) {
    ids_.resize(context_count_);
  } else {
    context_text_ = std::move(all);
  }
  context_count_ = ids_.size();
}

}  // namespace tokenloom
