#pragma once

#include <span>

#include "dataset/objective.hpp"
#include "job/cache/cache_file.hpp"

namespace tokenloom {

/// A dataset's examples in any order, from two cache files. Opening takes constant time. Immutable.
///
///   tokens   data: all ids, end to end        index: for planning only
///   plan     data: each row's TokenRanges     index: a Row for each example, in the shards' order
class MappedDataset {
 public:
  struct Row {
    std::uint64_t key = 0;
    std::uint64_t first_range = 0;
    std::uint32_t range_count = 0;
    std::uint32_t label = 0;
    /// Of the fields above, the ranges and their tokens. So a file of any size is checked as it is used.
    std::uint64_t hash = 0;
  };

  /// Where one field of a batch goes.
  struct Destination {
    char* rows = nullptr;             ///< Aligned, with the field's `row_bytes` for each example.
    std::uint32_t* counts = nullptr;  ///< If not null, gets how many values each row has.
  };

  /// Scratch space. Each thread needs its own.
  struct Renderer {
    std::unique_ptr<Objective> objective;
    RowBatch batch{};
    Example example{};
  };

  MappedDataset(CacheFile tokens, CacheFile plan, unsigned id_bytes);
  /// For files that `cache_dataset` has made before. Throws if one is missing or damaged.
  static MappedDataset open(CacheHost& host, const std::string& tokens, const std::string& plan,
                            unsigned id_bytes);
  static std::uint64_t hash_of(const Row& row, std::span<const TokenRange> ranges, const char* ids,
                               unsigned id_bytes);

  std::uint64_t size() const { return rows_.size(); }
  const CacheFile& tokens() const { return tokens_; }
  const CacheFile& plan() const { return plan_; }

  /// Renders these examples straight into `fields`, one for each of the layout's. Indices must be below the
  /// size. Throws bad_input if the files are damaged there.
  void fill(std::span<const std::uint64_t> indices, std::uint64_t epoch, std::span<const Destination> fields,
            Renderer& renderer) const;
  /// The mapped tokens that these examples need.
  std::vector<std::string_view> bytes_needed(std::span<const std::uint64_t> indices) const;

 private:
  /// They lie within the tokens.
  std::span<const TokenRange> ranges_of(std::uint64_t index) const;
  std::string_view ids_of(const TokenRange& range) const;
  void gather(std::uint64_t index, RowBatch& batch) const;
  [[noreturn]] void refuse(std::uint64_t index) const;

  CacheFile tokens_;
  CacheFile plan_;
  unsigned id_bytes_;
  std::span<const Row> rows_;
  std::span<const TokenRange> ranges_;
};

}  // namespace tokenloom
