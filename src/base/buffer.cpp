#include "base/buffer.hpp"

#include <cstdlib>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tokenloom::detail {
namespace {

constexpr std::size_t padded(std::size_t byte_count, std::size_t unit) {
  return (byte_count + buffer_padding + unit - 1) / unit * unit;
}

#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define TOKENLOOM_MAPS_BUFFERS

// The heap would hand out memory that it has used before, whose pages are small for good.
constexpr std::size_t huge_page = std::size_t{2} << 20;

bool is_mapped(std::size_t byte_count) { return byte_count >= huge_page / 2; }

void* map_huge_pages(std::size_t size) {
  void* const mapping =
      mmap(nullptr, size + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapping) % huge_page;
  char* const memory = static_cast<char*>(mapping) + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(memory + size, huge_page - lead);
  madvise(memory, size, MADV_HUGEPAGE);
  return memory;
}
#endif

void* allocate(std::size_t byte_count) {
#ifdef TOKENLOOM_MAPS_BUFFERS
  if (is_mapped(byte_count)) return map_huge_pages(padded(byte_count, huge_page));
#endif
  void* const memory = std::aligned_alloc(64, padded(byte_count, 64));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* grow_buffer(void* memory, std::size_t used_bytes, std::size_t old_bytes, std::size_t new_bytes) {
#ifdef TOKENLOOM_MAPS_BUFFERS
  // Moving the pages spares copying them, and clearing as many new ones.
  if (is_mapped(old_bytes)) {
    void* const moved =
        mremap(memory, padded(old_bytes, huge_page), padded(new_bytes, huge_page), MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) throw std::bad_alloc();
    return moved;
  }
#endif
  void* const larger = allocate(new_bytes);
  if (used_bytes > 0) std::memcpy(larger, memory, used_bytes);
  free_buffer(memory, old_bytes);
  return larger;
}

void zero_new_buffer(void* memory, std::size_t byte_count) {
#ifdef TOKENLOOM_MAPS_BUFFERS
  if (is_mapped(byte_count)) return;
#endif
  std::memset(memory, 0, byte_count);
}

void free_buffer(void* memory, [[maybe_unused]] std::size_t byte_count) noexcept {
#ifdef TOKENLOOM_MAPS_BUFFERS
  if (is_mapped(byte_count)) {
    munmap(memory, padded(byte_count, huge_page));
    return;
  }
#endif
  std::free(memory);
}

}  // namespace tokenloom::detail
