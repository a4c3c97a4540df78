#pragma once

#include <memory>

#include "tokenizer/stages/added_tokens.hpp"
#include "tokenizer/stages/character_map.hpp"

namespace tokenloom {

/// Maps characters, tidies spaces and writes them as U+2581, as the sentencepiece library does.
struct SentencePieceNormalizer {
  std::shared_ptr<const CharacterMap> map;
  std::shared_ptr<const AddedTokenMatcher> user_defined;  ///< Pieces that the map leaves alone.
  bool adds_prefix = true;                                ///< A space before the text.
  bool collapses_spaces = true;                           ///< And drops those at both ends.

  /// A byte's origin ends where that of the next begins, so deleted text belongs to what comes before it.
  void normalize(const Rewriter& rewriter) const;
};

}  // namespace tokenloom
