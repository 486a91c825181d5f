// Calls a C function of the user's. docs/lowering.md has the convention.

#include "Kernels/External.h"
#include "Kernels/Descriptor.h"
#include "upraise/Dialect/detail/CSignature.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static bool fitsExternal(up::GroupOp group) {
  Block &contents = *group.getBody();
  auto op = dyn_cast<up::NamedOp>(contents.front());
  return op && op->getNextNode() == contents.getTerminator() &&
         llvm::equal(op.getOperands(), contents.getArguments()) &&
         up::CSignature::of(op);
}

static func::FuncOp declare(up::NamedOp op, ValueRange arguments) {
  auto module = op->getParentOfType<ModuleOp>();
  std::string name = (cFunctionPrefix + op.getName()).str();
  if (auto known = module.lookupSymbol<func::FuncOp>(name))
    return known;
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  auto function = func::FuncOp::create(
      builder, op.getLoc(), name,
      builder.getFunctionType(arguments.getTypes(), builder.getI32Type()));
  function.setPrivate();
  function->setAttr("llvm.bareptr", builder.getUnitAttr());
  return function;
}

static void buildExternal(const Kernel &kernel) {
  auto op = cast<up::NamedOp>(anchorOf(kernel.group));
  up::CSignature signature = *up::CSignature::of(op);
  Emitter &emit = kernel.emit;
  SmallVector<Value> arguments;
  for (Value operand : op.getOperands())
    arguments.push_back(kernel.inputs.at(operand).memory);
  arguments.push_back(kernel.output.memory);

  Sizes extents = loopSizes(op.getOperands(), signature.maps);
  llvm::copy(kernel.output.sizes, extents.begin());
  std::string letters = llvm::join(signature.tensors, "");
  for (auto [position, letter] : llvm::enumerate(letters)) {
    if (letters.find(letter) != position)
      continue;
    Poly size = 1;
    for (unsigned loop : signature.loops[letter])
      size = size * extents[loop];
    arguments.push_back(emit.index(size));
  }
  arguments.append({emit.thread, emit.threads});

  ImplicitLocOpBuilder &builder = emit.builder;
  Value status =
      func::CallOp::create(builder, declare(op, arguments), arguments)
          .getResult(0);
  Value isZero =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, status,
                            arith::ConstantIntOp::create(builder, 0, 32));
  cf::AssertOp::create(
      builder, isZero,
      ("the C function '" + op.getName() + "' has returned an error").str());
}

const Descriptor compiler::externalKernel = [] {
  Descriptor kernel{fitsExternal, buildExternal};
  kernel.isRowMajor = true;
  return kernel;
}();
