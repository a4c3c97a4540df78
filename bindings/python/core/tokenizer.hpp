#pragma once

#include "base/text_batch.hpp"
#include "core/convert.hpp"
#include "tokenizer/alignment.hpp"
#include "tokenizer/encoder.hpp"
#include "tokenizer/shared_cache.hpp"

namespace tokenloom::python {

/// An encoder, with the buffers on both its sides.
struct Station {
  explicit Station(const std::shared_ptr<const Tokenizer>& tokenizer, std::shared_ptr<SharedCache> cache = {})
      : encoder(tokenizer, std::move(cache)) {}

  Encoder encoder;
  TextBatch texts;
  IdBatch ids;
};

/// For the threads of a batch that fill one word cache. Each makes its own station.
struct StationGroup {
  std::shared_ptr<SharedCache> cache = std::make_shared<SharedCache>();
  std::array<std::unique_ptr<Station>, SharedCache::most_encoders> stations;
};

struct DecodeScratch {
  Buffer<std::int64_t> given;
  Buffer<TokenId> ids;
  std::string text;
};

/// What has held a larger text is not worth its memory, and does not go back to its pool.
inline constexpr std::size_t most_pooled_bytes = std::size_t{32} << 20;

struct TokenizerHandle {
  TokenizerHandle(TokenizerFiles its_files, const Arguments& arguments);

  TokenizerFiles files;  ///< Kept for pickling and saving.
  std::shared_ptr<const Tokenizer> tokenizer;
  Pool<Station> stations;
  Pool<StationGroup> station_groups;
  Pool<Aligner> aligners;
  Pool<DecodeScratch> decode_scratches;
};

nb::object encode(TokenizerHandle& handle, nb::handle string, bool framed);
nb::object encode_to_list(TokenizerHandle& handle, nb::handle string, bool framed);
nb::object decode(TokenizerHandle& handle, nb::handle sequence, bool skip_special);

void bind_decoding(nb::module_& module, nb::class_<TokenizerHandle>& tokenizer);
void bind_codec(nb::module_& module);

/// Many texts' ids on their way to NumPy: int32 ids, and int64 offsets that start with 0.
class IdRows {
 public:
  /// Room is made for `expected_ids`; what stays unused is never touched, and so costs no memory.
  IdRows(const Tokenizer& tokenizer, bool framed, std::uint64_t expected_ids);

  /// Needs no GIL.
  void append(const IdBatch& batch);
  nb::tuple take();

 private:
  const Tokenizer& tokenizer_;
  bool framed_;
  Bytes ids_;
  Bytes offsets_;
};

}  // namespace tokenloom::python
