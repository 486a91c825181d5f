#include "Object/Link.h"
#include "Object/Glibc.h"
#include "Object/Tool.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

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

/// A library that has only a name, and the symbols of the linker script. That
/// is enough to make the loader bring in the real one.
static Expected<std::string> standIn(StringRef name, StringRef script,
                                     const Triple &triple,
                                     compiler::TemporaryFiles &files) {
  Expected<std::string> source = files.add("ld");
  if (!source)
    return source;
  if (Error error = writeToOutput(*source, [&](raw_ostream &out) {
        out << script;
        return Error::success();
      }))
    return error;
  Expected<std::string> library = files.add("so");
  if (library)
    if (Error error =
            compiler::runTool({compiler::linkerPath(), "-shared", "-m",
                               triple.isX86() ? "elf_x86_64" : "aarch64linux",
                               "-soname", name.str(), "-o", *library, *source})
                .takeError())
      return error;
  return library;
}

static Error runLinker(StringRef path, ArrayRef<std::string> objects,
                       ArrayRef<std::string> libraries) {
  // In a word of its own, a path that starts with @ would name a list of flags.
  // Another model in the process may have other functions of the same names.
  std::vector<std::string> command{compiler::linkerPath(), "-shared",
                                   "-Bsymbolic", ("--output=" + path).str()};
  append_range(command, concat<const std::string>(objects, libraries));
  return compiler::runTool(command).takeError();
}

/// Another architecture's libraries need not be on this machine.
static Error linkForOthers(ArrayRef<std::string> objects, StringRef path,
                           const Triple &triple) {
  compiler::TemporaryFiles files;
  std::vector<std::string> libraries;
  for (StringRef name : {"libm.so.6", "libgcc_s.so.1"})
    if (!name.starts_with("libgcc") || any_of(objects, mayCallLibgcc))
      if (Error error = standIn(name, "", triple, files)
                            .moveInto(libraries.emplace_back()))
        return error;
  return runLinker(path, objects, libraries);
}

Error compiler::link(ArrayRef<std::string> objects, StringRef path,
                     const Target &target) {
  const Triple &triple = target.machine->getTargetTriple();
  if (!target.hasHostArchitecture())
    return linkForOthers(objects, path, triple);

  std::vector<std::string> libraries{"--no-undefined", "--as-needed",
                                     pathOf("libm.so.6"), pathOf("libc.so.6"),
                                     pathOf("libgcc_s.so.1")};
  if (Error error = runLinker(path, objects, libraries);
      error || !sys::fs::is_regular_file(path))
    return error;
  // Only now is it known which functions come from glibc.
  TemporaryFiles files;
  std::vector<std::string> older = libraries;
  for (const char *name : {"libm.so.6", "libc.so.6"}) {
    std::string &library = *find(older, pathOf(name)), script;
    if (Error error = scriptForOlderGlibc(path, library).moveInto(script))
      return error;
    if (!script.empty())
      if (Error error = standIn(name, script, triple, files).moveInto(library))
        return error;
  }
  return older == libraries ? Error::success()
                            : runLinker(path, objects, older);
}
