#include "tokenizer/encoder.hpp"

#include <utility>

#include "tokenizer/engine/engine.hpp"
#include "tokenizer/engine/segmenter.hpp"

namespace tokenloom {

Encoder::Encoder(std::shared_ptr<const Tokenizer> tokenizer, std::size_t cache_bytes)
    : tokenizer_(std::move(tokenizer)),
      segmenter_(std::make_unique<Segmenter>(tokenizer_->definition(), tokenizer_->allows_special())),
      engine_(Engine::create(tokenizer_->definition(), {.id_bytes = id_bytes(*tokenizer_),
                                                        .cache_bytes = cache_bytes,
                                                        .already_normalized = segmenter_->normalizes()})) {
  if (!segmenter_->is_needed()) segmenter_.reset();
}

Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

void Encoder::encode(const TextBatch& texts, IdBatch& out) {
  if (!segmenter_) return engine_->encode(texts, out.ids, out.lengths);
  engine_->encode(segmenter_->split(texts), segment_ids_.ids, segment_ids_.lengths);
  segmenter_->join(segment_ids_, id_bytes(*tokenizer_), out);
}

}  // namespace tokenloom
