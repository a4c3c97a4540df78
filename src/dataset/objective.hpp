#pragma once

#include <memory>
#include <vector>

#include "base/counts.hpp"
#include "base/json.hpp"
#include "base/options.hpp"
#include "dataset/layout.hpp"
#include "dataset/plan.hpp"
#include "dataset/window.hpp"

namespace tokenloom {

/// What all objectives share.
struct DatasetOptions {
  std::uint32_t max_length = 512;
  std::uint64_t seed = 12345;
  bool shuffle = true;
  std::uint32_t window_tokens = 32'000'000;

  void declare(OptionTable& table);
  std::optional<std::uint64_t> shuffle_seed() const { return shuffle ? std::optional(seed) : std::nullopt; }
};

/// A way to make training examples from tokens, in two steps: a plan, from lengths alone, and then each
/// example as a pure function of its plan row and tokens. It keeps scratch space, so each thread needs its
/// own.
class Objective {
 public:
  virtual ~Objective() = default;

  virtual const Layout& layout() const = 0;
  /// Whether a document must come as sentences.
  virtual bool needs_sentences() const { return false; }
  /// The statistics that it counts beyond examples and their tokens, in the manifest's order.
  virtual std::vector<Counter> counters() const = 0;
  /// Adds the settings that a trainer may look for in a format's own metadata.
  virtual void describe(JsonNode /*settings*/) const {}

  /// Throws bad_input, naming the likely cause, if a store that has tokens cannot give a sound dataset.
  virtual void check(const TokenStore& /*store*/) const {}
  /// Appends the window's rows in the corpus's order.
  virtual void plan(const Window& window, Plan& plan) const = 0;
  /// Renders `row` of `batch` into an empty example.
  virtual void render(const RowBatch& batch, const PlanRow& row, std::uint64_t epoch, Example& example,
                      Counts& counts) = 0;
};

/// The pad token, else the end token, else the separator.
TokenId padding_id(const Tokenizer& tokenizer);

/// Replaces `columns` with the batch's examples.
void render_columns(Objective& objective, const RowBatch& batch, std::uint64_t epoch, Columns& columns,
                    Counts& counts);

}  // namespace tokenloom
