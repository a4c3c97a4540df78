#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "dataset/mlm.hpp"

namespace tokenloom {

struct CollatorOptions {
  MlmOptions mlm;
  DatasetOptions dataset;

  /// The options of `mlm` that are about masks, and the seed. The table refers to this object.
  OptionTable table();
};

/// Masks rows of ids that were made elsewhere. It keeps scratch space, so each thread needs its own.
class Collator {
 public:
  /// One padded row. The spans have one length, but `special` may be empty.
  struct Row {
    std::span<std::int64_t> ids;              ///< Masked in place.
    std::span<std::int64_t> labels;           ///< Gets the original id where chosen, else `ignored_label`.
    std::span<const std::int64_t> attention;  ///< 0 on padding.
    std::span<const std::int64_t> special;    ///< Not 0 where an ordinary token, too, must not be chosen.
  };

  /// Throws bad_option.
  Collator(std::shared_ptr<const Tokenizer> tokenizer, CollatorOptions options);

  /// The masks depend on the seed, the row's own tokens and `round`, but not on its padding. Throws bad_input
  /// for an id outside the vocabulary.
  void mask(const Row& row, std::uint64_t round);

 private:
  std::shared_ptr<const Tokenizer> tokenizer_;
  std::uint64_t seed_;
  Masker masker_;
  Example example_;
  Buffer<std::uint32_t> places_;  ///< Where each of the example's tokens is in the row.
};

}  // namespace tokenloom
