#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/buffer.hpp"
#include "base/text_batch.hpp"
#include "tokenizer/tokenizer.hpp"

namespace tokenloom {

/// The ids of a batch of texts, end to end.
struct IdBatch {
  Bytes ids;                      ///< Each id takes `id_bytes(tokenizer)`.
  Buffer<std::uint32_t> lengths;  ///< Ids in each text.
};

/// Two bytes where the vocabulary allows, else four: the rule of Megatron's token store.
inline unsigned id_bytes(const Tokenizer& tokenizer) { return tokenizer.size() < 65500 ? 2 : 4; }

class Engine;
class Segmenter;
struct SharedCache;

/// Turns text into ids. Each thread needs its own.
class Encoder {
 public:
  /// Holds the distinct words of some hundred megabytes of English.
  static constexpr std::size_t default_cache_bytes = std::size_t{48} << 20;

  /// The word cache starts at a few kilobytes and grows up to `cache_bytes`. Neither its size nor sharing it
  /// changes an id.
  explicit Encoder(std::shared_ptr<const Tokenizer> tokenizer, std::shared_ptr<SharedCache> shared = {},
                   std::size_t cache_bytes = default_cache_bytes);
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;
  ~Encoder();

  /// Says that the next batch begins about this much text, so that the cache need not grow in steps.
  void expect(std::uint64_t text_bytes);
  /// Replaces the contents of `out`. Each text must be valid UTF-8. Adds no special tokens.
  void encode(const TextBatch& texts, IdBatch& out);

 private:
  std::shared_ptr<const Tokenizer> tokenizer_;
  std::unique_ptr<Segmenter> segmenter_;
  std::unique_ptr<Engine> engine_;
  IdBatch segment_ids_;
};

}  // namespace tokenloom
