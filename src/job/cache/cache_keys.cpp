#include "job/cache/cache_keys.hpp"

#include <algorithm>
#include <array>

#include "base/concat.hpp"
#include "tokenizer/hash.hpp"

namespace tokenloom {
namespace {

constexpr auto rendering_options =
    std::to_array<std::string_view>({"mask", "mask-probability", "max-predictions", "ngram-lengths",
                                     "max-ngram", "epoch", "pad", "document-ids"});
constexpr auto planning_options = std::to_array<std::string_view>(
    {"pairs", "short-probability", "dupe-factor", "layout", "max-length", "seed", "shuffle", "window-tokens",
     "packing", "truncate", "append-eos", "reverse", "two-turn"});

std::string facts_without(JobOptions& options, const Tokenizer& tokenizer,
                          std::span<const std::string_view> left_out) {
  std::string facts = concat(name_of(options.kind), ' ', tokenizer.fingerprint());
  for (const Role role : all_roles) facts += concat(' ', tokenizer.find_role(role).value_or(UINT32_MAX));
  const OptionTable table = options.table();
  for (const Option& option : table.options()) {
    if (!option.recorded || std::ranges::count(rendering_options, option.name) > 0 ||
        std::ranges::count(left_out, option.name) > 0) {
      continue;
    }
    const std::string value = option.get();
    facts += concat(' ', option.name, ' ', value.size(), ':', value);
  }
  return facts;
}

}  // namespace

std::string token_facts(JobOptions options, const Tokenizer& tokenizer) {
  std::string facts = facts_without(options, tokenizer, planning_options);
  if (options.validation_fraction > 0) facts += concat(" held out by ", options.dataset.seed);
  return facts;
}

std::string plan_facts(JobOptions options, const Tokenizer& tokenizer) {
  // A template's length decides how many tokens fit in a row.
  return concat(facts_without(options, tokenizer, {}), ' ', tokenizer.template_prefix().size(), ' ',
                tokenizer.template_suffix().size(), ' ', tokenizer.pair_template().size());
}

std::string name_for(std::string_view facts) {
  const XXH128_hash_t hash = XXH3_128bits(facts.data(), facts.size());
  return to_hex(hash.high64, 16) + to_hex(hash.low64, 16);
}

}  // namespace tokenloom
