#pragma once

#include "base/text_batch.hpp"
#include "core/convert.hpp"
#include "tokenizer/alignment.hpp"
#include "tokenizer/encoder.hpp"

namespace tokenloom::python {

/// An encoder, with the buffers on both its sides.
struct Station {
  explicit Station(const std::shared_ptr<const Tokenizer>& tokenizer) : encoder(tokenizer) {}

  Encoder encoder;
  TextBatch texts;
  IdBatch ids;
};

struct TokenizerHandle {
  TokenizerHandle(TokenizerFiles its_files, const Arguments& arguments);

  TokenizerFiles files;  ///< Kept for pickling and saving.
  std::shared_ptr<const Tokenizer> tokenizer;
  Pool<Station> stations;
  Pool<Aligner> aligners;
};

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
