#include "Object/UserCode.h"
#include "Kernels/External.h"
#include "upraise/Compiler/Compile.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace upraise;
using namespace upraise::compiler;

static bool isSource(StringRef path) { return path.ends_with(".c"); }

/// No tool takes it for a flag.
static std::string asOperand(StringRef path) {
  return ((sys::path::is_absolute(path) ? "" : "./") + path).str();
}

/// That of our LLVM knows every CPU that we do, but a wheel comes without it.
static ErrorOr<std::string> findClang() {
  ErrorOr<std::string> ours =
      sys::findProgramByName("clang", {sys::path::parent_path(UPRAISE_LINKER)});
  return ours ? ours : sys::findProgramByName("clang");
}

/// For the model's CPU, with only the features that the runtime asks for.
static Expected<std::string> runClang(StringRef source,
                                      const TargetMachine &machine,
                                      ArrayRef<std::string> flags) {
  ErrorOr<std::string> clang = findClang();
  if (!clang)
    return createStringError("that takes clang; give an object file, or "
                             "install it: sudo apt-get install clang-22");
  const Triple &triple = machine.getTargetTriple();
  std::vector<std::string> command{
      *clang,
      "--target=" + triple.str(),
      ((triple.isX86() ? "-march=" : "-mcpu=") + machine.getTargetCPU()).str(),
      "-O3",
      "-fPIC",
      asOperand(source)};
  for (StringRef feature : split(machine.getTargetFeatureString(), ','))
    if (!feature.empty())
      append_values(command, "-Xclang", "-target-feature", "-Xclang",
                    feature.str());
  append_range(command, flags);
  return runTool(command);
}

static Expected<std::string>
objectFor(StringRef path, const TargetMachine &machine, TemporaryFiles &files) {
  if (!sys::fs::is_regular_file(path))
    return createStringError("there is no such file");
  if (!isSource(path))
    return asOperand(path);
  Expected<std::string> object = files.add("o");
  if (object)
    if (Error error =
            runClang(path, machine, {"-c", "-o", *object}).takeError())
      return createStringError("it does not compile:\n" +
                               toString(std::move(error)));
  return object;
}

static Error addSymbols(StringRef path, const Triple &triple,
                        StringSet<> &defined) {
  auto file = expectedToOptional(object::createBinary(path));
  object::Binary *binary = file ? file->getBinary() : nullptr;
  if (auto *archive = dyn_cast_if_present<object::Archive>(binary)) {
    for (const object::Archive::Symbol &symbol : archive->symbols())
      defined.insert(symbol.getName());
    return Error::success();
  }
  auto *object = dyn_cast_if_present<object::ObjectFile>(binary);
  if (!object || !object->isRelocatableObject())
    return createStringError("it is no .c file, object file or archive");
  if (object->getArch() != triple.getArch())
    return createStringError("it is not for " + triple.getArchName());
  using Symbol = object::SymbolRef;
  for (Symbol symbol : object->symbols()) {
    uint32_t flags = expectedToOptional(symbol.getFlags()).value_or(0);
    if ((flags & (Symbol::SF_Global | Symbol::SF_Undefined)) ==
        Symbol::SF_Global)
      defined.insert(expectedToOptional(symbol.getName()).value_or(""));
  }
  return Error::success();
}

mlir::FailureOr<std::vector<std::string>>
compiler::buildUserCode(mlir::ModuleOp module, ArrayRef<std::string> paths,
                        const Target &target, TemporaryFiles &files) {
  const TargetMachine &machine = *target.machine;
  std::vector<std::string> objects;
  StringSet<> defined;
  for (const std::string &path : paths) {
    Expected<std::string> object = objectFor(path, machine, files);
    if (Error error =
            object ? addSymbols(*object, machine.getTargetTriple(), defined)
                   : object.takeError())
      return mlir::emitError(mlir::UnknownLoc::get(module.getContext()),
                             "cannot link " + path + ": " +
                                 toString(std::move(error)));
    objects.push_back(*object);
  }
  for (auto function : module.getOps<mlir::LLVM::LLVMFuncOp>())
    if (StringRef name = function.getName();
        name.consume_front(cFunctionPrefix) && !defined.contains(name))
      return mlir::emitError(function.getLoc(), "a rule hands this to '")
             << name << "', which no linked file defines; give its C source "
             << "or object with the option 'link'";
  return objects;
}

void compiler::nameCFunctions(Module &module) {
  for (Function &function : module) {
    StringRef prefixed = function.getName();
    if (!prefixed.consume_front(cFunctionPrefix))
      continue;
    std::string name = prefixed.str();
    if (GlobalValue *kernel = module.getNamedValue(name))
      kernel->setName(name + ".kernel");
    function.setName(name);
  }
}

std::vector<std::string> upraise::filesToLink(const CompileOptions &options) {
  std::vector<std::string> all;
  Expected<const compiler::Target &> target =
      compiler::Target::get(options.cpu);
  if (!target)
    return consumeError(target.takeError()), all;
  for (const std::string &path : options.linkedFiles) {
    if (!sys::fs::is_regular_file(path))
      continue;
    all.push_back(path);
    if (!isSource(path))
      continue;
    // It prints each header after a dot for each level.
    std::string log =
        expectedToOptional(runClang(path, *target->machine,
                                    {"-E", "-H", "-w", "-o", "/dev/null"}))
            .value_or("");
    for (StringRef line : split(log, '\n'))
      if (line.starts_with(".") && sys::fs::exists(line.split(' ').second))
        all.push_back(line.split(' ').second.str());
  }
  return all;
}
