#include "job/resume/work_folder.hpp"

#include "base/concat.hpp"
#include "job/read_stage.hpp"

namespace tokenloom {
namespace {

/// Raise it when a record or a work file changes shape.
constexpr int work_version = 1;
constexpr std::string_view setup_name = "job.json";
constexpr std::string_view record_ending = ".done";
/// A record starts with the u64 size and the u32 CRC of the rest.
constexpr std::size_t record_header_bytes = 12;
constexpr int name_digits = 8;

}  // namespace

KeptFile KeptFile::of(FileSystem& files, const std::string& path, const Checksum& checksum) {
  return {checksum, files.status(path).stamp};
}

bool KeptFile::is_at(FileSystem& files, const std::string& path) const {
  const FileStatus status = files.status(path);
  return status.kind == FileStatus::Kind::file && status.byte_count == checksum.byte_count &&
         ((!stamp.empty() && status.stamp == stamp) ||
          unless_gone([&] { return checksum_of_file(files, path) == checksum; }));
}

std::vector<FileRecord> input_sizes(const JobContext& job) {
  std::vector<FileRecord> records;
  for (const Input& input : job.inputs) {
    for (const std::string& path : paths_of(input)) {
      const bool is_store = input.kind == Input::Kind::store;
      records.push_back({base_name(path), {is_store ? job.files.status(path).byte_count : input.byte_count}});
    }
  }
  return records;
}

WorkFolder::WorkFolder(const JobContext& job, Output& output)
    : job_(job), output_(output), prefix_(concat('.', output.names().manifest(), ".work-")) {
  Outcome expected;
  expected.inputs = input_sizes(job);
  setup_ = write_manifest(job.options, job.tokenizer.get(), nullptr, expected);
  const std::string facts =
      concat(setup_, job.options.scale.lot_bytes, ' ', work_version, ' ', counter_names.size());
  folder_ = output.names().path(prefix_ + to_hex(Checksum::of(facts).crc, name_digits));
}

std::vector<std::string> WorkFolder::list(const std::string& folder) const {
  if (job_.files.status(folder).kind != FileStatus::Kind::folder) return {};
  return unless_gone([&] { return job_.files.list(folder); });
}

std::vector<std::string> WorkFolder::other_folders() const {
  std::vector<std::string> folders;
  for (const std::string& name : list(output_.names().folder())) {
    if (name.starts_with(prefix_) && name.size() == prefix_.size() + name_digits &&
        name != base_name(folder_))
      folders.push_back(output_.names().path(name));
  }
  return folders;
}

bool WorkFolder::holds_work(const std::string& folder) const {
  return std::ranges::any_of(list(folder), [](const std::string& name) {
    return name.ends_with(record_ending) && !name.starts_with(inputs_record);
  });
}

std::string WorkFolder::difference_from(const std::string& folder) const {
  const std::optional<Manifest> ours = Manifest::parse(setup_, "");
  const std::optional<Manifest> theirs = Manifest::read(job_.files, join_path(folder, setup_name));
  if (!ours || !theirs) return "other settings";
  if (const std::optional<std::string> difference = ours->setup_difference(*theirs)) return *difference;
  return input_difference(ours->outcome().inputs, theirs->outcome().inputs)
      .value_or("another --lot-bytes, or another release of Tokenloom");
}

void WorkFolder::remove_folder(const std::string& folder) {
  for (const std::string& name : list(folder)) job_.files.remove(join_path(folder, name));
  job_.files.remove(folder);
}

void WorkFolder::allow_discarding(std::string_view difference) const {
  if (job_.options.overwrite) return;
  throw Error(
      ErrorCode::output_exists,
      concat("this holds the unfinished work of a job with ", difference, "; pass --overwrite to discard it"),
      {job_.options.output});
}

void WorkFolder::refuse_missing(StageName stage, std::string_view what) const {
  throw Error(ErrorCode::not_found,
              concat(what, " is missing or damaged; run all tasks of --stage ", name_of(stage),
                     " and of each stage after it"),
              {job_.options.output});
}

void WorkFolder::make_room(Output::Claim claim) {
  for (const std::string& folder : other_folders()) {
    // Among tasks, a folder without records may be one whose job has only just started.
    if (!job_.options.overwrite && (claim == Output::Claim::shared || holds_work(folder)))
      allow_discarding(difference_from(folder));
    output_.remove_partial_files();
    remove_folder(folder);
  }
  if (claim == Output::Claim::shared) return open();
  if (!has_finished_work()) clear();
}

void WorkFolder::clear() {
  remove_folder(folder_);
  is_open_ = false;
  for (const std::string& folder : other_folders()) {
    if (holds_work(folder)) return;
    remove_folder(folder);
  }
  output_.remove_partial_files();
}

void WorkFolder::open() {
  if (is_open_) return;
  job_.files.create_folder(folder_);
  FileAppender file(job_.files.update(path(setup_name), FileUse::note));
  file.append(setup_);
  file.close();
  is_open_ = true;
}

std::unique_ptr<File> WorkFolder::create(std::string_view name) {
  open();
  job_.files.remove(path(name));
  return job_.files.update(path(name), FileUse::work);
}

std::unique_ptr<File> WorkFolder::lock(std::string_view name) {
  if (!job_.options.scale.stage) return nullptr;
  std::unique_ptr<File> lock = job_.files.lock(path(concat(name, ".lock")));
  if (lock) return lock;
  throw Error(ErrorCode::output_exists,
              concat("another run is at work on ", name, "; wait for it, and give each --task once"),
              {job_.options.output});
}

void WorkFolder::save_bytes(std::string_view name, std::string_view bytes) {
  open();
  const Checksum checksum = Checksum::of(bytes);
  Bytes record;
  append_value(record, checksum.byte_count);
  append_value(record, checksum.crc);
  record.append(bytes);
  const std::unique_ptr<File> file = job_.files.update(path(concat(name, record_ending)), FileUse::note);
  file->write(0, bytes_of(record));
  file->close();
}

std::optional<std::string> WorkFolder::load_bytes(std::string_view name) const {
  const std::string file = path(concat(name, record_ending));
  if (job_.files.status(file).kind != FileStatus::Kind::file) return std::nullopt;
  const std::string record = unless_gone([&] { return read_whole_file(job_.files, file, INT32_MAX); });
  if (record.size() < record_header_bytes) return std::nullopt;
  const Checksum expected{load_unaligned<std::uint64_t>(record.data()),
                          load_unaligned<std::uint32_t>(&record[sizeof expected.byte_count])};
  std::string bytes = record.substr(record_header_bytes, static_cast<std::size_t>(expected.byte_count));
  // A file of zeros would pass for an empty record.
  if (bytes.empty() || Checksum::of(bytes) != expected) return std::nullopt;
  return bytes;
}

void WorkFolder::forget(std::string_view name) { job_.files.remove(path(concat(name, record_ending))); }

void WorkFolder::forget_all_but(std::string_view prefix) {
  for (const std::string& name : list(folder_)) {
    if (name.ends_with(record_ending) && !name.starts_with(prefix)) job_.files.remove(path(name));
  }
}

}  // namespace tokenloom
