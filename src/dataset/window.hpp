#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "dataset/plan.hpp"
#include "store/token_store.hpp"

namespace tokenloom {

/// The extents that are paired, packed and shuffled together.
struct WindowShare {
  std::vector<std::size_t> extents;  ///< Ascending.
  /// Where those hold only one document: an extent with another, which gives partners but no examples of its
  /// own.
  std::optional<std::size_t> borrowed{};
};

/// The size of extent that suits windows of this size.
std::uint32_t extent_tokens_for(std::uint32_t window_tokens);

/// Deals the store's extents into windows of about equal size, none much above `window_tokens`. With a seed
/// they are permuted first, so that each window samples the whole corpus.
std::vector<WindowShare> deal_windows(const TokenStore& store, std::uint32_t window_tokens,
                                      std::optional<std::uint64_t> seed);

/// The part of a document that lies in one extent: all of it, unless it is huge.
struct Passage {
  std::uint64_t document = 0;             ///< Its number in the store.
  std::uint64_t first_sequence = 0;       ///< Its number in the store.
  std::uint64_t origin = 0;               ///< What `starts` count from, among the window's ids.
  const std::uint32_t* starts = nullptr;  ///< Where each sequence starts, and then where the last ends.
  std::uint32_t sequence_count = 0;
  bool borrowed = false;
  const float* weights = nullptr;  ///< Of each sequence, if the store has them.

  std::uint32_t token_count() const { return starts[sequence_count] - starts[0]; }
  /// The tokens of the sequences from `first` up to `end`.
  TokenRange range(std::uint32_t first, std::uint32_t end) const {
    return {origin + starts[first], starts[end] - starts[first]};
  }
  float weight(std::uint32_t sequence) const { return weights != nullptr ? weights[sequence] : 1; }
};

/// A window in memory. Its lengths are all that planning needs; its ids are read only when asked for.
class Window {
 public:
  void load(const TokenStore& store, const WindowShare& share);

  /// In the store's order, so a document's passages are adjacent.
  std::span<const Passage> passages() const { return passages_; }
  const char* ids();

 private:
  void add_extent(const Extent& extent, std::uint64_t origin, bool borrowed);

  const TokenStore* store_ = nullptr;
  std::vector<std::size_t> extents_;
  std::vector<Passage> passages_;
  Buffer<std::uint32_t> starts_;
  Buffer<float> weights_;
  Bytes ids_;
};

}  // namespace tokenloom
