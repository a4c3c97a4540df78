#include "job/cache/mapped_dataset.hpp"

#include <cstddef>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "tokenizer/hash.hpp"

namespace tokenloom {
namespace {

template <typename T>
std::span<const T> values_in(std::string_view bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

}  // namespace

MappedDataset::MappedDataset(CacheFile tokens, CacheFile plan, unsigned id_bytes)
    : tokens_(std::move(tokens)),
      plan_(std::move(plan)),
      id_bytes_(id_bytes),
      rows_(values_in<Row>(plan_.index())),
      ranges_(values_in<TokenRange>(plan_.data())) {}

MappedDataset MappedDataset::open(CacheHost& host, const std::string& tokens, const std::string& plan,
                                  unsigned id_bytes) {
  const auto file_at = [&](const std::string& path) {
    if (std::optional<CacheFile> file = CacheFile::open(host, path)) return std::move(*file);
    throw Error(ErrorCode::not_found, "this cache file is missing or damaged; make the dataset again",
                {path});
  };
  CacheFile token_file = file_at(tokens);
  return {std::move(token_file), file_at(plan), id_bytes};
}

std::uint64_t MappedDataset::hash_of(const Row& row, std::span<const TokenRange> ranges, const char* ids,
                                     unsigned id_bytes) {
  std::uint64_t hash = XXH3_64bits(&row, offsetof(Row, hash)) ^ hash_token_bytes(bytes_of(ranges));
  for (const TokenRange& range : ranges) {
    hash = hash * golden_multiplier +
           XXH3_64bits(ids + range.start * id_bytes, std::size_t{range.length} * id_bytes);
  }
  return hash;
}

void MappedDataset::refuse(std::uint64_t index) const {
  throw Error(
      ErrorCode::bad_input,
      concat("the cache is damaged at example ", index, "; delete this file, and make the dataset again"),
      {plan_.path()});
}

std::span<const TokenRange> MappedDataset::ranges_of(std::uint64_t index) const {
  const Row& row = rows_[static_cast<std::size_t>(index)];
  if (row.first_range > ranges_.size() || row.range_count > ranges_.size() - row.first_range) refuse(index);
  const std::span ranges = ranges_.subspan(static_cast<std::size_t>(row.first_range), row.range_count);
  const std::uint64_t token_count = tokens_.data().size() / id_bytes_;
  for (const TokenRange& range : ranges) {
    if (range.start > token_count || range.length > token_count - range.start) refuse(index);
  }
  return ranges;
}

std::string_view MappedDataset::ids_of(const TokenRange& range) const {
  return {tokens_.data().data() + range.start * id_bytes_, std::size_t{range.length} * id_bytes_};
}

void MappedDataset::gather(std::uint64_t index, RowBatch& batch) const {
  const Row& row = rows_[static_cast<std::size_t>(index)];
  const std::span ranges = ranges_of(index);
  const char* all_ids = tokens_.data().data();
  if (row.hash != hash_of(row, ranges, all_ids, id_bytes_)) refuse(index);
  batch.plan.rows.clear();
  batch.plan.ranges.clear();
  batch.ids.clear();
  batch.plan.add({.key = row.key, .number = index, .label = row.label}, ranges);
  for (TokenRange& range : batch.plan.ranges) {
    const std::string_view ids = ids_of(range);
    range.start = batch.ids.size() / id_bytes_;
    batch.ids.append(ids);
  }
}

void MappedDataset::fill(std::span<const std::uint64_t> indices, std::uint64_t epoch,
                         std::span<const Destination> fields, Renderer& renderer) const {
  const Layout& layout = renderer.objective->layout();
  Example& example = renderer.example;
  Counts unused;
  for (std::size_t place = 0; place < indices.size(); ++place) {
    // A row leads to its ranges and they to its tokens: three cache misses, each started a turn earlier.
    const auto row_ahead = [&](std::size_t turns) {
      return indices[std::min(place + turns, indices.size() - 1)];
    };
    __builtin_prefetch(&rows_[static_cast<std::size_t>(row_ahead(3))]);
    if (const std::uint64_t first = rows_[static_cast<std::size_t>(row_ahead(2))].first_range;
        first < ranges_.size())
      __builtin_prefetch(&ranges_[static_cast<std::size_t>(first)]);
    for (const TokenRange& range : ranges_of(row_ahead(1))) {
      const std::string_view soon = ids_of(range).substr(0, 1024);
      for (std::size_t line = 0; line < soon.size(); line += 64) __builtin_prefetch(&soon[line]);
    }

    gather(indices[place], renderer.batch);
    example.clear();
    example.number = indices[place];
    renderer.objective->render(renderer.batch, renderer.batch.plan.rows[0], epoch, example, unused);
    for (std::size_t field = 0; field < layout.size(); ++field) {
      const std::uint32_t count =
          fill_field(layout[field], example, fields[field].rows + place * layout[field].row_bytes());
      if (fields[field].counts != nullptr) fields[field].counts[place] = count;
    }
  }
}

std::vector<std::string_view> MappedDataset::bytes_needed(std::span<const std::uint64_t> indices) const {
  std::vector<std::string_view> parts;
  for (const std::uint64_t index : indices) {
    for (const TokenRange& range : ranges_of(index)) parts.push_back(ids_of(range));
  }
  return parts;
}

}  // namespace tokenloom
