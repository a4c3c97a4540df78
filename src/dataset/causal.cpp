#include "dataset/causal.hpp"

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {
namespace {

Layout causal_layout(const CausalOptions& options, std::uint32_t length, TokenId padding) {
  LayoutBuilder fields(options.layout == CausalLayout::tokenloom ? DataType::int32 : DataType::int64, length,
                       0, options.pad == Side::left ? Shape::padded_on_the_left : Shape::padded);
  fields.add("input_ids", Content::ids, padding);
  if (options.layout == CausalLayout::mindspore) {
    fields.add("input_mask", Content::ones).add("label_ids", Content::ids, padding);
  } else {
    fields.add("attention_mask", Content::ones).add("position_ids", Content::segment_positions);
  }
  if (options.layout == CausalLayout::hf) fields.add("labels", Content::labels, ignored_label);
  if (options.document_ids) fields.add("document_ids", Content::segment_types);
  return fields.layout();
}

class Causal : public Objective {
 public:
  Causal(const Tokenizer& tokenizer, const DatasetOptions& dataset, const CausalOptions& options)
      : rules_{options.packing,    dataset.max_length, options.prepend_bos,
               options.append_eos, options.truncate,   dataset.shuffle_seed()},
        bos_(options.prepend_bos ? tokenizer.role(Role::bos) : 0),
        eos_(tokenizer.role(Role::eos)),
        id_bytes_(id_bytes(tokenizer)),
        layout_(causal_layout(options, dataset.max_length, padding_id(tokenizer))) {}

  const Layout& layout() const override { return layout_; }
  std::vector<Counter> counters() const override {
    return {Counter::truncated_examples, Counter::truncated_tokens, Counter::long_documents};
  }

  void plan(const Window& window, Plan& plan) const override { plan_packing(window, rules_, plan); }

  void render(const RowBatch& batch, const PlanRow& row, std::uint64_t /*epoch*/, Example& example,
              Counts& /*counts*/) override {
    std::uint32_t document = 0;
    for (const TokenRange& range : batch.plan.ranges_of(row)) {
      if ((range.note & packed::after_bos) != 0) example.ids.push_back(bos_);
      append_widened(example.ids, batch.ids_of(range, id_bytes_), id_bytes_);
      if ((range.note & packed::before_eos) != 0) example.ids.push_back(eos_);
      if ((range.note & packed::ends_segment) != 0) example.end_segment(++document);
    }
  }

 private:
  PackingRules rules_;
  TokenId bos_;
  TokenId eos_;
  unsigned id_bytes_;
  Layout layout_;
};

}  // namespace

void CausalOptions::declare(OptionTable& table) {
  table.choice(
      "packing", packing, {"concat", "best-fit", "none"},
      "concat joins the documents and cuts rows from them. best-fit fills rows with whole documents, "
      "and cuts only those longer than a row. none gives each document one row.");
  table.choice("truncate", truncate, {"right", "left"},
               "With --packing none, the end at which a long document loses tokens.");
  table.choice("pad", pad, {"right", "left"}, "The end at which a short row is padded.");
  table.flag("prepend-bos", prepend_bos, "Begin each document with the start token.");
  table.flag("append-eos", append_eos, "End each document with the end token.");
  table.flag("document-ids", document_ids,
             "Add the field document_ids: 1 on a row's first document, 2 on its second, and 0 on padding.");
  table.choice("layout", layout, {"tokenloom", "hf", "mindspore"},
               "The fields' names and types. hf adds labels, with -100 on padding.");
}

void CausalOptions::settle(const DatasetOptions& dataset) const {
  const std::uint32_t least = 1U + (prepend_bos ? 1 : 0) + (append_eos ? 1 : 0);
  if (dataset.max_length < least) {
    throw Error(ErrorCode::bad_option, concat("--max-length must be at least ", least,
                                              ", for one token and the special ones around it"));
  }
  if (truncate == Side::left && packing != Packing::none) {
    throw Error(ErrorCode::bad_option,
                "--truncate needs --packing none: packing splits a long document instead");
  }
}

std::unique_ptr<Objective> make_causal(const Tokenizer& tokenizer, const DatasetOptions& dataset,
                                       const CausalOptions& options) {
  return std::make_unique<Causal>(tokenizer, dataset, options);
}

}  // namespace tokenloom
