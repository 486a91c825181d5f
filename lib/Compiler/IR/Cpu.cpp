#include "IR/Cpu.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

#include "IR/CpuDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "IR/CpuAttributes.cpp.inc"

#define GET_OP_CLASSES
#include "IR/CpuOps.cpp.inc"

void CpuDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "IR/CpuAttributes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "IR/CpuOps.cpp.inc"
      >();
}

LogicalResult TargetAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 StringRef cpu) {
  if (llvm::Error error = Target::get(cpu).takeError())
    return emitError() << toString(std::move(error));
  return success();
}

const Target &compiler::targetOf(Operation *op) {
  while (op->getParentOp())
    op = op->getParentOp();
  auto target = op->getAttrOfType<TargetAttr>(targetAttrName);
  return llvm::cantFail(Target::get(target ? target.getCpu() : ""));
}
