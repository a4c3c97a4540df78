#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/buffer.hpp"
#include "base/text_batch.hpp"
#include "tokenizer/engine/plan.hpp"

namespace tokenloom {

struct SharedCache;

/// Normalizes, splits and encodes texts that hold no added tokens, by way of the scanner and a word cache.
class Engine {
 public:
  struct Settings {
    unsigned id_bytes;
    std::size_t cache_bytes;
    const EncodingPlan& plan;
    std::shared_ptr<SharedCache> shared;
  };

  /// `definition` must outlive the engine.
  static std::unique_ptr<Engine> create(const TokenizerDefinition& definition, const Settings& settings);
  virtual ~Engine() = default;

  virtual void expect(std::uint64_t text_bytes) = 0;
  /// Replaces `ids`, and `lengths`, which counts the ids of each text.
  virtual void encode(const TextBatch& texts, Bytes& ids, Buffer<std::uint32_t>& lengths) = 0;
};

}  // namespace tokenloom
