#pragma once

#include <memory>
#include <optional>

#include "dataset/masker.hpp"
#include "dataset/objective.hpp"

namespace tokenloom {

enum class Pairing : std::uint8_t { next, order, none };
enum class MlmLayout : std::uint8_t { tokenloom, hf, bort, google, libai };

struct MlmOptions {
  Pairing pairs = Pairing::next;
  MaskUnit mask = MaskUnit::token;
  double mask_probability = 0.15;
  std::optional<std::uint32_t> max_predictions{};
  double short_probability = 0.1;
  std::uint32_t dupe_factor = 1;
  SpanRules spans{};
  std::uint64_t epoch = 0;  ///< What a job passes to rendering. A dataset may pass any.
  bool continuation_ids = false;
  MlmLayout layout = MlmLayout::tokenloom;

  void declare(OptionTable& table);
  /// Works out the defaults that depend on other options, and refuses what cannot work together.
  void settle(const DatasetOptions& dataset);
};

/// Masked text: CLS, A, SEP, and for a pair B, SEP. The options must be settled.
std::unique_ptr<Objective> make_mlm(const std::shared_ptr<const Tokenizer>& tokenizer,
                                    const DatasetOptions& dataset, const MlmOptions& options);

}  // namespace tokenloom
