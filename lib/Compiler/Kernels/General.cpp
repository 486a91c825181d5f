// The functions that are no group: upstream bufferizes them, each on its own,
// and they become plain loops on one thread.

#include "Kernels/Embed.h"
#include "Kernels/Emitter.h"
#include "Kernels/Stages.h"
#include "Runtime/Manifest.h"
#include "Upstream/Mlir.h"
#include "upraise/Dialect/Up.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static Value shaped(Emitter &emit, Value memory, RankedTensorType type,
                    ArrayRef<Poly> sizes) {
  SmallVector<OpFoldResult> extents, strides;
  bool isStatic = true;
  Poly stride = 1;
  for (size_t i = sizes.size(); i-- > 0;) {
    auto fold = [&](const Poly &size, bool isKnown) -> OpFoldResult {
      if (isKnown)
        return emit.builder.getIndexAttr(*size.constant());
      return emit.index(size);
    };
    extents.insert(extents.begin(), fold(sizes[i], !type.isDynamicDim(i)));
    strides.insert(strides.begin(), fold(stride, isStatic));
    isStatic &= !type.isDynamicDim(i);
    stride *= sizes[i];
  }
  return memref::ReinterpretCastOp::create(
      emit.builder, MemRefType::get(type.getShape(), type.getElementType()),
      memory, emit.builder.getIndexAttr(0), extents, strides);
}

/// Puts buffers at the boundary.
static void wrapInBuffers(func::FuncOp function, const Symbols &symbols) {
  Block &body = function.front();
  Operation *terminator = body.getTerminator();
  size_t numInputs = body.getNumArguments();
  SmallVector<Value> tensors(body.getArguments());
  llvm::append_range(tensors, terminator->getOperands());
  auto sizes = llvm::map_to_vector<0>(body.getArguments(), sizesOf);
  for (unsigned i = 0; i < function.getNumResults(); ++i)
    sizes.push_back(sizesOfResult(function, i));
  for (Value tensor : tensors)
    body.addArgument(flatMemory(getElementTypeOrSelf(tensor)), tensor.getLoc());
  Emitter emit(body, function.getLoc(), symbols);
  ImplicitLocOpBuilder &builder = emit.builder;
  builder.setInsertionPointToStart(&body);

  SmallVector<SizeOp> sizeOps;
  function.walk([&](SizeOp op) { sizeOps.push_back(op); });
  for (SizeOp op : sizeOps)
    op->replaceAllUsesWith(ValueRange(emit.index(op.size())));
  SmallVector<std::pair<unsigned, Value>> outputs;
  for (auto [i, tensor] : llvm::enumerate(tensors)) {
    auto type = cast<RankedTensorType>(tensor.getType());
    // The strides of an empty memref are not static.
    bool isEmpty = type.hasStaticShape() && type.getNumElements() == 0;
    Value buffer =
        isEmpty ? Value()
                : shaped(emit, body.getArgument(numInputs + i), type, sizes[i]);
    if (i < numInputs)
      tensor.replaceAllUsesWith(
          isEmpty ? Value(tensor::EmptyOp::create(builder, type, ValueRange()))
                  : bufferization::ToTensorOp::create(builder, type, buffer,
                                                      /*restrict=*/true));
    else if (buffer)
      outputs.emplace_back(i - numInputs, buffer);
  }
  for (SizeOp op : sizeOps)
    op.erase();
  builder.setInsertionPoint(terminator);
  for (auto [result, buffer] : outputs)
    bufferization::MaterializeInDestinationOp::create(
        builder, TypeRange(), terminator->getOperand(result), buffer,
        /*restrict=*/true, /*writable=*/true);
  terminator->setOperands({});
  body.eraseArguments(0, numInputs);
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setType(builder.getFunctionType(body.getArgumentTypes(), {}));
  function.walk([](Operation *op) { op->removeAttr(shapeAttrName); });
}

/// Moves the buffers that are allocated once, with a known size, off the heap.
static Poly allocateInScratch(func::FuncOp function) {
  Value scratch =
      function.getArgument(function.getNumArguments() - numWorkerArguments);
  int64_t bytes = 0;
  for (auto alloc : llvm::to_vector(function.getOps<memref::AllocOp>())) {
    MemRefType type = alloc.getType();
    int64_t each = elementBytes(type.getElementType());
    if (!type.hasStaticShape() || !type.getLayout().isIdentity() || each == 0 ||
        type.getNumElements() == 0 || type.getMemorySpace() ||
        llvm::any_of(alloc->getUsers(), llvm::IsaPred<memref::DeallocOp>))
      continue;
    ImplicitLocOpBuilder builder(alloc.getLoc(), alloc);
    Value view = memref::ViewOp::create(
        builder, type, scratch, arith::ConstantIndexOp::create(builder, bytes),
        ValueRange());
    alloc.replaceAllUsesWith(view);
    alloc.erase();
    bytes +=
        llvm::alignTo(type.getNumElements() * each, runtime::bufferAlignment);
  }
  return bytes;
}

/// A strided memref.copy would call into MLIR's runner library.
static void expandCopy(memref::CopyOp copy) {
  OpBuilder builder(copy);
  linalg::CopyOp::create(builder, copy.getLoc(), copy.getSource(),
                         copy.getTarget());
  copy.erase();
}

LogicalResult compiler::bufferizeRest(Program &program) {
  ModuleOp module = program.module;

  // Upstream's passes must not see the groups.
  OwningOpRef<ModuleOp> groups = ModuleOp::create(module.getLoc());
  for (auto function : llvm::to_vector(module.getOps<func::FuncOp>())) {
    function.setPublic();
    if (isa<up::GroupOp>(function.front().front())) {
      function->moveBefore(groups->getBody(), groups->end());
      continue;
    }
    embedKernels(function, program.target);
    wrapInBuffers(function, program.symbols);
    function.walk(upstream::keepUnwrittenElements);
    function.walk(upstream::copyWrittenYields);
  }
  if (failed(runPasses(module,
                       "eliminate-empty-tensors, "
                       "one-shot-bufferize{allow-return-allocs-from-loops}, "
                       "canonicalize, convert-linalg-to-loops")))
    return failure();
  for (auto function : module.getOps<func::FuncOp>())
    setScratch(function, allocateInScratch(function));
  if (failed(runPasses(module, "buffer-deallocation-pipeline, "
                               "convert-bufferization-to-memref")))
    return failure();
  module.walk(expandCopy);
  module.walk(upstream::computeStrides);
  module.getBody()->getOperations().splice(module.end(),
                                           groups->getBody()->getOperations());
  return success();
}
