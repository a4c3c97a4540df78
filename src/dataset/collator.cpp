#include "dataset/collator.hpp"

#include <algorithm>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "tokenizer/hash.hpp"

namespace tokenloom {
namespace {

Masker make_masker(const std::shared_ptr<const Tokenizer>& tokenizer, CollatorOptions& options) {
  MlmOptions& mlm = options.mlm;
  if (mlm.mask == MaskUnit::none)
    throw Error(ErrorCode::bad_option, "a collator's --mask must be token, word or ngram");
  mlm.max_predictions = mlm.max_predictions.value_or(mlm.mask_probability > 0 ? max_example_length : 0);
  mlm.settle(options.dataset);
  return {tokenizer, mlm.mask, mlm.mask_probability, *mlm.max_predictions, mlm.spans};
}

}  // namespace

OptionTable CollatorOptions::table() {
  OptionTable table;
  mlm.declare(table);
  dataset.declare(table);
  std::vector<std::string> others;
  for (const Option& option : table.options()) {
    if (!option.name.starts_with("mask") && !option.name.contains("ngram") && option.name != "seed")
      others.push_back(option.name);
  }
  for (const std::string& name : others) table.remove(name);
  table.integer("max-predictions", mlm.max_predictions, 1, max_example_length,
                "The most tokens to predict in a row. By default there is no limit.");
  return table;
}

Collator::Collator(std::shared_ptr<const Tokenizer> tokenizer, CollatorOptions options)
    : tokenizer_(std::move(tokenizer)),
      seed_(options.dataset.seed),
      masker_(make_masker(tokenizer_, options)) {}

void Collator::mask(const Row& row, std::uint64_t round) {
  const std::size_t width = row.ids.size();
  if (width > max_example_length) throw Error(ErrorCode::limit, "a row passes the limit of 2^24 tokens");
  const std::uint64_t vocabulary_size = tokenizer_->size();
  const TokenId barred = tokenizer_->role(Role::mask);
  example_.clear();
  TokenId* ids = example_.ids.room(width);
  places_.resize(width);
  std::size_t length = 0;
  for (std::size_t place = 0; place < width; ++place) {
    const std::int64_t id = row.ids[place];
    if (static_cast<std::uint64_t>(id) >= vocabulary_size) [[unlikely]] {
      throw Error(ErrorCode::bad_input,
                  concat("a row holds the id ", id, ", but the tokenizer has only ", vocabulary_size,
                         " tokens; use the tokenizer that made the ids"));
    }
    ids[length] = row.special.empty() || row.special[place] == 0 ? static_cast<TokenId>(id) : barred;
    places_[length] = static_cast<std::uint32_t>(place);
    length += row.attention[place] != 0 ? 1U : 0U;
  }
  example_.ids.resize(length);
  std::ranges::fill(row.labels, ignored_label);
  if (length == 0) return;

  Random random(seed_, Purpose::mask, {hash_token_bytes(bytes_of(example_.ids)), round});
  Counts unused;
  masker_.mask(example_, random, unused);
  for (const std::uint32_t position : example_.masked_positions) {
    const std::uint32_t place = places_[position];
    row.labels[place] = std::exchange(row.ids[place], example_.ids[position]);
  }
}

}  // namespace tokenloom
