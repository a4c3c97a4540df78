#include "native/cache_host.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <random>
#include <thread>

#include "base/concat.hpp"
#include "native/posix_file.hpp"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

namespace tokenloom {
namespace {

using namespace std::chrono_literals;

void advise(std::string_view mapped, int advice) {
  static const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::size_t before = reinterpret_cast<std::uintptr_t>(mapped.data()) % page;
  madvise(const_cast<char*>(mapped.data()) - before, before + mapped.size(), advice);
}

}  // namespace

Mapping PosixCacheHost::map(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_system_error("read", path);
  const PosixFile closer(descriptor, path, PosixFile::Access::random);
  struct stat facts{};
  if (fstat(descriptor, &facts) != 0) throw_system_error("read", path);
  const auto size = static_cast<std::size_t>(facts.st_size);
  if (size == 0) return {};
  void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) throw_system_error("map", path);
  return {{static_cast<const char*>(start), size},
          std::shared_ptr<void>(start, [size](void* memory) { munmap(memory, size); })};
}

// Every write moves the time of change, which no program can set back. But its clock ticks, so a second write
// could get the time of the first: a fresh file is stamped only once that tick is over.
std::string PosixCacheHost::stamp(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) throw_system_error("look at it", path);
  const auto changed =
      std::chrono::seconds(facts.st_ctim.tv_sec) + std::chrono::nanoseconds(facts.st_ctim.tv_nsec);
  const std::chrono::nanoseconds tick = facts.st_ctim.tv_nsec == 0 ? 2s : 20ms;
  const auto age = std::chrono::system_clock::now().time_since_epoch() - changed;
  if (age > -tick) std::this_thread::sleep_for(tick - age);
  return concat(facts.st_ino, ' ', facts.st_size, ' ', changed.count());
}

std::string PosixCacheHost::unique_word() {
  std::random_device device;
  return to_hex(device(), 8) + to_hex(device(), 8);
}

void PosixCacheHost::wait() {
  report_({"Waiting", "processes"});
  std::this_thread::sleep_for(25ms);
}

void will_need(std::string_view mapped) { advise(mapped, MADV_WILLNEED); }

void will_jump_about(std::string_view mapped) {
  if (mapped.size() > std::size_t{1} << 30) advise(mapped, MADV_RANDOM);
}

}  // namespace tokenloom
