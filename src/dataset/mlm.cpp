#include "dataset/mlm.hpp"

#include <cmath>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "dataset/next_sentence.hpp"

namespace tokenloom {
namespace {

constexpr std::uint32_t special_tokens_in_a_pair = 3;

Layout bert_layout(std::uint32_t length, std::uint32_t predictions, TokenId padding) {
  return {
      {"input_ids", Content::ids, DataType::int32, length, false, static_cast<std::int32_t>(padding)},
      {"segment_ids", Content::segment_numbers, DataType::int32, length},
      {"masked_lm_positions", Content::masked_positions, DataType::int32, predictions},
      {"masked_lm_ids", Content::masked_ids, DataType::int32, predictions},
      {"masked_lm_weights", Content::masked_weights, DataType::float32, predictions},
      {"next_sentence_labels", Content::label, DataType::int32, 1, true},
      {"valid_lengths", Content::length, DataType::int32, 1, true},
  };
}

TokenId padding_id(const Tokenizer& tokenizer) {
  for (const Role role : {Role::pad, Role::eos}) {
    if (const std::optional<TokenId> id = tokenizer.find_role(role)) return *id;
  }
  return tokenizer.role(Role::sep);
}

class Mlm : public Objective {
 public:
  Mlm(const std::shared_ptr<const Tokenizer>& tokenizer, const DatasetOptions& dataset,
      const MlmOptions& options, std::uint32_t predictions)
      : rules_{dataset.seed, dataset.max_length - special_tokens_in_a_pair, Chance(options.short_probability),
               options.dupe_factor},
        masker_(tokenizer, options.mask, options.mask_probability, predictions),
        cls_(tokenizer->role(Role::cls)),
        sep_(tokenizer->role(Role::sep)),
        id_bytes_(id_bytes(*tokenizer)),
        layout_(bert_layout(dataset.max_length, predictions, padding_id(*tokenizer))) {}

  const Layout& layout() const override { return layout_; }
  bool needs_sentences() const override { return true; }

  std::vector<Counter> counters() const override {
    return {Counter::examples,        Counter::label_0,       Counter::label_1,
            Counter::example_tokens,  Counter::chosen_tokens, Counter::masked_tokens,
            Counter::replaced_tokens, Counter::kept_tokens,   Counter::truncated_examples,
            Counter::truncated_tokens};
  }

  void check(const TokenStore& store) const override {
    if (store.document_count() == 0)
      throw Error(ErrorCode::bad_input, "the input has no text, so there are no examples");
    if (store.document_count() == 1) {
      throw Error(
          ErrorCode::bad_input,
          "the input is one document, but --pairs next takes random partners from others; put a blank line "
          "between documents, or pass --documents line if each line is one");
    }
    if (store.sequence_count() == store.document_count()) {
      throw Error(ErrorCode::bad_input,
                  "no document has two sentences, so every pair would have label 1; if a line holds a "
                  "paragraph, pass "
                  "--sentences split, and if blank lines stand between sentences, remove them");
    }
  }

  void plan(const Window& window, Plan& plan) const override {
    plan_next_sentence_pairs(window, rules_, plan);
  }

  void render(const RowBatch& batch, const PlanRow& row, std::uint64_t epoch, Example& example,
              Counts& counts) override {
    example.ids.push_back(cls_);
    for (const TokenRange& range : batch.plan.ranges_of(row)) {
      append_widened(example.ids, batch.ids_of(range, id_bytes_), id_bytes_);
      example.ids.push_back(sep_);
      example.segment_ends.push_back(static_cast<std::uint32_t>(example.ids.size()));
    }
    example.label = row.label;
    ++counts[row.label == 0 ? Counter::label_0 : Counter::label_1];
    Random random(rules_.seed, Purpose::mask, {row.key, epoch});
    masker_.mask(example, random, counts);
  }

 private:
  PairRules rules_;
  Masker masker_;
  TokenId cls_;
  TokenId sep_;
  unsigned id_bytes_;
  Layout layout_;
};

}  // namespace

void MlmOptions::declare(OptionTable& table) {
  table.choice("pairs", pairs, {"next"},
               "next: the second segment follows the first, or comes from another document.");
  table.choice("mask", mask, {"token", "word"}, "Choose single tokens, or whole words.");
  table.probability("mask-probability", mask_probability, "The share of an example's tokens to predict.");
  table.integer(
      "max-predictions", max_predictions, 1, max_example_length,
      "The most tokens to predict in an example. By default length times probability, rounded up to ten.");
  table.probability("short-probability", short_probability,
                    "The chance that a document's pairs aim at a random length below the maximum.");
  table.integer("dupe-factor", dupe_factor, 1, 1000,
                "Passes over the corpus, each with new pairs and masks.");
}

void MlmOptions::settle(const DatasetOptions& dataset) {
  if (dataset.max_length < special_tokens_in_a_pair + 2) {
    throw Error(ErrorCode::bad_option,
                concat("--max-length must be at least 5, for three special tokens and two "
                       "segments, not ",
                       dataset.max_length));
  }
  if (!max_predictions) {
    max_predictions = static_cast<std::uint32_t>(std::ceil(dataset.max_length * mask_probability / 10)) * 10;
  }
}

std::unique_ptr<Objective> make_mlm(const std::shared_ptr<const Tokenizer>& tokenizer,
                                    const DatasetOptions& dataset, const MlmOptions& options) {
  return std::make_unique<Mlm>(tokenizer, dataset, options, options.max_predictions.value_or(0));
}

}  // namespace tokenloom
