#include "tokenizer/load/json_stages.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/concat.hpp"
#include "tokenizer/load/base64.hpp"
#include "tokenizer/load/stage_limits.hpp"
#include "tokenizer/stages/size_by_lead.hpp"

namespace tokenloom {
namespace {

/// One stage, with its file for messages.
struct Stage {
  bool flag(std::string_view key, bool fallback) const { return file->flag(value, key, fallback); }
  [[noreturn]] void refuse(std::string_view kind) const {
    file->refuse(concat("the ", kind, ' ', in_quotes(type)));
  }

  std::string content(std::string_view key) const {
    const auto text = value[key].text();
    if (!text) file->fail(concat(type, " needs a string for ", in_quotes(key)));
    if (text->size() > max_content_bytes)
      file->refuse(concat(type, " with over ", max_content_bytes, " bytes"));
    return std::string(*text);
  }

  std::string character(std::string_view key) const {
    std::string text = content(key);
    if (!is_one_character(text)) file->fail(concat(type, " needs one character for ", in_quotes(key)));
    return text;
  }

  TextPattern pattern() const {
    if (const auto literal = value["pattern"]["String"].text())
      return {*literal, TextPattern::Dialect::literal};
    return {file->text(value["pattern"], "Regex", ""), TextPattern::Dialect::hugging_face};
  }

  /// The place of a member's value among `names`.
  std::uint8_t choice(std::string_view key, std::initializer_list<std::string_view> names,
                      std::string_view fallback) const {
    const std::string_view name = file->text(value, key, fallback);
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) file->refuse(concat(type, " with the ", key, ' ', in_quotes(name)));
    return static_cast<std::uint8_t>(found - names.begin());
  }

  PreTokenizerStep::Prepend prepend_scheme() const {
    if (!flag("add_prefix_space", true)) return PreTokenizerStep::Prepend::never;
    return static_cast<PreTokenizerStep::Prepend>(
        choice("prepend_scheme", {"always", "first", "never"}, "always"));
  }

  PreTokenizerStep::Behavior behavior(std::string_view fallback) const {
    return static_cast<PreTokenizerStep::Behavior>(choice(
        "behavior", {"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"}, fallback));
  }

  const SourceFile* file;
  JsonValue value;
  std::string_view type;
};

/// A Sequence has its stages under `key`.
std::vector<Stage> flatten(const SourceFile& file, JsonValue top, std::string_view key) {
  std::vector<Stage> stages;
  if (top) stages.push_back({&file, top, {}});
  for (std::size_t index = 0, visited = 0; index < stages.size(); ++visited) {
    const JsonValue value = stages[index].value;
    if (visited + value[key].size() > max_steps)
      file.refuse(concat("a Sequence of over ", max_steps, ' ', key));
    // Old files leave out the type of some stages.
    stages[index].type = file.text(value, "type", value[key] ? "Sequence" : "");
    if (stages[index].type != "Sequence") {
      ++index;
      continue;
    }
    if (!value[key].is_array()) file.fail(concat("a Sequence needs an array of ", key));
    auto place = stages.erase(stages.begin() + static_cast<std::ptrdiff_t>(index));
    value[key].each_element([&](JsonValue each) { place = stages.insert(place, {&file, each, {}}) + 1; });
  }
  return stages;
}

NormalizerStep::Kind read_normalizer_step(const Stage& stage, NormalizerStep& step) {
  using Kind = NormalizerStep::Kind;
  static constexpr std::string_view forms[] = {"NFC", "NFD", "NFKC", "NFKD"};
  if (const auto* form = std::ranges::find(forms, stage.type); form != std::end(forms)) {
    step.form = static_cast<unicode::NormalForm>(form - forms);
    return Kind::normal_form;
  }
  if (stage.type == "Lowercase") return Kind::lowercase;
  if (stage.type == "StripAccents") return Kind::strip_accents;
  if (stage.type == "BertNormalizer") {
    const bool lowercase = stage.flag("lowercase", true);
    step.bert = {stage.flag("clean_text", true), stage.flag("handle_chinese_chars", true),
                 stage.flag("strip_accents", lowercase), lowercase};
    return Kind::bert;
  }
  if (stage.type == "Replace") {
    step.pattern = stage.pattern();
    step.content = stage.content("content");
    return Kind::replace;
  }
  if (stage.type == "Prepend") {
    step.content = stage.content("prepend");
    return Kind::prepend;
  }
  if (stage.type != "Precompiled") stage.refuse("normalizer");
  Bytes bytes;
  if (!append_from_base64(bytes, stage.file->text(stage.value, "precompiled_charsmap", "")))
    stage.file->fail("the character map is not base64");
  step.sentencepiece.map = std::make_shared<CharacterMap>(bytes_of(bytes));
  return Kind::precompiled;
}

PreTokenizerStep read_split(const Stage& stage) {
  using Behavior = PreTokenizerStep::Behavior;
  const Behavior behavior = stage.behavior("");
  const bool invert = stage.flag("invert", false);
  // Our patterns match every character, so these two settings mean the same.
  const auto known =
      find_pattern(&NamedPattern::expression, stage.file->text(stage.value["pattern"], "Regex", ""));
  if (known && (behavior == Behavior::isolated || (behavior == Behavior::removed && invert)))
    return {PreTokenizerStep::Kind::pattern, *known};
  return {.kind = PreTokenizerStep::Kind::split,
          .delimiter = stage.pattern(),
          .behavior = behavior,
          .invert = invert};
}

void add_pre_tokenizer_steps(const Stage& stage, PreTokenizer& steps) {
  using Kind = PreTokenizerStep::Kind;
  using Behavior = PreTokenizerStep::Behavior;
  const auto add = [&steps](Kind kind) -> PreTokenizerStep& {
    return steps.emplace_back(PreTokenizerStep{kind});
  };
  const auto split_at = [&](std::string_view delimiter, Behavior behavior) {
    add(Kind::split).delimiter = {delimiter, TextPattern::Dialect::literal};
    steps.back().behavior = behavior;
  };
  if (stage.type == "ByteLevel") {
    if (stage.flag("add_prefix_space", true)) add(Kind::prefix_space);
    if (stage.flag("use_regex", true)) add(Kind::pattern).pattern = SplitPattern::gpt2;
  } else if (stage.type == "BertPreTokenizer") {
    add(Kind::pattern).pattern = SplitPattern::bert;
  } else if (stage.type == "WhitespaceSplit") {
    add(Kind::pattern).pattern = SplitPattern::whitespace;
  } else if (stage.type == "Whitespace") {
    add(Kind::pattern).pattern = SplitPattern::word_characters;
  } else if (stage.type == "Split") {
    steps.push_back(read_split(stage));
  } else if (stage.type == "Digits") {
    add(Kind::digits).behavior =
        stage.flag("individual_digits", false) ? Behavior::isolated : Behavior::contiguous;
  } else if (stage.type == "Punctuation") {
    add(Kind::punctuation).behavior = stage.behavior("Isolated");
  } else if (stage.type == "CharDelimiterSplit") {
    split_at(stage.character("delimiter"), Behavior::removed);
  } else if (stage.type == "Metaspace") {
    add(Kind::metaspace).mark = stage.character("replacement");
    steps.back().prepend = stage.prepend_scheme();
    if (stage.flag("split", true)) split_at(stage.character("replacement"), Behavior::merged_with_next);
  } else {
    stage.refuse("pre-tokenizer");
  }
}

DecoderStep read_decoder_step(const Stage& stage) {
  using Kind = DecoderStep::Kind;
  DecoderStep step{Kind::byte_level};
  if (stage.type == "WordPiece") {
    step = {Kind::wordpiece, std::string(stage.file->text(stage.value, "prefix", "##")),
            stage.flag("cleanup", true)};
  } else if (stage.type == "Metaspace") {
    step = {Kind::metaspace, stage.character("replacement"),
            stage.prepend_scheme() != PreTokenizerStep::Prepend::never};
  } else if (stage.type == "Replace") {
    step = {Kind::replace, stage.content("content"), false, stage.pattern()};
  } else if (stage.type == "Strip") {
    step = {Kind::strip, stage.character("content")};
    step.start = stage.value["start"].count().value_or(0);
    step.stop = stage.value["stop"].count().value_or(0);
  } else if (stage.type == "ByteFallback" || stage.type == "Fuse") {
    step.kind = stage.type == "Fuse" ? Kind::fuse : Kind::byte_fallback;
  } else if (stage.type != "ByteLevel") {
    stage.refuse("decoder");
  }
  return step;
}

TokenId template_id(const Stage& stage, JsonValue value, const Vocabulary& vocabulary) {
  const auto id = value.count();
  if (!id || *id >= max_vocabulary_size || !vocabulary.has(static_cast<TokenId>(*id)))
    stage.file->fail("the post-processor adds a token that is not in the vocabulary");
  return static_cast<TokenId>(*id);
}

/// `texts` spells the order that they must come in: "A" or "AB".
Template read_template(const Stage& stage, std::string_view key, std::string_view texts,
                       const Vocabulary& vocabulary) {
  const SourceFile& file = *stage.file;
  Template parts;
  std::string found;
  stage.value[key].each_element([&](JsonValue piece) {
    const JsonValue text = piece["Sequence"];
    const auto type =
        static_cast<std::uint32_t>((text ? text : piece["SpecialToken"])["type_id"].count().value_or(0));
    if (text) {
      found += file.text(text, "id", "?");
      return parts.push_back({{}, type});
    }
    const JsonValue ids = stage.value["special_tokens"][file.text(piece["SpecialToken"], "id", "")]["ids"];
    if (!ids.is_array())
      file.fail("the post-processor's template uses a special token that it does not define");
    ids.each_element([&](JsonValue id) { parts.push_back({template_id(stage, id, vocabulary), type}); });
    if (parts.size() > max_template_tokens)
      file.refuse(concat("a template of over ", max_template_tokens, " tokens"));
  });
  if (found != texts) file.refuse("a template that does not hold each text exactly once and in order");
  return parts;
}

void read_templates(const Stage& stage, TokenizerDefinition& definition) {
  const Vocabulary& vocabulary = definition.vocabulary;
  if (stage.type == "BertProcessing" || stage.type == "RobertaProcessing") {
    const TokenId cls = template_id(stage, stage.value["cls"].at(1), vocabulary);
    const TokenId sep = template_id(stage, stage.value["sep"].at(1), vocabulary);
    definition.template_prefix = {cls};
    definition.template_suffix = {sep};
    definition.pair_template =
        (stage.type == "BertProcessing" ? bert_pair_template : roberta_pair_template)(cls, sep);
    return;
  }
  if (stage.type != "TemplateProcessing") stage.refuse("post-processor");
  auto* side = &definition.template_prefix;
  for (const TemplatePart& part : read_template(stage, "single", "A", vocabulary)) {
    if (part.id) side->push_back(*part.id);
    if (!part.id) side = &definition.template_suffix;
  }
  if (stage.value["pair"].size() > 0)
    definition.pair_template = read_template(stage, "pair", "AB", vocabulary);
}

}  // namespace

void read_normalizer(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition) {
  using Kind = NormalizerStep::Kind;
  std::vector<NormalizerStep>& steps = definition.normalizer.steps;
  for (const Stage& each : flatten(file, stage, "normalizers")) {
    if (each.type == "Strip") {
      if (each.flag("strip_left", true)) steps.emplace_back().kind = Kind::strip_left;
      if (each.flag("strip_right", true)) steps.emplace_back().kind = Kind::strip_right;
    } else {
      NormalizerStep& step = steps.emplace_back();
      step.kind = read_normalizer_step(each, step);
    }
  }
  if (definition.normalizer.is(Kind::bert)) definition.casing_source = "from tokenizer.json";
}

bool read_pre_tokenizer(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition) {
  bool byte_level = false;
  for (const Stage& each : flatten(file, stage, "pretokenizers")) {
    if (byte_level) file.refuse(concat("the pre-tokenizer ", in_quotes(each.type), " after ByteLevel"));
    add_pre_tokenizer_steps(each, definition.pre_tokenizer);
    byte_level = each.type == "ByteLevel";
  }
  return byte_level;
}

void read_decoder(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition) {
  std::vector<DecoderStep>& steps = definition.decoder.steps;
  for (const Stage& each : flatten(file, stage, "decoders")) steps.push_back(read_decoder_step(each));
  if (steps.empty()) steps.emplace_back().kind = stage ? DecoderStep::Kind::fuse : DecoderStep::Kind::spaces;
}

void read_post_processor(const SourceFile& file, JsonValue stage, TokenizerDefinition& definition) {
  bool has_template = false;
  for (const Stage& each : flatten(file, stage, "processors")) {
    if ((each.type == "ByteLevel" || each.type == "RobertaProcessing") && each.flag("trim_offsets", true)) {
      if (std::exchange(definition.trims_offsets, true))
        file.refuse("a post-processor that trims offsets twice");
      definition.keeps_first_space = each.flag("add_prefix_space", true);
    }
    if (each.type == "ByteLevel") continue;
    read_templates(each, definition);
    if (std::exchange(has_template, true)) file.refuse("a post-processor with two templates");
  }
}

}  // namespace tokenloom
