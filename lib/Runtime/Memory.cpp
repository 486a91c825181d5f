#include "Runtime/Memory.h"
#include "Runtime/Manifest.h"

#include <cstdlib>
#include <sys/mman.h>

using namespace upraise;

void runtime::Free::operator()(char *memory) const {
  if (mapping)
    munmap(mapping, mappedBytes);
  else
    std::free(memory);
}

/// Large blocks ask for huge pages, since kernels stream through them. They are
/// not from the heap, which would keep such pages after their end.
runtime::Memory runtime::allocate(int64_t bytes) {
  constexpr size_t hugePage = 2 << 20;
  size_t size = size_t(bytes / bufferAlignment + 1) * bufferAlignment;
  if (size < hugePage)
    return Memory(
        static_cast<char *>(std::aligned_alloc(bufferAlignment, size)));
  size_t room = size + hugePage;
  void *start = mmap(nullptr, room, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    return nullptr;
  Free release{start, room};
  std::align(hugePage, size, start, room);
  madvise(start, size, MADV_HUGEPAGE);
  return {static_cast<char *>(start), release};
}
