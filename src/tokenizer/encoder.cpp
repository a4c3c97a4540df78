#include "tokenizer/encoder.hpp"

#include <utility>

#include "tokenizer/engine/engine.hpp"
#include "tokenizer/engine/segmenter.hpp"

namespace tokenloom {

Encoder::Encoder(std::shared_ptr<const Tokenizer> tokenizer, std::shared_ptr<SharedCache> shared,
                 std::size_t cache_bytes)
    : tokenizer_(std::move(tokenizer)) {
  const TokenizerDefinition& definition = tokenizer_->definition();
  const EncodingPlan plan = plan_encoding(definition, tokenizer_->allows_special());
  segmenter_ = std::make_unique<Segmenter>(definition, tokenizer_->allows_special(), plan);
  engine_ = Engine::create(definition, {id_bytes(*tokenizer_), cache_bytes, plan, std::move(shared)});
}

Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

void Encoder::expect(std::uint64_t text_bytes) { engine_->expect(text_bytes); }

void Encoder::encode(const TextBatch& texts, IdBatch& out) {
  if (!segmenter_->would_change(texts)) return engine_->encode(texts, out.ids, out.lengths);
  engine_->encode(segmenter_->split(texts), segment_ids_.ids, segment_ids_.lengths);
  segmenter_->join(segment_ids_, id_bytes(*tokenizer_), out);
}

}  // namespace tokenloom
