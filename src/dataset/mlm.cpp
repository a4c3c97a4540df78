#include "dataset/mlm.hpp"

#include <cmath>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "dataset/pairs.hpp"

namespace tokenloom {
namespace {

Layout hf_layout(const MlmOptions& options, std::uint32_t length, TokenId padding) {
  LayoutBuilder fields(DataType::int64, length);
  fields.add("input_ids", Content::ids, padding)
      .add("token_type_ids", Content::segment_types)
      .add("attention_mask", Content::ones);
  if (options.mask == MaskUnit::none) {
    fields.add("special_tokens_mask", Content::frame_flags, 1);
  } else {
    fields.add("labels", Content::masked_labels, ignored_label);
  }
  if (options.pairs != Pairing::none)
    fields.add(options.pairs == Pairing::next ? "next_sentence_label" : "sentence_order_label",
               Content::label);
  return fields.layout();
}

Layout mlm_layout(const MlmOptions& options, std::uint32_t length, TokenId padding) {
  if (options.layout == MlmLayout::hf) return hf_layout(options, length, padding);
  if (options.layout == MlmLayout::libai) {
    return LayoutBuilder(DataType::int64, length)
        .add("input_ids", Content::ids, padding)
        .add("attention_mask", Content::ones)
        .add("tokentype_ids", Content::segment_types)
        .add("ns_labels", Content::label)
        .add("lm_labels", Content::masked_labels, -1)
        .add("loss_mask", Content::masked_flags)
        .layout();
  }
  const bool google = options.layout == MlmLayout::google;
  LayoutBuilder fields(google ? DataType::int64 : DataType::int32, length,
                       options.max_predictions.value_or(0),
                       options.layout == MlmLayout::bort ? Shape::ragged : Shape::padded);
  fields.add("input_ids", Content::ids, google ? 0 : padding);
  if (google) fields.add("input_mask", Content::ones);
  fields.add("segment_ids", Content::segment_types);
  if (options.mask != MaskUnit::none) {
    fields.add("masked_lm_positions", Content::masked_positions)
        .add("masked_lm_ids", Content::masked_ids)
        .add("masked_lm_weights", Content::masked_weights);
  }
  fields.add("next_sentence_labels", Content::label);
  if (!google) return fields.add("valid_lengths", Content::length).layout();
  Layout layout = fields.layout();
  layout.back().shape = Shape::padded;  // Google's label is an array of one.
  return layout;
}

Template own_template(const Tokenizer& tokenizer, Pairing pairs) {
  if (pairs != Pairing::none) return tokenizer.pair_template();
  Template frame;
  for (const TokenId id : tokenizer.template_prefix()) frame.push_back({id});
  frame.emplace_back();
  for (const TokenId id : tokenizer.template_suffix()) frame.push_back({id});
  return frame;
}

/// BERT's, unless the layout is Hugging Face's and the tokenizer has special tokens in a template of its own.
Template frame_for(const Tokenizer& tokenizer, const MlmOptions& options) {
  Template frame = own_template(tokenizer, options.pairs);
  const auto is_special = [](const TemplatePart& part) { return part.id.has_value(); };
  if (options.layout == MlmLayout::hf && std::ranges::any_of(frame, is_special)) return frame;
  const TokenId cls = tokenizer.role(Role::cls);
  frame = bert_pair_template(cls, tokenizer.role(Role::sep));
  if (options.pairs == Pairing::none) frame.resize(3);
  return frame;
}

/// How many tokens the segments may hold together.
std::uint32_t capacity_of(const Template& frame, std::uint32_t max_length) {
  const auto segments = std::ranges::count_if(frame, [](const TemplatePart& part) { return !part.id; });
  if (max_length < frame.size()) {
    throw Error(ErrorCode::bad_option,
                concat("--max-length must be at least ", frame.size(), " with this tokenizer's template"));
  }
  return max_length - static_cast<std::uint32_t>(frame.size() - segments);
}

class Mlm : public Objective {
 public:
  Mlm(const std::shared_ptr<const Tokenizer>& tokenizer, const DatasetOptions& dataset,
      const MlmOptions& options)
      : options_(options),
        frame_(frame_for(*tokenizer, options)),
        rules_{dataset.seed, capacity_of(frame_, dataset.max_length), Chance(options.short_probability),
               options.dupe_factor},
        vocabulary_size_(tokenizer->size()),
        id_bytes_(IdRange::of(*tokenizer, options.continuation_ids).id_bytes),
        layout_(mlm_layout(options, dataset.max_length, padding_id(*tokenizer))) {
    if (options.mask == MaskUnit::none) return;
    masker_.emplace(tokenizer, options.mask, options.mask_probability, options.max_predictions.value_or(0),
                    options.spans);
  }

  const Layout& layout() const override { return layout_; }
  bool needs_sentences() const override { return options_.pairs != Pairing::none; }

  std::vector<Counter> counters() const override {
    return {Counter::label_0,
            Counter::label_1,
            Counter::chosen_tokens,
            Counter::masked_tokens,
            Counter::replaced_tokens,
            Counter::kept_tokens,
            Counter::truncated_examples,
            Counter::truncated_tokens,
            Counter::short_documents};
  }

  void check(const TokenStore& store) const override {
    if (options_.pairs == Pairing::next && store.document_count() == 1) {
      throw Error(
          ErrorCode::bad_input,
          "the input is one document, but --pairs next takes random partners from others; put a blank line "
          "between documents, or pass --documents line if each line is one");
    }
    if (options_.pairs != Pairing::none && store.sequence_count() == store.document_count()) {
      throw Error(
          ErrorCode::bad_input,
          concat("no document has two sentences, so ",
                 options_.pairs == Pairing::next ? "every pair would have label 1" : "there are no pairs",
                 "; if a line holds a paragraph, pass --sentences split, and if blank lines stand "
                 "between sentences, remove them"));
    }
  }

  void plan(const Window& window, Plan& plan) const override {
    switch (options_.pairs) {
      case Pairing::next:
        return plan_next_sentence_pairs(window, rules_, plan);
      case Pairing::order:
        return plan_order_pairs(window, rules_, plan);
      case Pairing::none:
        return plan_single_segments(window, rules_, plan);
    }
  }

  void render(const RowBatch& batch, const PlanRow& row, std::uint64_t epoch, Example& example,
              Counts& counts) override {
    const TokenRange* range = batch.plan.ranges_of(row).data();
    for (const TemplatePart& part : frame_) {
      if (part.id) {
        example.frame_positions.push_back(example.length());
        example.ids.push_back(*part.id);
      } else {
        append_widened(example.ids, batch.ids_of(*range++, id_bytes_), id_bytes_);
      }
      example.end_segment(part.type);
    }
    example.label = row.label;
    ++counts[row.label == 0 ? Counter::label_0 : Counter::label_1];
    if (options_.continuation_ids) find_continuations(example);
    if (!masker_) return;
    Random random(rules_.seed, Purpose::mask, {row.key, epoch});
    masker_->mask(example, random, counts, continuations_);
  }

 private:
  /// Also turns their ids into the real ones.
  void find_continuations(Example& example) {
    continuations_.clear();
    for (std::uint32_t position = 0; position < example.length(); ++position) {
      if (example.ids[position] < vocabulary_size_) continue;
      example.ids[position] -= vocabulary_size_;
      continuations_.push_back(position);
    }
  }

  MlmOptions options_;
  Template frame_;
  PairRules rules_;
  std::uint32_t vocabulary_size_;
  unsigned id_bytes_;
  Layout layout_;
  std::optional<Masker> masker_;
  Buffer<std::uint32_t> continuations_;
};

}  // namespace

void MlmOptions::declare(OptionTable& table) {
  table.choice("pairs", pairs, {"next", "order", "none"},
               "next: the second segment follows the first, or comes from another document. order: two "
               "neighbouring segments, in order or exchanged. none: one segment.");
  table.choice("mask", mask, {"token", "word", "ngram", "none"},
               "Choose single tokens, whole words or runs of words, or leave masking to the trainer.");
  table.probability("mask-probability", mask_probability, "The share of an example's tokens to predict.");
  table.integer(
      "max-predictions", max_predictions, 1, max_example_length,
      "The most tokens to predict in an example. By default length times probability, rounded up to ten.");
  table.probability("short-probability", short_probability,
                    "The chance that a pair aims at a random length below the maximum.");
  table.integer("dupe-factor", dupe_factor, 1, 1000,
                "Passes over the corpus, each with new pairs and masks.");
  table.choice("ngram-lengths", spans.lengths, {"shorter", "longer", "geometric"},
               "With --mask ngram, a run of n words has the weight 1/n, the reverse of that, or 0.8^n.");
  table.integer("max-ngram", spans.most_words, 1, 100, "With --mask ngram, the most words in a run.");
  table.integer("epoch", epoch, 0, UINT32_MAX,
                "Each epoch has the same pairs, in the same order, with new masks.");
  table.flag("continuation-ids", continuation_ids,
             "Read token stores as LiBai writes Chinese: an id past the vocabulary continues a word.");
  table.choice("layout", layout, {"tokenloom", "hf", "bort", "google", "libai"},
               "The fields' names and types: ours, or those that one of these trainers reads.");
}

void MlmOptions::settle(const DatasetOptions& dataset) {
  const bool lone = pairs == Pairing::none;
  require_option(dataset.max_length >= (lone ? 3 : 5),
                 concat("--max-length must be at least ",
                        lone ? "3, for two special tokens and a segment"
                             : "5, for three special tokens and two segments",
                        ", not ", dataset.max_length));
  require_option(mask != MaskUnit::none || layout == MlmLayout::tokenloom || layout == MlmLayout::hf,
                 "this --layout's trainer needs masks; with --mask none choose --layout tokenloom or hf");
  require_option(mask == MaskUnit::ngram || spans == SpanRules(),
                 "--ngram-lengths and --max-ngram need --mask ngram");
  if (!max_predictions) {
    max_predictions = static_cast<std::uint32_t>(std::ceil(dataset.max_length * mask_probability / 10)) * 10;
  }
}

std::unique_ptr<Objective> make_mlm(const std::shared_ptr<const Tokenizer>& tokenizer,
                                    const DatasetOptions& dataset, const MlmOptions& options) {
  return std::make_unique<Mlm>(tokenizer, dataset, options);
}

}  // namespace tokenloom
