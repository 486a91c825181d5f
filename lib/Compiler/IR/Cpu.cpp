#include "IR/Cpu.h"
#include "IR/Flow.h"
#include "IR/Lines.h"
#include "IR/Sizes.h"
#include "IR/Syntax.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

#include "IR/CpuDialect.cpp.inc"
#include "IR/CpuEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "IR/CpuAttributes.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "IR/CpuTypes.cpp.inc"

#define GET_OP_CLASSES
#include "IR/CpuOps.cpp.inc"

void CpuDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "IR/CpuAttributes.cpp.inc"
      >();
  addTypes<BufferType>();
  addFlowOps(*this);
  addOperations<
#define GET_OP_LIST
#include "IR/CpuOps.cpp.inc"
      >();
  addOperations<ScanOp, SortOp, SelectOp, FourierOp, ReinterpretOp>();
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

TensorAttr TensorAttr::get(Value tensor) {
  return get(tensor.getContext(), getElementTypeOrSelf(tensor),
             sizesOf(tensor));
}

std::optional<Poly> compiler::scratchOf(Operation *kernel) {
  auto bytes = kernel->getAttrOfType<SizeAttr>(scratchAttrName);
  return bytes ? std::optional(bytes.getValue()) : std::nullopt;
}

void compiler::setScratch(Operation *kernel, const Poly &bytes) {
  kernel->setAttr(scratchAttrName, SizeAttr::get(kernel->getContext(), bytes));
}
