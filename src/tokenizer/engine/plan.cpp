#include "tokenizer/engine/plan.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "tokenizer/stages/character_model.hpp"

namespace tokenloom {
namespace {

using Kind = PreTokenizerStep::Kind;
using Prepend = PreTokenizerStep::Prepend;
using Prefix = EncodingPlan::Prefix;
using NormalizerKind = NormalizerStep::Kind;
using Normalizing = EncodingPlan::Normalizing;
using Marks = EncodingPlan::Marks;
using Steps = std::span<const PreTokenizerStep>;

Normalizing late_if(bool allowed) { return allowed ? Normalizing::late : Normalizing::early; }

bool is_pattern(Steps steps, SplitPattern pattern) {
  return !steps.empty() && steps[0].kind == Kind::pattern && steps[0].pattern == pattern;
}

/// Metaspace, and then the split that it may include.
bool is_metaspace(Steps steps, bool splits) {
  if (steps.size() != (splits ? 2 : 1) || steps[0].kind != Kind::metaspace || steps[0].mark != space_mark)
    return false;
  return !splits || (steps[1].kind == Kind::split && steps[1].delimiter.is_literal() && !steps[1].invert &&
                     steps[1].delimiter.source() == space_mark &&
                     steps[1].behavior == PreTokenizerStep::Behavior::merged_with_next);
}

bool plan_for_bert(const Normalizer& normalizer, Steps steps, EncodingPlan& plan) {
  if (!is_bert_split(steps)) return false;
  const bool own = normalizer.is(NormalizerKind::bert);
  plan = {.normalizing = late_if(own),
          .cuts = own && normalizer.steps[0].bert.handle_chinese_chars ? CutRule::bert_han : CutRule::bert,
          .pattern = SplitPattern::bert};
  return true;
}

bool plan_for_pattern(const Normalizer& normalizer, Steps steps, EncodingPlan& plan) {
  // Every cut comes before a character that composes with nothing before it, and composing changes no class.
  plan.normalizing = late_if(normalizer.is(NormalizerKind::normal_form) &&
                             normalizer.steps[0].form == unicode::NormalForm::nfc);
  if (steps.size() == 2 && steps[0].kind == Kind::digits && is_pattern(steps.last(1), SplitPattern::gpt2)) {
    plan.cuts = CutRule::gpt2_after_digits;
    plan.late_steps.assign(steps.begin(), steps.end());
    return true;
  }
  if (steps.size() == 2 && steps[0].kind == Kind::prefix_space) {
    plan.prefix = Prefix::all;
    steps = steps.last(1);
  }
  if (steps.size() != 1 || steps[0].kind != Kind::pattern) return false;
  plan.pattern = steps[0].pattern;
  if (plan.pattern == SplitPattern::gpt2) plan.cuts = CutRule::gpt2;
  if (plan.pattern == SplitPattern::cl100k || plan.pattern == SplitPattern::qwen) plan.cuts = CutRule::cl100k;
  if (plan.pattern == SplitPattern::o200k) plan.cuts = CutRule::o200k;
  return plan.cuts != CutRule::none;
}

/// Whatever follows a split at whitespace sees only what lies between spaces.
bool plan_for_whitespace(const Normalizer& normalizer, Steps steps, EncodingPlan& plan) {
  if (!is_pattern(steps, SplitPattern::whitespace) && !is_pattern(steps, SplitPattern::word_characters))
    return false;
  if (std::ranges::any_of(steps, [](const PreTokenizerStep& step) { return step.prepend == Prepend::first; }))
    return false;
  plan.normalizing = late_if(normalizer.is(NormalizerKind::precompiled) &&
                             normalizer.steps[0].sentencepiece.map->allows_cuts_at_spaces());
  if (is_pattern(steps, SplitPattern::whitespace) && is_metaspace(steps.subspan(1), true) &&
      steps[1].prepend == Prepend::always)
    plan.marks = Marks::one_a_word;
  plan.cuts = CutRule::spaces;
  plan.late_steps.assign(steps.begin(), steps.end());
  return true;
}

/// Whether each chunk, spaces first, normalizes alone to what it does in context: one mark and its word.
bool normalizes_by_chunk(const SentencePieceNormalizer& rules) {
  return rules.adds_prefix && rules.collapses_spaces && rules.map->allows_cuts_at_spaces() &&
         rules.map->removes_space_marks() &&
         std::ranges::none_of(rules.user_defined->tokens(), [](const AddedToken& piece) {
           return piece.content.contains(' ') || piece.content.contains(space_mark);
         });
}

/// If all that it does is to write each space as a mark, whether it also puts one in front.
std::optional<bool> only_marks_spaces(const Normalizer& normalizer) {
  if (normalizer.is(NormalizerKind::sentencepiece)) {
    const SentencePieceNormalizer& rules = normalizer.steps[0].sentencepiece;
    return rules.map->empty() && !rules.collapses_spaces ? std::optional(rules.adds_prefix) : std::nullopt;
  }
  std::span<const NormalizerStep> steps = normalizer.steps;
  const bool prepends =
      steps.size() == 2 && steps[0].kind == NormalizerKind::prepend && steps[0].content == space_mark;
  steps = steps.subspan(prepends);
  const bool replaces = steps.size() == 1 && steps[0].kind == NormalizerKind::replace &&
                        steps[0].pattern.is_literal() && steps[0].pattern.source() == " " &&
                        steps[0].content == space_mark;
  return replaces ? std::optional(prepends) : std::nullopt;
}

/// For a model that is given whole texts, as the normalizer leaves them.
void plan_for_normalizer(const Normalizer& normalizer, EncodingPlan& plan) {
  if (const std::optional<bool> prepends = only_marks_spaces(normalizer)) {
    plan.normalizing = Normalizing::replaced;
    plan.prefix = *prepends ? Prefix::always : Prefix::none;
    plan.late_steps = {{.kind = Kind::metaspace, .mark = std::string(space_mark)}};
  } else if (normalizer.is(NormalizerKind::sentencepiece) &&
             normalizes_by_chunk(normalizer.steps[0].sentencepiece)) {
    plan = {.normalizing = Normalizing::late, .cuts = CutRule::spaces, .marks = Marks::one_a_word};
  } else {
    plan = {.cuts = CutRule::marks};
  }
}

bool plan_for_marks(const TokenizerDefinition& definition, Steps steps, bool needs_normalized_text,
                    EncodingPlan& plan) {
  const Normalizer& normalizer = definition.normalizer;
  if (!is_metaspace(steps, true) &&
      !(definition.stops_at_space_marks && (steps.empty() || is_metaspace(steps, false))))
    return false;
  plan.cuts = CutRule::spaces_and_marks;
  plan.marks = Marks::one_a_space;
  if (steps.empty()) {
    plan_for_normalizer(needs_normalized_text ? Normalizer{} : normalizer, plan);
    return true;
  }
  // Only origins tell whether a normalizer has deleted the start of the text.
  if (steps[0].prepend == Prepend::first && !normalizer.empty()) return false;
  if (steps[0].prepend == Prepend::always) plan.prefix = Prefix::all_unmarked;
  if (steps[0].prepend == Prepend::first) plan.prefix = Prefix::first_unmarked;
  plan.late_steps.assign(steps.begin(), steps.end());
  plan.late_steps[0].prepend = Prepend::never;
  return true;
}

void add_inner_cuts(const TokenizerDefinition& definition, EncodingPlan& plan) {
  if (definition.spelling != Spelling::characters ||
      (plan.marks == Marks::none && plan.cuts != CutRule::marks))
    return;
  plan.inner_cuts = static_cast<const CharacterModel&>(*definition.model).inner_cuts();
  if (plan.marks != Marks::one_a_word) return;
  const CharacterMap* const map = plan.normalizing == Normalizing::late
                                      ? definition.normalizer.steps[0].sentencepiece.map.get()
                                      : nullptr;
  plan.inner_cuts.restrict_to([map](char byte) {
    return byte > ' ' && (map == nullptr || (map->inert().has(byte) && !map->joins_ascii()));
  });
  if (!plan.inner_cuts.empty()) plan.prefix = Prefix::printable_ascii;
}

}  // namespace

EncodingPlan plan_encoding(const TokenizerDefinition& definition, bool allow_special) {
  const Normalizer& normalizer = definition.normalizer;
  const Steps steps = definition.pre_tokenizer;
  const bool needs_normalized_text =
      std::ranges::any_of(definition.added_tokens, [allow_special](const AddedToken& token) {
        return token.normalized && (allow_special || !token.special);
      });
  EncodingPlan plan;
  const auto fresh = [&]() -> EncodingPlan& { return plan = {}; };
  if (!plan_for_bert(normalizer, steps, fresh()) && !plan_for_pattern(normalizer, steps, fresh()) &&
      !plan_for_whitespace(normalizer, steps, fresh()) &&
      !plan_for_marks(definition, steps, needs_normalized_text, fresh())) {
    return {.tracks_origins = std::ranges::any_of(steps, [&](const PreTokenizerStep& step) {
              return step.prepend == Prepend::first && (!normalizer.empty() || &step != steps.data());
            })};
  }
  plan.splits_early = false;
  if (!plan.late_steps.empty()) plan.pattern = SplitPattern::separated;
  if (needs_normalized_text) plan.normalizing = Normalizing::early;
  add_inner_cuts(definition, plan);
  return plan;
}

}  // namespace tokenloom
