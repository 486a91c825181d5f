#include "Object/Link.h"
#include "Object/Tool.h"

#include "llvm/Object/ObjectFile.h"

#include <dlfcn.h>
#include <link.h>

using namespace llvm;
using namespace upraise;

/// The path of a system library that this process has loaded.
static std::string pathOf(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  link_map *map = nullptr;
  if (!handle ||
      dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void *>(&map)) != 0)
    return library;
  return map->l_name;
}

/// Such as `__divti3`. Most models call none, and then need no libgcc.
static bool mayCallLibgcc(StringRef path) {
  auto object = expectedToOptional(object::ObjectFile::createObjectFile(path));
  return !object ||
         any_of(object->getBinary()->symbols(), [](object::SymbolRef symbol) {
           std::optional<StringRef> name = expectedToOptional(symbol.getName());
           return name && name->starts_with("__");
         });
}

/// Another architecture's libraries need not be on this machine. An empty one
/// of the same name is enough to make the loader bring in the real one.
static Error addStandIns(std::vector<std::string> &command, bool needsLibgcc,
                         const Triple &triple,
                         compiler::TemporaryFiles &files) {
  for (StringRef name : {"libm.so.6", "libgcc_s.so.1"}) {
    if (name.starts_with("libgcc") && !needsLibgcc)
      continue;
    if (Error error = files.add("so").moveInto(command.emplace_back()))
      return error;
    if (Error error =
            compiler::runTool({UPRAISE_LINKER, "-shared", "-m",
                               triple.isX86() ? "elf_x86_64" : "aarch64linux",
                               "-soname", name.str(), "-o", command.back(),
                               "/dev/null"})
                .takeError())
      return error;
  }
  return Error::success();
}

Error compiler::link(ArrayRef<std::string> objects, StringRef path,
                     const Target &target) {
  // In a word of its own, a path that starts with @ would name a list of flags.
  // Another model in the process may have other functions of the same names.
  std::vector<std::string> command{UPRAISE_LINKER, "-shared", "-Bsymbolic",
                                   ("--output=" + path).str()};
  append_range(command, objects);
  TemporaryFiles files;
  if (target.hasHostArchitecture())
    append_values(command, "--no-undefined", "--as-needed", pathOf("libm.so.6"),
                  pathOf("libc.so.6"), pathOf("libgcc_s.so.1"));
  else if (Error error = addStandIns(command, any_of(objects, mayCallLibgcc),
                                     target.machine->getTargetTriple(), files))
    return error;
  return runTool(command).takeError();
}
