#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/options.hpp"

namespace tokenloom {

struct TrainOptions {
  std::uint32_t vocab_size = 30000;
  std::vector<std::string> special_tokens{};
  std::uint64_t min_frequency = 2;
  std::uint32_t word_budget_mib = 256;

  void declare(OptionTable& table);
  /// Throws bad_option for a special token that no vocabulary can hold.
  void check() const;
};

}  // namespace tokenloom
