#include "job/manifest.hpp"

#include <algorithm>
#include <charconv>

#include "base/compact_build.hpp"
#include "base/concat.hpp"

namespace tokenloom {
namespace {

constexpr std::string_view format_name = "tokenloom";
constexpr std::uint64_t format_version = 1;
constexpr std::uint64_t largest_manifest = std::uint64_t{1} << 30;

std::string respelt(std::string_view name, char from, char to) {
  std::string out(name);
  std::ranges::replace(out, from, to);
  return out;
}

void write_options(const OptionTable& table, JsonNode node) {
  for (const Option& option : table.options()) {
    if (!option.recorded) continue;
    const std::string key = respelt(option.name, '-', '_');
    const std::string value = option.get();
    if (option.kind == OptionKind::list) {
      const JsonNode items = node.array(key);
      for (const std::string& item : option.items()) items.text({}, item);
    } else if (value.empty()) {
      node.null(key);
    } else if (option.kind == OptionKind::flag) {
      node.flag(key, value == "true");
    } else if (option.kind == OptionKind::integer) {
      node.count(key, std::stoull(value));
    } else if (option.kind == OptionKind::number) {
      node.number(key, parse_number(value).value_or(0));
    } else {
      node.text(key, value);
    }
  }
}

void write_tokenizer(const Tokenizer& tokenizer, JsonNode node) {
  node.text("fingerprint", tokenizer.fingerprint());
  node.count("size", tokenizer.size());
  const JsonNode ids = node.object("special_ids");
  for (const Role role : all_roles) {
    if (const std::optional<TokenId> id = tokenizer.find_role(role)) ids.count(name_of(role), *id);
  }
}

void write_fields(const Layout& layout, JsonNode node) {
  for (const Field& field : layout) {
    const JsonNode entry = node.object(field.name);
    entry.text("dtype", name_of(field.type));
    const JsonNode shape = entry.array("shape");
    if (!field.is_scalar()) field.is_ragged() ? shape.null({}) : shape.count({}, field.width);
  }
}

void write_files(const std::vector<FileRecord>& records, JsonNode node) {
  for (const FileRecord& record : records) {
    const JsonNode entry = node.object();
    entry.text("name", record.name);
    entry.count("bytes", record.checksum.byte_count);
    entry.text("crc32", to_hex(record.checksum.crc, 8));
    if (record.examples) entry.count("examples", *record.examples);
    if (record.held_out) entry.text("split", "validation");
  }
}

std::vector<FileRecord> read_files(JsonValue entries) {
  std::vector<FileRecord> records;
  entries.each_element([&](JsonValue entry) {
    FileRecord record{std::string(entry["name"].text().value_or("")), {}, entry["examples"].count()};
    record.held_out = entry["split"].text() == "validation";
    record.checksum.byte_count = entry["bytes"].count().value_or(0);
    const std::string_view crc = entry["crc32"].text().value_or("");
    std::from_chars(crc.data(), crc.data() + crc.size(), record.checksum.crc, 16);
    records.push_back(std::move(record));
  });
  return records;
}

}  // namespace

std::string write_manifest(JobOptions options, const Tokenizer* tokenizer, const Objective* objective,
                           const Outcome& outcome) {
  const JsonWriter writer;
  const JsonNode root = writer.root();
  root.text("format", format_name);
  root.count("version", format_version);
  root.text("job", name_of(options.kind));
  write_options(options.table(), root.object("options"));
  if (tokenizer != nullptr) write_tokenizer(*tokenizer, root.object("tokenizer"));
  write_files(outcome.inputs, root.array("inputs"));
  if (objective != nullptr) {
    write_fields(objective->layout(), root.object("fields"));
    const JsonNode contents = root.object("contents");
    for (const Field& field : objective->layout()) contents.text(field.name, name_of(field.content));
  } else if (tokenizer != nullptr) {
    const Counts& counts = outcome.counts;
    const bool given_whole =
        options.corpus.sentences == SentenceRule::given &&
        counts[Counter::sequences] + counts[Counter::empty_documents] == counts[Counter::documents];
    root.text("sequences", options.corpus.sentences && !given_whole ? "sentences" : "documents");
  }
  write_files(outcome.files, root.array("files"));

  std::vector<Counter> counters = {Counter::documents,      Counter::sequences,   Counter::tokens,
                                   Counter::unknown_tokens, Counter::bad_records, Counter::empty_documents,
                                   Counter::empty_sentences};
  if (options.kind == JobKind::train) {
    counters = {Counter::documents,      Counter::bad_records, Counter::text_bytes,        Counter::words,
                Counter::distinct_words, Counter::merges,      Counter::vocabulary_entries};
  }
  const auto add = [&](const std::vector<Counter>& more) {
    counters.insert(counters.end(), more.begin(), more.end());
  };
  if (options.corpus.records != Records::documents)
    add({Counter::blank_lines, Counter::header_rows, Counter::quoted_lines});
  if (objective != nullptr) {
    add({Counter::examples, Counter::example_tokens});
    add(objective->counters());
  }
  if (options.validation_fraction > 0) add({Counter::validation_documents, Counter::validation_examples});
  const JsonNode statistics = root.object("statistics");
  for (const Counter counter : counters) statistics.count(name_of(counter), outcome.counts[counter]);
  if (objective != nullptr) {
    const JsonNode samples = root.array("samples");
    for (const Sample& sample : outcome.samples) write_sample(sample, samples.object());
  }
  return writer.pretty();
}

std::optional<Manifest> Manifest::parse(std::string_view text, const std::string& path) {
  std::optional<Manifest> manifest;
  try {
    manifest = Manifest(JsonDocument(text, path, ErrorCode::bad_input));
  } catch (const Error&) {
    return std::nullopt;
  }
  const JsonValue root = manifest->document_.root();
  if (root["format"].text() != format_name) return std::nullopt;
  if (root["version"].count() != format_version) {
    throw Error(ErrorCode::unsupported,
                "a later release of Tokenloom wrote this manifest; upgrade to read it", {path});
  }
  return manifest;
}

std::optional<Manifest> Manifest::read(FileSystem& files, const std::string& path) {
  const FileStatus status = files.status(path);
  if (status.kind != FileStatus::Kind::file || status.byte_count > largest_manifest) return std::nullopt;
  return unless_gone([&] { return parse(read_whole_file(files, path, largest_manifest), path); });
}

bool Manifest::starts_at(FileSystem& files, const std::string& path) {
  const std::string opening = concat("{\n  \"format\": \"", format_name, "\",");
  if (is_compact_build() || !path.ends_with(".json") || files.status(path).kind != FileStatus::Kind::file)
    return false;
  std::string start(opening.size(), '\0');
  files.open(path)->read(0, start);
  return start == opening;
}

Outcome Manifest::outcome() const {
  const JsonValue root = document_.root();
  Outcome outcome;
  outcome.inputs = read_files(root["inputs"]);
  outcome.files = read_files(root["files"]);
  root["samples"].each_element([&](JsonValue sample) { outcome.samples.push_back(read_sample(sample)); });
  for (std::size_t index = 0; index < counter_names.size(); ++index) {
    outcome.counts[static_cast<Counter>(index)] =
        root["statistics"][counter_names[index]].count().value_or(0);
  }
  return outcome;
}

std::string_view Manifest::tokenizer_fingerprint() const {
  return document_.root()["tokenizer"]["fingerprint"].text().value_or("");
}

bool Manifest::holds_sentences() const { return document_.root()["sequences"].text() == "sentences"; }

std::optional<std::string> Manifest::setup_difference(const Manifest& other) const {
  const JsonValue ours = document_.root();
  const JsonValue theirs = other.document_.root();
  if (!ours["job"].equals(theirs["job"])) return "another command";
  if (ours["tokenizer"] && !ours["tokenizer"].equals(theirs["tokenizer"])) return "another tokenizer";
  std::optional<std::string> difference;
  ours["options"].each_member([&](std::string_view key, JsonValue value) {
    if (!difference && !value.equals(theirs["options"][key]))
      difference = "another --" + respelt(key, '_', '-');
  });
  return difference;
}

std::optional<std::string> input_difference(std::span<const FileRecord> ours,
                                            std::span<const FileRecord> theirs) {
  const auto [our, their] = std::ranges::mismatch(ours, theirs, [](const FileRecord& a, const FileRecord& b) {
    // A manifest has "?" for the bytes of a name that are not UTF-8.
    return a.checksum == b.checksum && std::ranges::equal(a.name, b.name, [](char x, char y) {
             return x == y || (y == '?' && static_cast<signed char>(x) < 0);
           });
  });
  if (our == ours.end() && their == theirs.end()) return std::nullopt;
  if (our == ours.end()) return concat("other inputs (it also had ", their->name, ')');
  if (their == theirs.end()) return concat("other inputs (it lacked ", our->name, ')');
  if (our->name == their->name) return changed_input(our->name);
  return concat("other inputs (it had ", their->name, " in place of ", our->name, ')');
}

std::string changed_input(std::string_view name) { return concat("other inputs (", name, " has changed)"); }

}  // namespace tokenloom
