#include "dataset/dialogue.hpp"

#include <algorithm>
#include <bit>

#include "base/concat.hpp"
#include "base/error.hpp"

namespace tokenloom {
namespace {

/// DialoGPT pads its multi-turn records to a multiple of this.
constexpr std::uint32_t record_multiple = 8;

bool pads_records(const DialogueOptions& options) {
  return options.layout == DialogueLayout::dialogpt && options.turns.count == Turns::multi;
}

/// A turn's note is its weight.
float weight_of(const TokenRange& turn) { return std::bit_cast<float>(turn.note); }
bool has_weight(const TokenRange& turn) { return weight_of(turn) != 0; }

Layout dialogue_layout(const DialogueOptions& options, std::uint32_t length, TokenId padding) {
  if (options.layout == DialogueLayout::dialogpt) {
    return LayoutBuilder(DataType::int32, length, 0, Shape::ragged)
        .add("conv_id", Content::number)
        .add("input_ids", Content::ids)
        .add("position_ids", Content::positions)
        .add("token_type_ids", Content::segment_types)
        .add("lm_labels", Content::next_labels, -1)
        .add("weights", Content::weights)
        .add("input_len", Content::length)
        .layout();
  }
  LayoutBuilder fields(options.layout == DialogueLayout::hf ? DataType::int64 : DataType::int32, length);
  fields.add("input_ids", Content::ids, padding)
      .add("attention_mask", Content::ones)
      .add("labels", Content::labels, ignored_label);
  if (options.turns.weighted == true && options.layout != DialogueLayout::hf)
    fields.add("weights", Content::weights);
  return fields.layout();
}

class Dialogue : public Objective {
 public:
  Dialogue(const Tokenizer& tokenizer, const DatasetOptions& dataset, const DialogueOptions& options)
      : options_(options),
        // A padded record leaves out its last end token.
        capacity_(pads_records(options) ? dataset.max_length / record_multiple * record_multiple + 1
                                        : dataset.max_length),
        eos_(tokenizer.role(Role::eos)),
        id_bytes_(id_bytes(tokenizer)),
        layout_(dialogue_layout(options, dataset.max_length, padding_id(tokenizer))) {}

  const Layout& layout() const override { return layout_; }
  std::vector<Counter> counters() const override {
    return {Counter::learned_tokens, Counter::short_documents, Counter::long_documents,
            Counter::dropped_responses, Counter::unused_turns};
  }
  void describe(JsonNode settings) const override {
    if (options_.turns.count == Turns::single) return;
    settings.flag("reverse", options_.reverse);
    settings.flag("two_turn", options_.two_turn);
  }

  void plan(const Window& window, Plan& plan) const override {
    std::vector<TokenRange> turns;
    for (const Passage& passage : window.passages()) {
      if (passage.borrowed) continue;
      turns.clear();
      for (std::uint32_t turn = 0; turn < passage.sequence_count; ++turn) {
        turns.push_back(passage.range(turn, turn + 1));
        turns.back().note = std::bit_cast<std::uint32_t>(passage.weight(turn));
      }
      if (!has_weight(turns.back())) turns.pop_back();
      if (options_.reverse) std::ranges::reverse(turns);
      if (options_.two_turn && turns.size() > 2) turns.resize(2);
      plan.skipped[Counter::unused_turns] += passage.sequence_count - turns.size();
      plan_dialogue(turns, plan);
    }
  }

  void render(const RowBatch& batch, const PlanRow& row, std::uint64_t /*epoch*/, Example& example,
              Counts& counts) override {
    for (const TokenRange& turn : batch.plan.ranges_of(row)) {
      append_widened(example.ids, batch.ids_of(turn, id_bytes_), id_bytes_);
      example.ids.push_back(eos_);
      const auto number = static_cast<std::uint32_t>(example.segments.size());
      const bool learned = number > 0 && has_weight(turn);
      example.end_segment(options_.turns.count == Turns::multi ? number : 0, learned ? weight_of(turn) : 0);
      counts[Counter::learned_tokens] += learned ? turn.length + 1 : 0;
    }
    if (options_.layout == DialogueLayout::dialogpt) shift(example);
  }

 private:
  void plan_dialogue(std::span<const TokenRange> turns, Plan& plan) const {
    const auto count_responses = [](std::span<const TokenRange> list) {
      return list.empty() ? 0
                          : static_cast<std::uint64_t>(std::ranges::count_if(list.subspan(1), has_weight));
    };
    const std::uint64_t responses = count_responses(turns);
    std::uint64_t planned = 0;
    const auto emit = [&](std::size_t first, std::size_t end) {
      while (end > first && !has_weight(turns[end - 1])) --end;
      if (end - first < 2) return;
      plan.add({}, turns.subspan(first, end - first));
      planned += count_responses(turns.subspan(first, end - first));
    };
    const auto size_of = [&](std::size_t turn) { return std::uint64_t{turns[turn].length} + 1; };

    std::size_t first = 0;
    std::uint64_t size = 0;
    for (std::size_t turn = 0; turn < turns.size(); ++turn) {
      size += size_of(turn);
      if (size <= capacity_) continue;
      emit(first, turn);
      // Start again from the turn before this one, from this one, or after it: whichever first fits.
      first = turn > first ? turn - 1 : turn;
      size = size_of(turn) + (first < turn ? size_of(first) : 0);
      while (size > capacity_) size -= size_of(first++);
    }
    emit(first, turns.size());

    if (responses == 0) {
      ++plan.skipped[Counter::short_documents];
    } else if (planned == 0) {
      ++plan.skipped[Counter::long_documents];
    } else {
      plan.skipped[Counter::dropped_responses] += responses - planned;
    }
  }

  /// DialoGPT's labels, types and weights describe the token that follows.
  void shift(Example& example) const {
    example.next_ids.append(std::span<const TokenId>(example.ids).subspan(1));
    for (Segment& segment : example.segments) --segment.end;
    if (pads_records(options_)) {
      example.ids.resize(example.ids.size() - 1);
      while (example.length() % record_multiple != 0) example.ids.push_back(0);
    }
    while (example.next_ids.size() < example.ids.size()) example.next_ids.push_back(0);
    example.end_segment(0, 0);
  }

  DialogueOptions options_;
  std::uint32_t capacity_;  ///< For the turns, each with its end token.
  TokenId eos_;
  unsigned id_bytes_;
  Layout layout_;
};

}  // namespace

void DialogueOptions::declare(OptionTable& table) {
  table.choice("turns", turns.count, {"multi", "single"},
               "multi cuts a line's context into turns at each \" EOS \". single keeps it whole.");
  table.flag(
      "turn-weights", turns.weighted,
      "Whether a number that starts a turn is its weight, with 0 for a turn not to learn. By default it "
      "is text, and a line whose turns all start with 0.0 or 1.0 is refused.");
  table.flag("reverse", reverse, "Reverse the order of the turns.");
  table.flag("two-turn", two_turn, "Keep only the first two turns, after any reversal.");
  table.choice("layout", layout, {"tokenloom", "hf", "dialogpt"},
               "The fields' names and types. dialogpt has ragged rows and shifted labels.");
}

void DialogueOptions::settle(const DatasetOptions& dataset) const {
  const std::uint32_t least = pads_records(*this) ? record_multiple : 4;
  if (dataset.max_length < least)
    throw Error(ErrorCode::bad_option, concat("--max-length must be at least ", least, ", for two turns"));
}

std::unique_ptr<Objective> make_dialogue(const Tokenizer& tokenizer, const DatasetOptions& dataset,
                                         const DialogueOptions& options) {
  return std::make_unique<Dialogue>(tokenizer, dataset, options);
}

}  // namespace tokenloom
