// The user's C sources, objects and archives, which go into the library.

#ifndef UPRAISE_LIB_COMPILER_OBJECT_USERCODE_H
#define UPRAISE_LIB_COMPILER_OBJECT_USERCODE_H

#include "Object/Tool.h"
#include "Target/Target.h"

#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
} // namespace llvm

namespace upraise::compiler {

/// Compiles the sources among `paths` into `files`, and gives the linker's
/// inputs. Fails if none of them has a C function that `module` calls.
mlir::FailureOr<std::vector<std::string>>
buildUserCode(mlir::ModuleOp module, llvm::ArrayRef<std::string> paths,
              const Target &target, TemporaryFiles &files);

/// Gives the declarations of C functions their own names, which a kernel may
/// have had until now.
void nameCFunctions(llvm::Module &module);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_OBJECT_USERCODE_H
