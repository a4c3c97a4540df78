#pragma once

#include <memory>
#include <optional>

#include "corpus/options.hpp"
#include "dataset/objective.hpp"

namespace tokenloom {

enum class DialogueLayout : std::uint8_t { tokenloom, hf, dialogpt };

struct DialogueOptions {
  TurnRules turns;
  bool reverse = false;
  bool two_turn = false;
  DialogueLayout layout = DialogueLayout::tokenloom;

  void declare(OptionTable& table);
  /// Refuses what cannot work together.
  void settle(const DatasetOptions& dataset) const;
};

/// Conversations, with the end token after each turn and a loss on all turns but the first. A document's
/// sequences are its turns. One too long for an example gives several, each starting with the last turn of
/// the one before. No turn is ever cut.
std::unique_ptr<Objective> make_dialogue(const Tokenizer& tokenizer, const DatasetOptions& dataset,
                                         const DialogueOptions& options);

}  // namespace tokenloom
