#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "train/token_pair.hpp"
#include "train/word_counts.hpp"

namespace tokenloom {

/// The corpus's words as token ids, in which it finds and joins the commonest pair.
class Merger {
 public:
  struct Settings {
    std::array<std::uint32_t, 256> byte_ids;
    std::uint32_t id_limit;  ///< Above every id that will be used.
    std::uint64_t min_count;
  };

  static std::unique_ptr<Merger> create(WordCounts words, const Settings& settings);
  virtual ~Merger() = default;

  /// Empty if no pair occurs `min_count` times. Otherwise call `join` next.
  virtual std::optional<TokenPair> choose() = 0;
  /// Replaces the chosen pair with `id`, which no word holds yet, from left to right.
  virtual void join(std::uint32_t id) = 0;
};

}  // namespace tokenloom
