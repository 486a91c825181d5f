// Compiles the LLVM dialect to machine code, and links it into a library.

#include "Object/Entry.h"
#include "Object/Optimize.h"
#include "Object/Stages.h"
#include "Upstream/Llvm.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Target/TargetMachine.h"

#include <dlfcn.h>
#include <link.h>

using namespace llvm;
using namespace upraise;

static Error writeObject(Module &module, TargetMachine &machine, int file) {
  raw_fd_ostream os(file, /*shouldClose=*/true);
  legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, os, nullptr,
                                  CodeGenFileType::ObjectFile))
    return createStringError("LLVM cannot write objects for this CPU");
  passes.run(module);
  os.close();
  std::error_code error = os.error();
  os.clear_error();
  return errorCodeToError(error);
}

/// The path of a system library that this process has loaded.
static std::string pathOf(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY);
  link_map *map = nullptr;
  if (!handle ||
      dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void *>(&map)) != 0)
    return library;
  return map->l_name;
}

/// lld renames its output into place, so a failure leaves no partial file.
static Error link(StringRef object, StringRef path, bool isForHost) {
  SmallString<128> log;
  if (std::error_code error =
          sys::fs::createTemporaryFile("upraise", "log", log))
    return errorCodeToError(error);
  FileRemover removeLog(log);
  std::string libm = pathOf("libm.so.6"), libc = pathOf("libc.so.6"),
              libgcc = pathOf("libgcc_s.so.1");
  // In a word of its own, a path that starts with @ would name a list of flags.
  std::string output = ("--output=" + path).str();
  SmallVector<StringRef> command{UPRAISE_LINKER, "-shared", output, object};
  // Elsewhere, the process that loads it has these.
  if (isForHost)
    command.append({"--no-undefined", "--as-needed", libm, libc, libgcc});
  std::string error;
  if (sys::ExecuteAndWait(UPRAISE_LINKER, command, std::nullopt,
                          {std::nullopt, log.str(), log.str()}, 0, 0,
                          &error) == 0)
    return Error::success();
  if (auto output = MemoryBuffer::getFile(log))
    error += (*output)->getBuffer().trim();
  return createStringError(error);
}

static Error emit(compiler::Program &program, Module &module, StringRef path) {
  TargetMachine &machine = *program.target.machine;
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  compiler::addEntryPoints(program, module);
  compiler::optimize(module, machine);
  upstream::expandBFloat16(module);
  upstream::splitLongBlocks(module);

  SmallString<128> object;
  int file = -1;
  if (std::error_code error =
          sys::fs::createTemporaryFile("upraise", "o", file, object))
    return errorCodeToError(error);
  FileRemover removeObject(object);
  if (Error error = writeObject(module, machine, file))
    return error;
  return link(object, path, program.target.hasHostArchitecture());
}

LogicalResult compiler::writeLibrary(Program &program, StringRef path) {
  LLVMContext context;
  // The entry points are made from this op, which MLIR cannot translate.
  ProgramOp plan = programIn(program.module);
  plan->remove();
  std::unique_ptr<Module> module =
      mlir::translateModuleToLLVMIR(program.module, context);
  program.module.getBody()->push_front(plan);
  if (!module)
    return failure();
  std::optional<Error> error;
  upstream::withDeepStack(*module,
                          [&] { error = emit(program, *module, path); });
  if (*error)
    return mlir::emitError(
        mlir::FileLineColLoc::get(program.module.getContext(), path, 0, 0),
        "cannot write the library: " + toString(std::move(*error)));
  return success();
}
