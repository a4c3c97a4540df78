#pragma once

// All of a compiled tokenizer but its tokens, merges and scores, described once for a Reader and a Writer.
// Only what a step's kind uses is stored. A Reader lets nothing through that the stages cannot run.
//
// The file holds the enumerators' numbers, so new ones go last. Any other change needs a new `version`.

#include <algorithm>

#include "tokenizer/load/load.hpp"
#include "tokenizer/load/model_recipe.hpp"
#include "tokenizer/load/stage_limits.hpp"
#include "tokenizer/stages/size_by_lead.hpp"

namespace tokenloom::compiled {

template <typename Archive, typename T, typename Describe>
void describe_list(Archive& archive, std::vector<T>& items, std::size_t most, const Describe& describe_item) {
  std::size_t count = items.size();
  archive.number(count, most);
  for (std::size_t index = 0; index < count; ++index)
    describe_item(Archive::reads ? items.emplace_back() : items[index]);
}

template <typename Archive>
void describe_id(Archive& archive, TokenId& id, const Vocabulary& vocabulary) {
  archive.number(id, no_token);
  archive.require(vocabulary.has(id));
}

template <typename Archive>
void describe_id(Archive& archive, std::optional<TokenId>& id, const Vocabulary& vocabulary) {
  bool is_there = id.has_value();
  archive.flag(is_there);
  if (is_there) describe_id(archive, id ? *id : id.emplace(), vocabulary);
}

template <typename Archive>
void describe_character(Archive& archive, std::string& text) {
  archive.text(text);
  archive.require(is_one_character(text));
}

/// In order of id.
template <typename Archive>
void describe(Archive& archive, std::vector<AddedToken>& tokens, const Vocabulary& vocabulary) {
  TokenId least = 0;
  describe_list(archive, tokens, vocabulary.size(), [&](AddedToken& token) {
    describe_id(archive, token.id, vocabulary);
    archive.require(token.id >= std::exchange(least, token.id + 1));
    token.content = vocabulary[token.id];
    for (bool* rule : {&token.special, &token.single_word, &token.lstrip, &token.rstrip, &token.normalized})
      archive.flag(*rule);
  });
}

/// A model's settings. `Recipe` is constant for a Writer.
template <typename Archive, typename Recipe>
void describe_model(Archive& archive, Recipe& recipe, TokenizerDefinition& definition,
                    const Vocabulary& vocabulary) {
  using Kind = ModelRecipe::Kind;
  if (recipe.kind == Kind::byte_bpe) return archive.flag(recipe.takes_whole_words);
  archive.number(recipe.unknown, no_token);
  archive.require(vocabulary.has(recipe.unknown) ||
                  (recipe.kind == Kind::character_bpe && recipe.unknown == no_token));
  if (recipe.kind == Kind::wordpiece || recipe.is_sentencepiece())
    archive.number(recipe.piece_count, vocabulary.size());
  if (recipe.kind == Kind::wordpiece) {
    archive.number(recipe.max_word_characters, std::uint64_t{UINT64_MAX});
    return archive.text(definition.continuation_prefix);
  }
  archive.flag(recipe.has_byte_fallback);
  if (recipe.kind == Kind::character_bpe) archive.flag(recipe.fuses_unknown);
  if (recipe.kind != Kind::unigram) archive.flag(definition.stops_at_space_marks);
}

template <typename Archive>
void describe(Archive& archive, std::shared_ptr<const CharacterMap>& map) {
  std::string bytes = Archive::reads ? "" : map->bytes();
  archive.bytes(bytes);
  if (Archive::reads) map = std::make_shared<CharacterMap>(bytes);
}

template <typename Archive>
void describe(Archive& archive, NormalizerStep& step) {
  using Kind = NormalizerStep::Kind;
  archive.number(step.kind, Kind::sentencepiece);
  if (step.kind == Kind::bert) {
    BertNormalizer& bert = step.bert;
    for (bool* rule : {&bert.clean_text, &bert.handle_chinese_chars, &bert.strip_accents, &bert.lowercase})
      archive.flag(*rule);
  }
  if (step.kind == Kind::normal_form) archive.number(step.form, unicode::NormalForm::nfkd);
  if (step.kind == Kind::replace) archive.pattern(step.pattern);
  if (step.kind == Kind::replace || step.kind == Kind::prepend) archive.text(step.content, max_content_bytes);
  if (step.kind == Kind::precompiled || step.kind == Kind::sentencepiece)
    describe(archive, step.sentencepiece.map);
  if (step.kind == Kind::sentencepiece) {
    archive.flag(step.sentencepiece.adds_prefix);
    archive.flag(step.sentencepiece.collapses_spaces);
  }
}

template <typename Archive>
void describe(Archive& archive, PreTokenizerStep& step) {
  using Kind = PreTokenizerStep::Kind;
  archive.number(step.kind, Kind::metaspace);
  if (step.kind == Kind::pattern) archive.number(step.pattern, SplitPattern::word_characters);
  if (step.kind == Kind::split) {
    archive.pattern(step.delimiter);
    archive.flag(step.invert);
  }
  if (step.kind == Kind::split || step.kind == Kind::digits || step.kind == Kind::punctuation)
    archive.number(step.behavior, PreTokenizerStep::Behavior::contiguous);
  if (step.kind == Kind::metaspace) {
    describe_character(archive, step.mark);
    archive.number(step.prepend, PreTokenizerStep::Prepend::never);
  }
}

template <typename Archive>
void describe(Archive& archive, DecoderStep& step) {
  using Kind = DecoderStep::Kind;
  archive.number(step.kind, Kind::spaces);
  if (step.kind == Kind::wordpiece) archive.text(step.text);
  if (step.kind == Kind::metaspace || step.kind == Kind::strip) describe_character(archive, step.text);
  if (step.kind == Kind::wordpiece || step.kind == Kind::metaspace) archive.flag(step.flag);
  if (step.kind == Kind::replace || step.kind == Kind::sentencepiece) {
    archive.pattern(step.pattern);
    archive.text(step.text, max_content_bytes);
  }
  if (step.kind == Kind::strip || step.kind == Kind::sentencepiece)
    archive.number(step.start, std::uint64_t{UINT64_MAX});
  if (step.kind == Kind::strip) archive.number(step.stop, std::uint64_t{UINT64_MAX});
}

template <typename Archive>
void describe_templates(Archive& archive, TokenizerDefinition& definition) {
  const Vocabulary& vocabulary = definition.vocabulary;
  for (std::vector<TokenId>* side : {&definition.template_prefix, &definition.template_suffix})
    describe_list(archive, *side, 2 * max_template_tokens,
                  [&](TokenId& id) { describe_id(archive, id, vocabulary); });
  if (Archive::reads) definition.pair_template.clear();
  int texts = 0;
  describe_list(archive, definition.pair_template, 2 * max_template_tokens, [&](TemplatePart& part) {
    describe_id(archive, part.id, vocabulary);
    archive.number(part.type, std::uint32_t{UINT32_MAX});
    texts += !part.id;
  });
  archive.require(texts == 2);
  archive.flag(definition.trims_offsets);
  archive.flag(definition.keeps_first_space);
}

/// All that follows the last token.
template <typename Archive>
void describe_stages(Archive& archive, TokenizerDefinition& definition, RoleSources& roles) {
  const Vocabulary& vocabulary = definition.vocabulary;
  // A stage of a tokenizer.json makes up to two steps.
  const auto describe_steps = [&archive](auto& steps) {
    describe_list(archive, steps, 2 * max_steps, [&archive](auto& step) { describe(archive, step); });
  };
  describe_list(archive, definition.renumbering, definition.inner_vocabulary.size(),
                [&](TokenId& id) { describe_id(archive, id, vocabulary); });
  archive.require(definition.renumbering.size() == definition.inner_vocabulary.size());
  describe_steps(definition.normalizer.steps);
  describe_steps(definition.pre_tokenizer);
  describe_steps(definition.decoder.steps);
  archive.require(!definition.decoder.steps.empty());
  archive.flag(definition.decoder.has_fairseq_parts);
  describe_templates(archive, definition);
  archive.text(definition.casing_source, max_content_bytes);
  describe(archive, roles.added_tokens, vocabulary);
  for (const Role role : all_roles) archive.text(roles.named[role]);
  describe_list(archive, roles.also_special, max_vocabulary_size,
                [&](std::string& token) { archive.text(token); });
}

}  // namespace tokenloom::compiled
