#include "native/durable_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/concat.hpp"
#include "native/interrupt.hpp"

namespace tokenloom {
namespace {

/// An archive is written a field at a time, so it has a run for each.
constexpr std::size_t most_runs = 16;

/// -1 unless direct writes are known to be fast. On a network each would wait for the server's disk.
int reopen_direct([[maybe_unused]] int descriptor) {
#ifdef __linux__
  constexpr long xfs_magic = 0x58465342;
  constexpr long overlay_magic = 0x794C7630;
  struct statfs facts{};
  if (fstatfs(descriptor, &facts) == 0 &&
      (facts.f_type == EXT4_SUPER_MAGIC || facts.f_type == xfs_magic || facts.f_type == overlay_magic))
    return open(concat("/proc/self/fd/", descriptor).c_str(), O_WRONLY | O_DIRECT | O_CLOEXEC);
#endif
  return -1;
}

/// Only the disk will read the copy, so it need not pass through this core's cache.
void copy_uncached(std::string_view bytes, char* to) {
#ifdef __SSE2__
  const std::size_t lead = bytes.copy(to, -reinterpret_cast<std::uintptr_t>(to) % 64);
  bytes.remove_prefix(lead);
  for (to += lead; bytes.size() >= 64; bytes.remove_prefix(64), to += 64) {
    for (std::size_t part = 0; part < 64; part += 16)
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + part), load_unaligned<__m128i>(&bytes[part]));
  }
  _mm_sfence();
#endif
  bytes.copy(to, bytes.size());
}

}  // namespace

DurableFile::DurableFile(int descriptor, const std::string& path, DiskQueue& queue, Caching caching)
    : PosixFile(descriptor, path, Access::random),
      queue_(queue),
      may_go_direct_(caching == Caching::bypass) {}

DurableFile::~DurableFile() {
  wait_for_blocks();
  for (const Run& run : runs_) {
    if (run.block != nullptr) queue_.give_back(run.block);
  }
  if (direct_descriptor_ >= 0) ::close(direct_descriptor_);
}

std::size_t DurableFile::read(std::uint64_t offset, std::span<char> into) {
  flush();
  return PosixFile::read(offset, into);
}

DurableFile::Run& DurableFile::run_for(std::uint64_t offset, std::size_t size) {
  const auto overlaps = [&](const Run& run) { return offset < run.end && run.begin < offset + size; };
  if (std::ranges::any_of(runs_, overlaps)) flush();
  if (const auto run = std::ranges::find(runs_, offset, &Run::end); run != runs_.end()) return *run;
  if (runs_.size() == most_runs) flush();
  return runs_.emplace_back(Run{offset, offset, offset + -offset % DiskQueue::alignment});
}

void DurableFile::write(std::uint64_t offset, std::string_view bytes) {
  check_interrupt();
  if (bytes.empty()) return;
  Run& run = run_for(offset, bytes.size());
  while (!bytes.empty()) {
    std::string_view part;
    if (run.end < run.block_offset) {
      part = bytes.substr(0, run.block_offset - run.end);
      run.head += part;
    } else {
      if (run.block == nullptr) run.block = queue_.take_block();
      part = bytes.substr(0, run.block_offset + run.block_size - run.end);
      copy_uncached(part, run.block + (run.end - run.block_offset));
    }
    bytes.remove_prefix(part.size());
    run.end += part.size();
    if (run.end == run.block_offset + run.block_size) {
      submit_block(run, run.block_size);
      run.block_size = std::min(run.block_size * 2, DiskQueue::block_bytes);
      throw_if_failed();
    }
  }
}

void DurableFile::submit_block(Run& run, std::size_t size) {
  if (std::exchange(may_go_direct_, false)) direct_descriptor_ = reopen_direct(descriptor());
  const std::string_view bytes(run.block, size);
  queue_.submit(run.block, [this, bytes, offset = run.block_offset] {
    const int failure = write_block(offset, bytes);
    const std::lock_guard lock(mutex_);
    if (failure_ == 0) failure_ = failure;
    ++written_blocks_;
    block_written_.notify_all();
  });
  ++submitted_blocks_;
  run.block = nullptr;
  run.block_offset += size;
}

/// Returns an errno, or zero.
int DurableFile::write_block(std::uint64_t offset, std::string_view bytes) const {
  const auto start = static_cast<off_t>(offset);
  const auto size = static_cast<ssize_t>(bytes.size());
  // Whatever stops a direct write, such as a disk with larger sectors, an ordinary one has the last word.
  if (direct_descriptor_ >= 0 && pwrite(direct_descriptor_, bytes.data(), bytes.size(), start) == size)
    return 0;
  for (ssize_t done = 0; done < size;) {
    const ssize_t more = pwrite(descriptor(), &bytes[done], size - done, start + done);
    if (more < 0 && errno != EINTR) return errno;
    done += std::max<ssize_t>(more, 0);
  }
#ifdef __linux__
  // This leaves closing little to wait for. A failure shows again then.
  sync_file_range(descriptor(), start, size, SYNC_FILE_RANGE_WRITE);
#endif
  return 0;
}

void DurableFile::wait_for_blocks() {
  std::unique_lock lock(mutex_);
  block_written_.wait(lock, [&] { return written_blocks_ == submitted_blocks_; });
}

void DurableFile::throw_if_failed() {
  const std::lock_guard lock(mutex_);
  errno = failure_;
  if (failure_ != 0) throw_system_error("write", path());
}

// The unaligned ends of runs go through the page cache, and must not meet direct writes that are under way.
void DurableFile::flush() {
  std::vector<std::string> tails;
  for (Run& run : runs_) {
    const std::string_view rest(run.block, run.block == nullptr ? 0 : run.end - run.block_offset);
    const std::size_t aligned =
        submitted_blocks_ == 0 ? 0 : rest.size() / DiskQueue::alignment * DiskQueue::alignment;
    tails.emplace_back(rest.substr(aligned));
    if (aligned > 0) submit_block(run, aligned);
    if (run.block != nullptr) queue_.give_back(std::exchange(run.block, nullptr));
  }
  const std::vector<Run> runs = std::exchange(runs_, {});
  wait_for_blocks();
  throw_if_failed();
  // If a write throws, its bytes are gone, and no later call may succeed. No other thread is at work.
  failure_ = EIO;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    PosixFile::write(runs[index].begin, runs[index].head);
    PosixFile::write(runs[index].block_offset, tails[index]);
  }
  failure_ = 0;
}

void DurableFile::close() {
  flush();
  if (fsync(descriptor()) != 0 && errno != EINVAL) throw_system_error("write", path());
  PosixFile::close();
}

}  // namespace tokenloom
