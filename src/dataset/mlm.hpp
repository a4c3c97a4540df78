#pragma once

#include <memory>
#include <optional>

#include "dataset/masker.hpp"
#include "dataset/objective.hpp"

namespace tokenloom {

enum class Pairing : std::uint8_t { next };

struct MlmOptions {
  Pairing pairs = Pairing::next;
  MaskUnit mask = MaskUnit::token;
  double mask_probability = 0.15;
  std::optional<std::uint32_t> max_predictions{};
  double short_probability = 0.1;
  std::uint32_t dupe_factor = 1;

  void declare(OptionTable& table);
  /// Works out the defaults that depend on other options, and refuses what cannot work together.
  void settle(const DatasetOptions& dataset);
};

/// Masked sentence pairs: CLS, A, SEP, B, SEP. The options must be settled.
std::unique_ptr<Objective> make_mlm(const std::shared_ptr<const Tokenizer>& tokenizer,
                                    const DatasetOptions& dataset, const MlmOptions& options);

}  // namespace tokenloom
