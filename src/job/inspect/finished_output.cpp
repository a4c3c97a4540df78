#include "job/inspect/finished_output.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/concat.hpp"
#include "base/limits.hpp"
#include "job/inspect/sample.hpp"
#include "store/megatron_reader.hpp"

namespace tokenloom {
namespace {

std::string find_manifest(FileSystem& files, const std::string& path) {
  std::vector<std::string> candidates = {path + ".manifest.json", path + ".json"};
  if (path.ends_with(".json")) candidates.push_back(path);
  if (path.ends_with(".bin") || path.ends_with(".idx"))
    candidates.push_back(path.substr(0, path.size() - 3) + "json");
  const bool is_folder = files.status(path).kind == FileStatus::Kind::folder;
  if (is_folder) candidates.insert(candidates.begin(), join_path(path, "manifest.json"));
  for (const std::string& candidate : candidates) {
    if (Manifest::read(files, candidate)) return candidate;
  }
  std::vector<std::string> named = is_folder ? files.list(path) : std::vector<std::string>();
  std::erase_if(named, [](const std::string& name) { return !name.ends_with(".manifest.json"); });
  std::ranges::sort(named);
  if (named.size() == 1 && Manifest::read(files, join_path(path, named[0]))) return join_path(path, named[0]);
  throw Error(ErrorCode::not_found,
              named.size() > 1
                  ? "several outputs are here; name one of " + join(named, ", ")
                  : "there is no readable Tokenloom manifest here; name a folder of shards or a token "
                    "store's prefix, from a run that finished",
              {path});
}

template <typename Enum, std::size_t count>
Enum named_in(const std::array<std::string_view, count>& names, JsonValue name) {
  const auto index =
      static_cast<std::size_t>(std::ranges::find(names, name.text().value_or("")) - names.begin());
  expect_sound(index < count, "the manifest is damaged: it has an unknown type, content or format");
  return static_cast<Enum>(index);
}

Layout read_layout(JsonValue root) {
  Layout layout;
  root["fields"].each_member([&](std::string_view name, JsonValue entry) {
    Field field{std::string(name), named_in<Content>(content_names, root["contents"][name]),
                named_in<DataType>(data_type_names, entry["dtype"])};
    const std::optional<std::uint64_t> width = entry["shape"].at(0).count();
    field.shape = entry["shape"].size() == 0 ? Shape::scalar : width ? Shape::padded : Shape::ragged;
    const std::uint64_t most =
        field.is_scalar() ? 1 : width.value_or(root["options"]["max_length"].count().value_or(0));
    expect_sound(most <= 2 * max_example_length &&
                     (field.content < Content::label || (most == 1 && !field.is_ragged())),
                 "the manifest is damaged: a field has an impossible shape");
    field.width = static_cast<std::uint32_t>(most);
    layout.push_back(std::move(field));
  });
  expect_sound(layout.empty() || std::ranges::count(layout, Content::ids, &Field::content) > 0,
               "the manifest is damaged: no field holds ids");
  return layout;
}

/// The lowest and highest value that a field may hold. Labels may also be negative padding.
std::pair<double, double> range_of(Content content, double vocabulary_size, double length) {
  constexpr double most = std::numeric_limits<float>::max();
  switch (content) {
    case Content::ids:
    case Content::masked_ids:
      return {0, vocabulary_size - 1};
    case Content::masked_labels:
    case Content::labels:
    case Content::next_labels:
      return {ignored_label, vocabulary_size - 1};
    case Content::positions:
    case Content::segment_positions:
    case Content::masked_positions:
      return {0, length - 1};
    case Content::segment_types:
      return {0, std::max(length, 255.0)};
    case Content::length:
      return {1, length};
    case Content::weights:
      return {-most, most};
    case Content::number:
      return {0, most};
    default:
      return {0, 1};
  }
}

}  // namespace

FinishedOutput::FinishedOutput(FileSystem& files, const std::string& path)
    : files_(files),
      manifest_path_(find_manifest(files, path)),
      folder_(parent_folder(manifest_path_)),
      manifest_(Manifest::read(files, manifest_path_).value()),
      outcome_(manifest_.outcome()),
      layout_(read_layout(manifest_.root())),
      vocabulary_size_(
          static_cast<std::uint32_t>(manifest_.root()["tokenizer"]["size"].count().value_or(0))) {
  const auto is_inside = [](const FileRecord& file) { return !file.name.contains('/'); };
  expect_sound(!outcome_.files.empty() && std::ranges::all_of(outcome_.files, is_inside),
               "the manifest is damaged: it lists no files, or some in other folders");
}

std::vector<std::span<const FileRecord>> FinishedOutput::shards() const {
  std::vector<std::span<const FileRecord>> shards;
  for (const FileRecord& file : outcome_.files) {
    if (file.examples || shards.empty()) shards.emplace_back(&file, 0);
    shards.back() = {shards.back().data(), shards.back().size() + 1};
  }
  return shards;
}

void FinishedOutput::check(const Record& record) const {
  const std::size_t length = find_row(layout_, record, Content::ids)->size();
  const std::vector<double>* chosen = find_row(layout_, record, Content::masked_positions);
  for (std::size_t index = 0; index < layout_.size(); ++index) {
    const Field& field = layout_[index];
    const std::vector<double>& values = record[index];
    std::size_t expected = field.width;
    if (field.is_ragged())
      expected =
          std::min(expected, chosen && field.content >= Content::masked_positions ? chosen->size() : length);
    if (values.size() != expected)
      throw Error(ErrorCode::bad_input,
                  concat(field.name, " has ", values.size(), " values, not ", expected));
    const auto [lowest, highest] = range_of(field.content, vocabulary_size_, static_cast<double>(length));
    for (const double value : values) {
      if (value >= lowest && value <= highest) [[likely]]
        continue;
      const auto shown = [](double number) {
        return std::abs(number) < 1e18 && number == std::floor(number)
                   ? concat(static_cast<std::int64_t>(number))
                   : std::to_string(number);
      };
      throw Error(ErrorCode::bad_input, concat(field.name, " holds ", shown(value), ", outside ",
                                               shown(lowest), " to ", shown(highest)));
    }
  }
}

void FinishedOutput::read_shard(std::span<const FileRecord> shard,
                                const std::function<bool(const Record&)>& visit) const {
  static constexpr std::array readers = {read_npz,        read_json_lines, read_npy,    read_tfrecord,
                                         read_mindrecord, read_shelve,     read_parquet};
  static_assert(readers.size() == container_names.size());
  const auto container = named_in<Container>(container_names, manifest_.options()["format"]);
  StoredShard stored{{},
                     layout_,
                     shard[0].examples.value_or(0),
                     manifest_.options()["compress"].flag() == true,
                     &files_,
                     path_of(shard[0])};
  for (const FileRecord& file : shard) stored.files.push_back(files_.open(path_of(file)));

  std::optional<std::uint64_t> reading;
  try {
    const std::size_t least_files = container == Container::npy      ? layout_.size()
                                    : container == Container::shelve ? 2
                                                                     : 1;
    expect_sound(shard.size() >= least_files, "the manifest lists too few of this shard's files");
    const std::unique_ptr<ShardReader> reader = readers.at(static_cast<std::size_t>(container))(stored);
    Record record(layout_.size());
    for (reading = 0; reader->next(record); ++*reading) {
      check(record);
      if (!visit(record)) return;
      for (std::vector<double>& values : record) values.clear();
    }
    const std::uint64_t found = *std::exchange(reading, std::nullopt);
    expect_sound(found == stored.row_count, concat("it has ", found, " examples, not ", stored.row_count));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::bad_input) throw;
    throw Error(error.code(), reading ? concat("example ", *reading, ": ", error.cause()) : error.cause(),
                {path_of(shard[0])});
  }
}

void FinishedOutput::read_store(const std::function<bool(const TokenBatch&)>& visit) const {
  const std::string bin = path_of(outcome_.files.front());
  MegatronReader reader(files_, bin.substr(0, bin.rfind('.')), {vocabulary_size_});
  for (TokenBatch batch; reader.next(batch) && visit(batch);) {
  }
}

}  // namespace tokenloom
