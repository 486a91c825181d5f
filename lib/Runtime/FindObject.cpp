// The unwinder that is linked into the runtime asks `_dl_find_object` for the
// tables of a frame. glibc has that function only since 2.35, so the runtime
// brings its own, which no other library sees.

#include <dlfcn.h>
#include <link.h>

#ifdef DLFO_STRUCT_HAS_EH_DBASE

namespace {
struct Search {
  ElfW(Addr) address;
  dl_find_object &found;
};
} // namespace

static int searchIn(dl_phdr_info *object, size_t, void *state) {
  auto &[address, found] = *static_cast<Search *>(state);
  bool holdsAddress = false;
  found = {};
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const ElfW(Phdr) &segment = object->dlpi_phdr[i];
    ElfW(Addr) start = object->dlpi_addr + segment.p_vaddr;
    if (segment.p_type == PT_LOAD)
      holdsAddress |= address - start < segment.p_memsz;
    else if (segment.p_type == PT_GNU_EH_FRAME)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      found.dlfo_eh_frame = reinterpret_cast<void *>(start);
  }
  return holdsAddress;
}

/// It fills in only what the unwinder reads.
extern "C" int _dl_find_object(void *address, dl_find_object *found) noexcept {
  Search search{reinterpret_cast<ElfW(Addr)>(address), *found};
  return dl_iterate_phdr(searchIn, &search) ? 0 : -1;
}

#endif
