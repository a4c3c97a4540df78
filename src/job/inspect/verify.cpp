#include "job/inspect/verify.hpp"

#include <algorithm>
#include <set>

#include "base/concat.hpp"
#include "base/figures.hpp"
#include "job/inspect/finished_output.hpp"
#include "job/output.hpp"

namespace tokenloom {
namespace {

/// Empty if the file is as recorded.
std::string describe_damage(FileSystem& files, const std::string& path, const Checksum& recorded) {
  const FileStatus status = files.status(path);
  if (status.kind != FileStatus::Kind::file) return "it is missing";
  if (status.byte_count != recorded.byte_count)
    return concat("it has ", grouped(status.byte_count), " bytes, not ", grouped(recorded.byte_count));
  const std::uint32_t crc = checksum_of_file(files, path).crc;
  return crc == recorded.crc ? ""
                             : concat("its CRC-32 is ", to_hex(crc, 8), ", not ", to_hex(recorded.crc, 8));
}

/// A trainer's pattern would take these along.
void find_strays(FileSystem& files, const FinishedOutput& output, Verdict& verdict) {
  if (output.layout().empty() || output.manifest().options()["shard_names"].size() > 0) return;
  std::set<std::string> strays;
  for (const std::string& name : files.list(output.folder())) {
    if (OutputNames::has_shard_stem(name)) strays.insert(name);
  }
  for (const FileRecord& file : output.outcome().files) strays.erase(file.name);
  for (const std::string& name : strays)
    verdict.problems.push_back(join_path(output.folder(), name) + ": the manifest does not list this shard");
}

}  // namespace

OptionTable VerifyOptions::table() {
  OptionTable table;
  table.group("Main");
  table.list("inputs", inputs, "DIR", "A folder of shards, a token store's prefix, or a manifest.");
  table.flag("quiet", quiet, "Print only what is wrong.");
  return table;
}

Verdict verify(FileSystem& files, const std::string& path) {
  const FinishedOutput output(files, path);
  const bool is_store = output.is_store();
  Verdict verdict;
  std::uint64_t byte_count = 0;
  std::uint64_t found = 0;
  for (const std::span<const FileRecord> shard : output.shards()) {
    const std::size_t earlier_problems = verdict.problems.size();
    for (const FileRecord& file : shard) {
      const std::string damage = describe_damage(files, output.path_of(file), file.checksum);
      if (!damage.empty()) verdict.problems.push_back(concat(output.path_of(file), ": ", damage));
      byte_count += file.checksum.byte_count;
    }
    if (verdict.problems.size() > earlier_problems) continue;
    try {
      if (is_store) {
        output.read_store([&](const TokenBatch& batch) {
          found += batch.document_sizes.size();
          return true;
        });
      } else if (!output.layout().empty()) {
        output.read_shard(shard, [&](const Record& /*record*/) { return ++found > 0; });
      }
    } catch (const Error& error) {
      verdict.problems.emplace_back(error.what());
    }
  }
  const std::string_view noun = is_store ? "document" : "example";
  const std::uint64_t recorded = output.outcome().counts[is_store ? Counter::documents : Counter::examples];
  if (verdict.problems.empty() && found != recorded)
    verdict.problems.push_back(
        concat(path, ": the files hold ", counted(found, noun), ", not ", grouped(recorded)));
  find_strays(files, output, verdict);
  verdict.checked = concat(counted(output.outcome().files.size(), "file"), ", ", byte_size(byte_count),
                           found > 0 ? ", " + counted(found, noun) : "");
  return verdict;
}

}  // namespace tokenloom
