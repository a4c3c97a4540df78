#pragma once

#include <memory>

#include "dataset/objective.hpp"
#include "dataset/packing.hpp"

namespace tokenloom {

enum class CausalLayout : std::uint8_t { tokenloom, hf, mindspore };

struct CausalOptions {
  Packing packing = Packing::concat;
  Side truncate = Side::right;
  Side pad = Side::right;
  bool prepend_bos = false;
  bool append_eos = true;
  bool document_ids = false;
  CausalLayout layout = CausalLayout::tokenloom;

  void declare(OptionTable& table);
  /// Refuses what cannot work together.
  void settle(const DatasetOptions& dataset) const;
};

/// Rows for next-token prediction. A document is one sequence, or a pair with the end token between them.
std::unique_ptr<Objective> make_causal(const Tokenizer& tokenizer, const DatasetOptions& dataset,
                                       const CausalOptions& options);

}  // namespace tokenloom
