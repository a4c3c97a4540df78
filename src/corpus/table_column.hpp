#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/codecs.hpp"

namespace tokenloom {

/// One value in Arrow's memory. What the library leaves unchecked is checked here, and throws bad_input.
class ArrowValue {
 public:
  ArrowValue(const ArrowSchema& type, const ArrowArray& array, std::int64_t index);

  static bool is_text(const ArrowSchema& type);
  static bool is_list(const ArrowSchema& type);

  bool is_null() const;
  // Each is for a value of that type that is not null.
  ArrowValue member(std::size_t number) const {
    return {*type_.children[number], *array_.children[number], at_};
  }
  /// Empty if a dictionary holds a null for it.
  std::optional<std::string_view> text() const;
  /// For any integer or floating-point type but half floats.
  double number() const;
  /// Calls `visit(ArrowValue)`.
  template <typename Visit>
  void each_element(const Visit& visit) const {
    for (auto [index, end] = element_range(); index < end; ++index)
      visit(ArrowValue(*type_.children[0], *array_.children[0], index));
  }

 private:
  template <typename T>
  T load(std::size_t buffer, std::int64_t index) const;
  std::pair<std::int64_t, std::int64_t> offsets(bool wide) const;
  std::pair<std::int64_t, std::int64_t> element_range() const;
  std::string_view viewed_text() const;

  const ArrowSchema& type_;
  const ArrowArray& array_;
  std::int64_t at_;  ///< The array's own offset included.
};

/// Goes through one column of a Parquet or Arrow file, row by row. Its errors have no position.
class TableColumn {
 public:
  TableColumn(FileSystem& files, const std::string& path);

  /// A struct of the columns.
  const ArrowSchema& schema() const { return *schema_; }
  /// The number of rows before a row group whose size shows that `field` passes the limit on a document.
  std::optional<std::uint64_t> find_long_rows(const std::string& field);
  /// How much of the file the rows so far make up, from 0 to 1.
  double share_taken() const;

  /// `column` must stay the same. The value lasts until the next call; empty at the end.
  std::optional<ArrowValue> next(std::size_t column);
  /// Says how large the last value was, so that batches can be kept to about a megabyte.
  void count_bytes(std::size_t byte_count) { batch_bytes_ += byte_count; }

 private:
  std::unique_ptr<TableSource> source_;
  ArrowOwner<ArrowSchema> schema_;
  ArrowOwner<ArrowArray> batch_;
  std::int64_t row_count_ = -1;  ///< Negative if the file does not say.
  double share_before_batch_ = 0;
  std::uint64_t rows_taken_ = 0;
  std::int64_t row_ = 0;
  std::uint64_t batch_bytes_ = 0;
  bool ended_ = false;
};

}  // namespace tokenloom
