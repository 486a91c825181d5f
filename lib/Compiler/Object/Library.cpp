// Compiles the LLVM dialect to machine code, and links it into a library.

#include "Object/Entry.h"
#include "Object/Link.h"
#include "Object/Optimize.h"
#include "Object/Stages.h"
#include "Object/UserCode.h"
#include "Upstream/Llvm.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

#include <future>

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

/// Null after an error.
static std::unique_ptr<Module> translate(compiler::Program &program,
                                         size_t number, LLVMContext &context) {
  // The entry point is made from this op, which MLIR cannot translate.
  compiler::ProgramOp plan = compiler::programIn(program.module);
  plan->remove();
  std::unique_ptr<Module> module =
      mlir::translateModuleToLLVMIR(program.module, context);
  program.module.getBody()->push_front(plan);
  if (!module)
    return nullptr;
  module->setTargetTriple(program.target.machine->getTargetTriple());
  module->setDataLayout(program.target.machine->createDataLayout());
  compiler::addEntryPoint(program, *module, number);
  compiler::nameCFunctions(*module);
  return module;
}

static Error generateCode(Module &module, const TargetMachine &like,
                          StringRef object) {
  // Threads cannot share one.
  std::unique_ptr<TargetMachine> machine(like.getTarget().createTargetMachine(
      like.getTargetTriple(), like.getTargetCPU(),
      like.getTargetFeatureString(), like.Options, like.getRelocationModel(),
      like.getCodeModel(), like.getOptLevel()));
  std::optional<Error> error;
  upstream::withDeepStack(module, [&] {
    compiler::optimize(module, *machine);
    upstream::expandBFloat16(module);
    upstream::splitLongBlocks(module);
    error = writeObject(module, *machine, object);
  });
  return std::move(*error);
}

static Error emit(ArrayRef<std::unique_ptr<Module>> modules,
                  const compiler::Target &target,
                  ArrayRef<std::string> userCode, StringRef path) {
  compiler::TemporaryFiles files;
  std::vector<std::string> objects(modules.size());
  for (std::string &object : objects)
    if (Error error = files.add("o").moveInto(object))
      return error;
  std::vector<std::future<Error>> jobs;
  for (auto [module, object] : zip(modules, objects))
    jobs.push_back(std::async(std::launch::async, generateCode,
                              std::ref(*module), std::cref(*target.machine),
                              StringRef(object)));
  Error errors = Error::success();
  for (std::future<Error> &job : jobs)
    errors = joinErrors(std::move(errors), job.get());
  if (errors)
    return errors;
  append_range(objects, userCode);
  return compiler::link(objects, path, target);
}

LogicalResult compiler::writeLibrary(MutableArrayRef<Program> programs,
                                     StringRef path) {
  Program &first = programs.front();
  TemporaryFiles files;
  auto userCode = buildUserCode(first.module, first.options.linkedFiles,
                                first.target, files);
  if (failed(userCode))
    return failure();
  std::vector<LLVMContext> contexts(programs.size());
  std::vector<std::unique_ptr<Module>> modules;
  for (auto [number, program, context] : enumerate(programs, contexts))
    if (!modules.emplace_back(translate(program, number, context)))
      return failure();
  if (Error error = emit(modules, first.target, *userCode, path))
    return mlir::emitError(
        mlir::FileLineColLoc::get(first.module.getContext(), path, 0, 0),
        "cannot write the library: " + toString(std::move(error)));
  return success();
}
