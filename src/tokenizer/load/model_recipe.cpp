#include "tokenizer/load/model_recipe.hpp"

#include <algorithm>
#include <utility>

#include "tokenizer/load/entries.hpp"
#include "tokenizer/stages/bpe.hpp"
#include "tokenizer/stages/byte_level_extras.hpp"
#include "tokenizer/stages/character_bpe.hpp"
#include "tokenizer/stages/unigram.hpp"
#include "tokenizer/stages/wordpiece.hpp"

namespace tokenloom {
namespace {

using Kind = ModelRecipe::Kind;

std::unique_ptr<const Model> make_byte_bpe(ModelRecipe& recipe, const Vocabulary& vocabulary) {
  auto model = recipe.table ? std::make_unique<BytePairModel>(std::move(*recipe.table), recipe.merges)
                            : std::make_unique<BytePairModel>(vocabulary, recipe.merges);
  if (!recipe.takes_whole_words && !find_byte_without_token(vocabulary)) return model;
  return std::make_unique<ByteLevelExtras>(std::move(model), vocabulary, recipe.takes_whole_words);
}

UnknownRules unknown_rules(const ModelRecipe& recipe, const Vocabulary& vocabulary) {
  UnknownRules rules{recipe.unknown};
  if (recipe.has_byte_fallback) rules.byte_ids = find_fallback_tokens(vocabulary);
  if (recipe.kind == Kind::unigram) {
    rules.bytes_share_span = true;
    // A run of unknown characters spells no piece, but the unknown piece may be in the text as it stands.
    if (recipe.has_byte_fallback) rules.spellings = &vocabulary;
  } else if (recipe.is_sentencepiece() && recipe.piece_count < vocabulary.size()) {
    rules.spellings = &vocabulary;
    rules.first_spelled = recipe.piece_count;
  }
  return rules;
}

std::unique_ptr<Unigram> make_unigram(const ModelRecipe& recipe, const Vocabulary& vocabulary) {
  double lowest = Unigram::max_score;
  for (const ScoredPiece& piece : recipe.pieces) {
    if (!piece.user_defined) lowest = std::min(lowest, piece.score);
  }
  const bool single_precision = recipe.is_sentencepiece();
  const double unknown_score = single_precision ? static_cast<float>(lowest) - 10.0F : lowest - 10;
  return std::make_unique<Unigram>(
      vocabulary, recipe.pieces,
      Unigram::Rules{unknown_rules(recipe, vocabulary), unknown_score, single_precision});
}

}  // namespace

void build_model(ModelRecipe recipe, const Vocabulary& vocabulary, TokenizerDefinition& definition) {
  definition.spelling = recipe.kind == Kind::byte_bpe    ? Spelling::bytes
                        : recipe.kind == Kind::wordpiece ? Spelling::wordpiece
                                                         : Spelling::characters;
  if (recipe.kind == Kind::byte_bpe) {
    definition.model = make_byte_bpe(recipe, vocabulary);
  } else if (recipe.kind == Kind::wordpiece) {
    definition.model = std::make_unique<WordPiece>(
        vocabulary, recipe.piece_count,
        WordPiece::Rules{recipe.unknown, definition.continuation_prefix, recipe.max_word_characters});
  } else if (recipe.kind == Kind::character_bpe) {
    definition.model = std::make_unique<CharacterBpe>(
        vocabulary, recipe.merges, unknown_rules(recipe, vocabulary), recipe.fuses_unknown);
  } else if (recipe.kind == Kind::sentencepiece_bpe) {
    definition.model = std::make_unique<CharacterBpe>(vocabulary, recipe.pieces,
                                                      unknown_rules(recipe, vocabulary), recipe.user_defined);
  } else {
    std::unique_ptr<Unigram> unigram = make_unigram(recipe, vocabulary);
    definition.unigram = unigram.get();
    definition.model = std::move(unigram);
  }
}

}  // namespace tokenloom
