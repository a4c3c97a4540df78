#include "tokenizer/engine/plan.hpp"

#include <algorithm>
#include <span>

namespace tokenloom {
namespace {

using Kind = PreTokenizerStep::Kind;
using Prepend = PreTokenizerStep::Prepend;
using Prefix = EncodingPlan::Prefix;
using Normalizing = NormalizerStep::Kind;
using Steps = std::span<const PreTokenizerStep>;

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
  if (steps.size() != 1 || !is_pattern(steps, SplitPattern::bert)) return false;
  const bool own = normalizer.is(Normalizing::bert);
  plan = {.normalizes_early = !own,
          .cuts = own && normalizer.steps[0].bert.handle_chinese_chars ? CutRule::bert_han : CutRule::bert,
          .pattern = SplitPattern::bert};
  return true;
}

bool plan_for_pattern(const Normalizer& normalizer, Steps steps, EncodingPlan& plan) {
  // Every cut comes before a character that composes with nothing before it, and composing changes no class.
  plan.normalizes_early =
      !normalizer.is(Normalizing::normal_form) || normalizer.steps[0].form != unicode::NormalForm::nfc;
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
  plan.normalizes_early = !normalizer.is(Normalizing::precompiled) ||
                          !normalizer.steps[0].sentencepiece.map->allows_cuts_at_spaces();
  plan.cuts = CutRule::spaces;
  plan.late_steps.assign(steps.begin(), steps.end());
  return true;
}

/// Whether each chunk, spaces first, normalizes alone to what it does in context: one mark and its word.
bool normalizes_by_chunk(const SentencePieceNormalizer& rules) {
  return rules.adds_prefix && rules.collapses_spaces && rules.map->allows_cuts_at_spaces() &&
         rules.map->removes_space_marks() &&
         std::ranges::none_of(rules.user_defined->tokens(), [](const AddedToken& piece) {
           return piece.content.find(' ') != std::string::npos ||
                  piece.content.find(space_mark) != std::string::npos;
         });
}

bool plan_for_marks(const TokenizerDefinition& definition, Steps steps, EncodingPlan& plan) {
  const Normalizer& normalizer = definition.normalizer;
  if (!is_metaspace(steps, true) &&
      !(definition.stops_at_space_marks && (steps.empty() || is_metaspace(steps, false))))
    return false;
  plan.cuts = CutRule::spaces_and_marks;
  if (steps.empty()) {
    const bool late =
        normalizer.is(Normalizing::sentencepiece) && normalizes_by_chunk(normalizer.steps[0].sentencepiece);
    plan.normalizes_early = !late;
    plan.cuts = late ? CutRule::spaces : CutRule::marks;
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

}  // namespace

EncodingPlan plan_encoding(const TokenizerDefinition& definition, bool allow_special) {
  const Normalizer& normalizer = definition.normalizer;
  const Steps steps = definition.pre_tokenizer;
  EncodingPlan plan;
  const auto fresh = [&]() -> EncodingPlan& { return plan = {}; };
  if (!plan_for_bert(normalizer, steps, fresh()) && !plan_for_pattern(normalizer, steps, fresh()) &&
      !plan_for_whitespace(normalizer, steps, fresh()) && !plan_for_marks(definition, steps, fresh())) {
    return {.tracks_origins = std::ranges::any_of(steps, [&](const PreTokenizerStep& step) {
              return step.prepend == Prepend::first && (!normalizer.empty() || &step != steps.data());
            })};
  }
  plan.splits_early = false;
  if (!plan.late_steps.empty()) plan.pattern = SplitPattern::separated;
  plan.normalizes_early |=
      std::ranges::any_of(definition.added_tokens, [allow_special](const AddedToken& token) {
        return token.normalized && (allow_special || !token.special);
      });
  return plan;
}

}  // namespace tokenloom
