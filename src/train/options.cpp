#include "train/options.hpp"

#include "base/error.hpp"
#include "unicode/utf8.hpp"

namespace tokenloom {

void TrainOptions::declare(OptionTable& table) {
  table.integer("vocab-size", vocab_size, 1, std::uint64_t{1} << 24,
                "Stop at this many entries. The special tokens and the 256 bytes count, and are never cut.");
  table.list("special-token", special_tokens, "S...",
             "Special tokens, which get the first ids in this order.");
  table.integer("min-frequency", min_frequency, 0, UINT64_MAX, "Merge no pair that is rarer than this.");
  table
      .integer("word-budget", word_budget_mib, 1, 2048,
               "Refuse an input whose distinct words take more MiB than this. Training needs about 16 times "
               "their size in memory.")
      .unrecorded();
}

void TrainOptions::check() const {
  for (const std::string& token : special_tokens) {
    if (token.empty()) throw Error(ErrorCode::bad_option, "--special-token must not be empty");
    if (unicode::find_invalid_utf8(token) != std::string_view::npos)
      throw Error(ErrorCode::bad_option, "--special-token must be UTF-8");
  }
}

}  // namespace tokenloom
