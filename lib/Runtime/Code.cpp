#include "Runtime/Code.h"

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace upraise;

namespace {
struct File {
  explicit File(int descriptor) : descriptor(descriptor) {}
  File(const File &) = delete;
  ~File() {
    if (descriptor >= 0)
      close(descriptor);
  }

  struct stat status() const {
    struct stat result = {};
    fstat(descriptor, &result);
    return result;
  }

  int descriptor;
};
} // namespace

static bool copyAll(const File &from, const File &to) {
  ssize_t bytes = 1;
  while (bytes > 0 || (bytes < 0 && errno == EINTR))
    bytes = sendfile(to.descriptor, from.descriptor, nullptr, 1 << 30);
  return bytes == 0;
}

/// The system's loader would crash on it. The linker writes this table last.
static bool isCutShort(const File &file) {
  Elf64_Ehdr header;
  return pread(file.descriptor, &header, sizeof header, 0) == sizeof header &&
         std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
         header.e_shoff + (uint64_t(header.e_shnum) * header.e_shentsize) >
             uint64_t(file.status().st_size);
}

/// dlopen gives what it has already loaded under the same path, even if that is
/// another file now. So the path is padded with the bits of the file's inode.
static void *load(const File &file, std::string path, std::string &error) {
  if (isCutShort(file)) {
    error = "it is cut short";
    return nullptr;
  }
  std::string padding;
  for (ino_t bits = file.status().st_ino; bits != 0; bits /= 2)
    padding += bits % 2 ? "./" : "/";
  path.insert(path.rfind('/') + 1, "./" + padding);
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    error = dlerror();
    if (error.rfind(path + ": ", 0) == 0)
      error.erase(0, path.size() + 2);
  }
  return library;
}

static void *loadMemoryFile(const File &file, std::string &error) {
  // A debugger would take "self" for its own process.
  char descriptors[PATH_MAX];
  if (realpath("/proc/thread-self/fd", descriptors))
    return load(file, descriptors + ("/" + std::to_string(file.descriptor)),
                error);
  error = "/proc is not mounted";
  return nullptr;
}

void *runtime::loadCode(const std::string &path, std::string &error) {
  File file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.descriptor < 0) {
    error = std::strerror(errno);
    return nullptr;
  }
  File copy(memfd_create("upraise-model", MFD_CLOEXEC));
  if (std::string ignored; copyAll(file, copy))
    if (void *library = loadMemoryFile(copy, ignored))
      return library;
  // A jail may have no /proc, or forbid code in memory files.
  return load(file, path, error);
}

void *runtime::loadCodeFromMemory(std::string_view code, std::string &error) {
  File copy(memfd_create("upraise-model", MFD_CLOEXEC));
  if (write(copy.descriptor, code.data(), code.size()) == ssize_t(code.size()))
    return loadMemoryFile(copy, error);
  error = "it cannot be copied to a file in memory";
  return nullptr;
}
