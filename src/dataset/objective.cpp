#include "dataset/objective.hpp"

#include "base/limits.hpp"

namespace tokenloom {

void DatasetOptions::declare(OptionTable& table) {
  table.integer("max-length", max_length, 1, max_example_length,
                "Tokens in an example, special ones included.");
  table.integer("seed", seed, 0, UINT64_MAX, "Decides every random choice.");
  table.flag("shuffle", shuffle, "Mix the examples. --no-shuffle keeps the corpus's order.");
  table.integer("window-tokens", window_tokens, 256, 1U << 30,
                "Tokens that are paired, packed and shuffled together. Memory follows this, not the corpus.");
}

TokenId padding_id(const Tokenizer& tokenizer) {
  for (const Role role : {Role::pad, Role::eos}) {
    if (const std::optional<TokenId> id = tokenizer.find_role(role)) return *id;
  }
  return tokenizer.role(Role::sep);
}

void render_columns(Objective& objective, const RowBatch& batch, std::uint64_t epoch, Columns& columns,
                    Counts& counts) {
  const Layout& layout = objective.layout();
  columns.resize(layout.size());
  for (std::size_t field = 0; field < layout.size(); ++field) {
    columns[field].clear();
    columns[field].values.reserve(batch.plan.rows.size() * layout[field].row_bytes());
  }
  Example example;
  for (const PlanRow& row : batch.plan.rows) {
    example.clear();
    example.number = row.number;
    objective.render(batch, row, epoch, example, counts);
    ++counts[Counter::examples];
    counts[Counter::example_tokens] += example.ids.size();
    counts[Counter::truncated_examples] += row.truncated_tokens > 0 ? 1U : 0U;
    counts[Counter::truncated_tokens] += row.truncated_tokens;
    for (std::size_t field = 0; field < layout.size(); ++field) columns[field].append(layout[field], example);
  }
}

}  // namespace tokenloom
