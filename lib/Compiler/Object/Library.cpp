// Compiles the LLVM dialect to machine code, and links it into a library.

#include "Object/Entry.h"
#include "Object/Link.h"
#include "Object/Optimize.h"
#include "Object/Stages.h"
#include "Object/UserCode.h"
#include "Upstream/Llvm.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace upraise;

static Error writeObject(Module &module, TargetMachine &machine,
                         StringRef path) {
  std::error_code error;
  raw_fd_ostream os(path, error);
  if (error)
    return errorCodeToError(error);
  legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, os, nullptr,
                                  CodeGenFileType::ObjectFile))
    return createStringError("LLVM cannot write objects for this CPU");
  passes.run(module);
  os.close();
  error = os.error();
  os.clear_error();
  return errorCodeToError(error);
}

static Error emit(compiler::Program &program, Module &module,
                  std::vector<std::string> objects, StringRef path) {
  TargetMachine &machine = *program.target.machine;
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  compiler::addEntryPoints(program, module);
  compiler::nameCFunctions(module);
  compiler::optimize(module, machine);
  upstream::expandBFloat16(module);
  upstream::splitLongBlocks(module);

  compiler::TemporaryFiles files;
  std::string &object = *objects.emplace(objects.begin());
  if (Error error = files.add("o").moveInto(object))
    return error;
  if (Error error = writeObject(module, machine, object))
    return error;
  return compiler::link(objects, path, program.target);
}

LogicalResult compiler::writeLibrary(Program &program, StringRef path) {
  TemporaryFiles files;
  auto userCode = buildUserCode(program.module, program.options.linkedFiles,
                                program.target, files);
  if (failed(userCode))
    return failure();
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
  upstream::withDeepStack(
      *module, [&] { error = emit(program, *module, *userCode, path); });
  if (*error)
    return mlir::emitError(
        mlir::FileLineColLoc::get(program.module.getContext(), path, 0, 0),
        "cannot write the library: " + toString(std::move(*error)));
  return success();
}
