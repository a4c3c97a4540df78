#include "base/buffer.hpp"

#include <cstdlib>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tokenloom::detail {

void* allocate_buffer(std::size_t byte_count) {
  std::size_t alignment = 64;
#ifdef __linux__
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (byte_count >= huge_page / 2) alignment = huge_page;
#endif
  const std::size_t size = (byte_count + buffer_padding + alignment - 1) / alignment * alignment;
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef __linux__
  if (alignment == huge_page) madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

void free_buffer(void* memory) noexcept { std::free(memory); }

}  // namespace tokenloom::detail
