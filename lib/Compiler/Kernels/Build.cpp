// Turns each outlined function into one on buffers: its inputs, then its
// outputs.

#include "Kernels/Builders.h"
#include "Stages.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static void setSignatureFromBody(func::FuncOp function) {
  function.removeArgAttrsAttr();
  function.setType(FunctionType::get(function.getContext(),
                                     function.front().getArgumentTypes(), {}));
}

static void buildFromGroup(func::FuncOp function, up::GroupOp group,
                           const Target &target) {
  Region tensors;
  tensors.takeBody(function.getBody());
  Block &body = function.getBody().emplaceBlock();
  auto addBuffer = [&](Type type, Attribute attribute) {
    auto tensor = cast<RankedTensorType>(type);
    Layout layout = Layout::of(attribute, tensor);
    return StoredTensor{
        body.addArgument(StoredTensor::memoryType(tensor, layout),
                         group.getLoc()),
        tensor, layout};
  };
  Kernel kernel{group, target, body, {}, {}};
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
    kernel.inputs.push_back(
        addBuffer(type, function.getArgAttr(i, layoutAttrName)));
  kernel.output =
      addBuffer(group.getType(), group->getDiscardableAttr(layoutAttrName));
  setSignatureFromBody(function);

  if (group.getKernel() == "tile")
    buildTile(kernel);
  else
    buildLoops(kernel);
  auto builder = OpBuilder::atBlockEnd(&body);
  func::ReturnOp::create(builder, group.getLoc());
}

static bool isEmpty(Type type) {
  return cast<ShapedType>(type).getNumElements() == 0;
}

/// Upstream takes an init that the body does not read to be overwritten, even
/// if only its diagonal is.
static void keepUnwrittenElements(linalg::LinalgOp op) {
  OpBuilder builder(op);
  for (OpOperand &init : op.getDpsInitsMutable()) {
    auto type = dyn_cast<RankedTensorType>(init.get().getType());
    if (type && !op.payloadUsesValueFromOperand(&init) &&
        !op.getMatchingIndexingMap(&init).isPermutation())
      init.set(bufferization::AllocTensorOp::create(builder, op.getLoc(), type,
                                                    ValueRange(), init.get()));
  }
}

/// Puts buffers at the boundary, and leaves the inside to upstream.
static void wrapInBuffers(func::FuncOp function) {
  auto bufferFor = [](Type type) {
    auto tensor = cast<RankedTensorType>(type);
    // The strides of an empty memref are not static unless it is flat.
    return MemRefType::get(isEmpty(type) ? ArrayRef<int64_t>{0}
                                         : tensor.getShape(),
                           tensor.getElementType());
  };
  Block &body = function.front();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &body);
  for (BlockArgument argument : body.getArguments()) {
    Type type = argument.getType();
    argument.setType(bufferFor(type));
    Operation *tensor =
        isEmpty(type)
            ? &*tensor::EmptyOp::create(builder, type, ValueRange())
            : bufferization::ToTensorOp::create(builder, type, argument,
                                                /*restrict=*/true);
    argument.replaceAllUsesExcept(tensor->getResult(0), tensor);
  }
  Operation *terminator = body.getTerminator();
  builder.setInsertionPoint(terminator);
  for (Value result : terminator->getOperands()) {
    Value buffer =
        body.addArgument(bufferFor(result.getType()), function.getLoc());
    if (!isEmpty(result.getType()))
      bufferization::MaterializeInDestinationOp::create(
          builder, TypeRange(), result, buffer, /*restrict=*/true,
          /*writable=*/true);
  }
  terminator->setOperands({});
  setSignatureFromBody(function);
}

/// A strided memref.copy would call into MLIR's runner library.
static void expandCopy(memref::CopyOp copy) {
  OpBuilder builder(copy);
  linalg::CopyOp::create(builder, copy.getLoc(), copy.getSource(),
                         copy.getTarget());
  copy.erase();
}

LogicalResult compiler::buildKernels(Program &program) {
  program.module.getContext()
      ->loadDialect<bufferization::BufferizationDialect>();
  // Upstream's passes need not see the kernels that we build ourselves.
  OwningOpRef<ModuleOp> own = ModuleOp::create(program.module.getLoc());
  for (auto function : llvm::to_vector(program.module.getOps<func::FuncOp>())) {
    function.setPublic();
    auto group = dyn_cast<up::GroupOp>(function.front().front());
    if (!group) {
      function.walk(keepUnwrittenElements);
      wrapInBuffers(function);
      continue;
    }
    function->moveBefore(own->getBody(), own->end());
    buildFromGroup(function, group, program.target);
  }
  if (failed(runPasses(program.module,
                       "eliminate-empty-tensors, "
                       "one-shot-bufferize{allow-return-allocs-from-loops}, "
                       "canonicalize, convert-linalg-to-loops, "
                       "buffer-deallocation-pipeline, "
                       "convert-bufferization-to-memref")))
    return failure();
  program.module.walk(expandCopy);
  program.module.getBody()->getOperations().splice(
      program.module.end(), own->getBody()->getOperations());
  return runPasses(program.module, "convert-linalg-to-loops, cse");
}
