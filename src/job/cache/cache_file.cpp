#include "job/cache/cache_file.hpp"

#include <cstddef>

#include "base/concat.hpp"
#include "base/error.hpp"
#include "tokenizer/hash.hpp"

namespace tokenloom {
namespace {

constexpr std::string_view partial_start = ".tokenloom-";
constexpr std::string_view partial_ending = ".partial";
constexpr std::size_t index_memory_limit = std::size_t{16} << 20;

std::uint64_t aligned(std::uint64_t byte_count) { return (byte_count + 7) / 8 * 8; }

std::uint64_t seal_of(const CacheFile::Trailer& trailer) {
  return XXH3_64bits(&trailer, offsetof(CacheFile::Trailer, seal));
}

/// A living writer holds the lock beside its file.
void remove_abandoned(FileSystem& files, const std::string& folder) {
  for (const std::string& name : files.list(folder)) {
    if (!name.starts_with(partial_start) || !name.ends_with(partial_ending)) continue;
    const std::string path = join_path(folder, name);
    try {
      if (const std::unique_ptr<File> lock = files.lock(path + ".lock")) files.remove(path);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is another user's, or has just been renamed.
    }
  }
}

}  // namespace

struct CacheFileWriter::Hasher {
  XXH3_state_t state;
};

std::optional<CacheFile> CacheFile::open(CacheHost& host, const std::string& path) {
  if (host.files().status(path).kind != FileStatus::Kind::file) return std::nullopt;
  CacheFile file;
  file.path_ = path;
  file.mapping_ = host.map(path);
  const std::string_view bytes = file.mapping_.bytes;
  if (bytes.size() < sizeof(Trailer)) return std::nullopt;
  const std::size_t body = bytes.size() - sizeof(Trailer);
  const Trailer& trailer = file.trailer_ = load_unaligned<Trailer>(&bytes[body]);
  if (trailer.seal != seal_of(trailer) || trailer.data_bytes > body ||
      body - aligned(trailer.data_bytes) != trailer.index_bytes) {
    return std::nullopt;
  }
  return file;
}

std::string_view CacheFile::index() const {
  return mapping_.bytes.substr(aligned(trailer_.data_bytes), trailer_.index_bytes);
}

bool CacheFile::matches_its_hash(CacheHost& host) const {
  constexpr std::size_t step = std::size_t{64} << 20;
  const std::string_view body = mapping_.bytes.substr(0, mapping_.bytes.size() - sizeof(Trailer));
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  for (std::size_t done = 0; done < body.size(); done += step) {
    if (done > 0) host.report({"Checking", "bytes", done, body.size()});
    XXH3_64bits_update(&state, &body[done], std::min(step, body.size() - done));
  }
  return XXH3_64bits_digest(&state) == trailer_.hash;
}

CacheFileWriter::CacheFileWriter(CacheHost& host, const std::string& folder)
    : host_(host),
      folder_(folder),
      partial_(join_path(folder, concat(partial_start, host.unique_word(), partial_ending))),
      lock_(host.files().lock(partial_ + ".lock")),
      hasher_(std::make_unique<Hasher>()),
      index_(scratch(), index_memory_limit) {
  // Where a lock can be taken twice, the file system has none, and the living look like the dead.
  if (!host.files().lock(partial_ + ".lock")) remove_abandoned(host.files(), folder);
  XXH3_64bits_reset(&hasher_->state);
  file_ = host.files().create(partial_);
}

CacheFileWriter::~CacheFileWriter() {
  try {
    if (!partial_.empty()) host_.files().remove(partial_);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the error that ended the writing is the one to report.
  }
}

Scratch CacheFileWriter::scratch() const {
  return [&files = host_.files(), folder = folder_] { return files.create_temporary(folder); };
}

void CacheFileWriter::add_data(std::string_view bytes) {
  XXH3_64bits_update(&hasher_->state, bytes.data(), bytes.size());
  file_->write(size_, bytes);
  size_ += bytes.size();
}

std::uint64_t CacheFileWriter::close(const Counts& counts) {
  CacheFile::Trailer trailer{counts, size_, index_.size()};
  add_data(std::string(static_cast<std::size_t>(aligned(size_) - size_), '\0'));
  index_.each_block([this](std::string_view block) { add_data(block); });
  trailer.hash = XXH3_64bits_digest(&hasher_->state);
  trailer.seal = seal_of(trailer);
  file_->write(size_, bytes_of(std::span(&trailer, 1)));
  file_->close();
  return trailer.hash;
}

CacheFile CacheFileWriter::publish(const std::string& path) {
  host_.files().rename(partial_, path);
  partial_.clear();
  std::optional<CacheFile> file = CacheFile::open(host_, path);
  if (!file) throw Error(ErrorCode::io, "the file was removed or changed as it was written", {path});
  return std::move(*file);
}

}  // namespace tokenloom
