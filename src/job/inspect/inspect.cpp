#include "job/inspect/inspect.hpp"

#include <algorithm>

#include "base/concat.hpp"
#include "base/figures.hpp"
#include "job/inspect/finished_output.hpp"

namespace tokenloom {
namespace {

constexpr std::uint64_t most_measured_tokens = 50'000'000;
constexpr std::uint64_t most_measured_rows = 100'000;
constexpr std::uint64_t bin_count = 8;

std::string shown(JsonValue value) {
  if (const std::optional<bool> flag = value.flag()) return *flag ? "yes" : "no";
  if (const std::optional<std::uint64_t> count = value.count()) return concat(*count);
  if (const std::optional<double> number = value.number()) return format_number(*number);
  std::vector<std::string> items;
  value.each_element([&](JsonValue item) { items.emplace_back(item.text().value_or("")); });
  return value.is_array() ? join(items, " ") : std::string(value.text().value_or(""));
}

std::string describe_files(const std::vector<FileRecord>& files) {
  return concat(files.empty() ? "" : files[0].name,
                files.size() > 1 ? concat(" and ", files.size() - 1, " more") : "", ", ", total_size(files));
}

std::vector<Inspection::Section> describe(const FinishedOutput& output) {
  const JsonValue root = output.manifest().root();
  Inspection::Section job{"Job",
                          {{"command", shown(root["job"])},
                           {"inputs", describe_files(output.outcome().inputs)},
                           {"files", describe_files(output.outcome().files)}}};
  if (root["tokenizer"]) {
    job.lines.push_back({"tokenizer", concat(counted(output.vocabulary_size(), "token"), ", fingerprint ",
                                             output.manifest().tokenizer_fingerprint())});
  }
  Inspection::Section options{"Options", {}};
  root["options"].each_member([&](std::string_view key, JsonValue value) {
    std::string flag = concat("--", key);
    std::ranges::replace(flag, '_', '-');
    if (!shown(value).empty()) options.lines.push_back({flag, shown(value)});
  });
  Inspection::Section fields{"Fields", {}};
  for (const Field& field : output.layout()) {
    const std::string shape = field.is_ragged() ? ", ragged" : concat('[', field.width, ']');
    fields.lines.push_back({field.name, concat(name_of(field.type), field.is_scalar() ? "" : shape)});
  }
  Inspection::Section statistics{"Statistics", {}};
  root["statistics"].each_member([&](std::string_view key, JsonValue value) {
    statistics.lines.push_back({std::string(key), grouped(value.count().value_or(0))});
  });
  std::vector sections = {job, options, fields, statistics};
  std::erase_if(sections, [](const Inspection::Section& section) { return section.lines.empty(); });
  return sections;
}

/// Equal bins up to `most`; for a store, whose lengths have no bound, each twice as wide as the last.
std::vector<LengthBin> bin_lengths(const std::vector<std::uint64_t>& lengths,
                                   std::optional<std::uint64_t> most) {
  std::vector<LengthBin> bins;
  if (lengths.empty()) return bins;
  const std::uint64_t longest = std::max(most.value_or(0), std::ranges::max(lengths));
  const std::uint64_t width = (longest + bin_count - 1) / bin_count;
  for (std::uint64_t low = 1; low <= longest; low = bins.back().longest + 1)
    bins.push_back({low, most ? std::min(low + width - 1, longest) : 2 * low - 1});
  for (const std::uint64_t length : lengths) {
    if (length > 0) ++std::ranges::lower_bound(bins, length, {}, &LengthBin::longest)->count;
  }
  return bins;
}

/// Takes examples in order until it has measured and decoded enough.
class Survey {
 public:
  Survey(const InspectOptions& options, const Tokenizer* tokenizer, Inspection& inspection)
      : options_(options), tokenizer_(tokenizer), samples_(inspection.samples) {}

  /// Returns whether it wants more. `record` is called only if the example is to be decoded.
  template <typename MakeRecord>
  bool take(std::uint64_t length, const Layout& layout, const MakeRecord& record) {
    if (is_measuring()) {
      lengths_.push_back(length);
      measured_tokens_ += length;
    }
    if (seen_++ >= options_.first && is_decoding())
      samples_.push_back(decode_sample(layout, record(), *tokenizer_));
    return wants_more();
  }
  /// Passes over a shard unread, unless something in it is wanted.
  bool skips(std::uint64_t examples) {
    if (is_measuring() || (is_decoding() && seen_ + examples > options_.first)) return false;
    seen_ += examples;
    return true;
  }
  bool wants_more() const { return is_measuring() || is_decoding(); }
  const std::vector<std::uint64_t>& lengths() const { return lengths_; }

 private:
  bool is_measuring() const {
    return lengths_.size() < most_measured_rows && measured_tokens_ < most_measured_tokens;
  }
  bool is_decoding() const { return tokenizer_ != nullptr && samples_.size() < options_.examples; }

  const InspectOptions& options_;
  const Tokenizer* tokenizer_;
  std::vector<Sample>& samples_;
  std::vector<std::uint64_t> lengths_;
  std::uint64_t measured_tokens_ = 0;
  std::uint64_t seen_ = 0;
};

void survey_store(const FinishedOutput& output, Survey& survey) {
  const Layout layout = {{"ids"}};
  output.read_store([&](const TokenBatch& batch) {
    std::string_view rest = bytes_of(batch.sequences.ids);
    for (const std::uint32_t length : batch.sequences.lengths) {
      const std::string_view ids = split_off(rest, std::uint64_t{length} * sizeof(TokenId));
      survey.take(length, layout, [&] {
        Record record(1);
        append_raw_values(ids, DataType::int32, record[0]);
        return record;
      });
    }
    return survey.wants_more();
  });
}

}  // namespace

OptionTable InspectOptions::table() {
  OptionTable table;
  table.group("Main");
  table.list("inputs", inputs, "DIR", "A folder of shards, a token store's prefix, or a manifest.");
  table.text("tokenizer", tokenizer, "T",
             "The one that made it. Without it only the first two examples can be shown.");
  table.integer("examples", examples, 0, 10'000, "How many examples to show.");
  table.integer("first", first, 0, UINT64_MAX, "The number of the first example to show.");
  table.group("Tokenizer");
  tokens.declare(table);
  return table;
}

Inspection inspect(FileSystem& files, const std::string& path, const InspectOptions& options,
                   const Tokenizer* tokenizer) {
  const FinishedOutput output(files, path);
  if (tokenizer != nullptr && tokenizer->fingerprint() != output.manifest().tokenizer_fingerprint())
    throw Error(ErrorCode::bad_tokenizer,
                "this output was made with another tokenizer, or other options for it", {path});
  Inspection inspection;
  inspection.sections = describe(output);

  const Layout& layout = output.layout();
  if (layout.empty() && !output.is_store()) return inspection;
  Survey survey(options, tokenizer, inspection);
  if (layout.empty()) {
    survey_store(output, survey);
  } else {
    for (const std::span<const FileRecord> shard : output.shards()) {
      if (survey.skips(shard[0].examples.value_or(0))) continue;
      output.read_shard(shard, [&](const Record& record) {
        return survey.take(length_of(layout, record), layout, [&] { return record; });
      });
    }
  }
  const std::uint64_t total =
      output.outcome().counts[layout.empty() ? Counter::sequences : Counter::examples];
  const std::uint64_t measured = survey.lengths().size();
  const std::string all = counted(total, layout.empty() ? "sequence" : "example");
  inspection.lengths_title =
      concat("Lengths of ", measured < total ? concat("the first ", grouped(measured), " of ") : "", all);
  inspection.lengths = bin_lengths(survey.lengths(), output.manifest().options()["max_length"].count());

  const std::vector<Sample>& kept = output.outcome().samples;
  for (std::uint64_t index = options.first;
       tokenizer == nullptr && index < kept.size() && inspection.samples.size() < options.examples; ++index) {
    inspection.samples.push_back(kept[static_cast<std::size_t>(index)]);
  }
  if (inspection.samples.size() < options.examples) {
    const bool more_exist = options.first < total && inspection.samples.size() < total - options.first;
    inspection.note =
        more_exist ? "Pass --tokenizer to decode more." : concat("That is the end of ", all, '.');
  }
  return inspection;
}

}  // namespace tokenloom
