#include "Kernels/Embed.h"
#include "IR/Lines.h"
#include "Kernels/Descriptor.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

/// Each dynamic size of an operand gets a symbol of its own.
class Embedder : ImplicitLocOpBuilder {
public:
  explicit Embedder(Operation *op);
  void replace(const Target &target);

private:
  Value valueOf(const Poly &size);
  Value allocate(const Poly &bytes);
  Value view(Value bytes, MemRefType type, ValueRange extents = {});
  Value shaped(Value bytes, unsigned operand);
  up::GroupOp groupIn(Block &block);
  void runKernel(const Target &target, ValueRange buffers);

  Operation *op;
  Symbols symbols;
  SmallVector<Value> symbolValues;
  /// For each operand. The last one stands for the result.
  std::vector<Sizes> sizes;
};

} // namespace

Embedder::Embedder(Operation *op)
    : ImplicitLocOpBuilder(op->getLoc(), op), op(op) {
  constexpr int64_t typical = 64;
  for (Value operand : op->getOperands()) {
    Sizes &own = sizes.emplace_back();
    for (OpFoldResult size : tensor::getMixedSizes(*this, getLoc(), operand)) {
      auto value = dyn_cast<Value>(size);
      own.push_back(
          value ? symbols.addGiven("size" + std::to_string(symbolValues.size()),
                                   0, INT64_MAX, typical)
                : *asSize(size));
      if (value)
        symbolValues.push_back(value);
    }
  }
}

Value Embedder::valueOf(const Poly &size) {
  Value sum = arith::ConstantIndexOp::create(*this, 0);
  for (const Poly::Term &term : size.terms()) {
    Value value = arith::ConstantIndexOp::create(*this, term.factor);
    for (unsigned symbol : term.variables)
      value = createOrFold<arith::MulIOp>(value, symbolValues[symbol]);
    sum = createOrFold<arith::AddIOp>(sum, value);
  }
  return sum;
}

Value Embedder::allocate(const Poly &bytes) {
  return memref::AllocOp::create(
      *this, MemRefType::get({ShapedType::kDynamic}, getI8Type()),
      valueOf(bytes + 1));
}

Value Embedder::view(Value bytes, MemRefType type, ValueRange extents) {
  return memref::ViewOp::create(*this, type, bytes, valueOf(0), extents);
}

Value Embedder::shaped(Value bytes, unsigned operand) {
  auto type = cast<RankedTensorType>(op->getOperand(operand).getType());
  SmallVector<Value> extents;
  for (const Poly &size : sizes[operand])
    if (!size.constant())
      extents.push_back(valueOf(size));
  return view(bytes, MemRefType::get(type.getShape(), type.getElementType()),
              extents);
}

/// A copy of the op in a group, whose inputs only have sizes.
up::GroupOp Embedder::groupIn(Block &block) {
  OpBuilder builder(getContext());
  builder.setInsertionPointToEnd(&block);
  SmallVector<Value> inputs;
  for (auto [operand, own] : llvm::zip(op->getOperands(), sizes)) {
    inputs.push_back(
        buildEmpty(builder, getLoc(), own, getElementTypeOrSelf(operand)));
    setSizes(inputs.back(), own);
  }
  auto group =
      up::GroupOp::create(builder, getLoc(), op->getResult(0).getType(),
                          "lines", inputs, nullptr, nullptr);
  Block *body =
      builder.createBlock(&group.getContents(), {}, op->getOperandTypes(),
                          SmallVector<Location>(inputs.size(), getLoc()));
  Value result =
      mlir::clone(builder, op, op->getResultTypes(), body->getArguments())
          ->getResult(0);
  setSizes(result, sizes.back());
  up::YieldOp::create(builder, getLoc(), result);
  return group;
}

void Embedder::runKernel(const Target &target, ValueRange buffers) {
  auto draft = scf::ExecuteRegionOp::create(*this, TypeRange()),
       code = scf::ExecuteRegionOp::create(*this, TypeRange());
  up::GroupOp group = groupIn(draft.getRegion().emplaceBlock());
  Block &body = code.getRegion().emplaceBlock();
  Memory inputs;
  for (Value argument : group.getBody()->getArguments().drop_back())
    inputs[argument] = StoredTensor::addTo(body, argument);
  StoredTensor output = StoredTensor::addTo(body, group);
  Emitter emit(body, getLoc(), symbols);
  for (const Descriptor *kernel :
       {&scanKernel, &sortKernel, &selectionKernel, &fourierKernel})
    if (kernel->fits(group))
      kernel->build({group, target, emit, inputs, output});

  for (auto [argument, bytes] : llvm::zip(body.getArguments(), buffers))
    argument.replaceAllUsesWith(
        view(bytes, cast<MemRefType>(argument.getType())));
  Value table = view(allocate(int64_t(sizeof(int64_t) * symbolValues.size())),
                     flatMemory(getIndexType()));
  for (auto [symbol, value] : llvm::enumerate(symbolValues))
    memref::StoreOp::create(*this, value, table, valueOf(int64_t(symbol)));
  Value scratch = allocate(emit.scratchBytes);
  for (auto [argument, value] :
       llvm::zip(body.getArguments().take_back(numWorkerArguments),
                 std::array{scratch, table, valueOf(0), valueOf(1)}))
    argument.replaceAllUsesWith(value);
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.getOperations());
  code.erase();
  draft.erase();
}

void Embedder::replace(const Target &target) {
  auto bufferFor = [&](unsigned operand) {
    return allocate(product(sizes[operand]) * elementBytes(getElementTypeOrSelf(
                                                  op->getOperand(operand))));
  };
  unsigned last = op->getNumOperands() - 1;
  SmallVector<Value> buffers;
  for (unsigned i = 0; i < last; ++i) {
    buffers.push_back(bufferFor(i));
    if (product(sizes[i]) != 0)
      bufferization::MaterializeInDestinationOp::create(
          *this, TypeRange(), op->getOperand(i), shaped(buffers[i], i),
          /*restrict=*/false, /*writable=*/true);
  }
  if (worksAlongLines(op)) {
    buffers.push_back(bufferFor(last));
    runKernel(target, buffers);
  }
  op->getResult(0).replaceAllUsesWith(bufferization::ToTensorOp::create(
      *this, op->getResult(0).getType(), shaped(buffers.back(), last),
      /*restrict=*/true, /*writable=*/true));
  op->erase();
}

void compiler::embedKernels(func::FuncOp function, const Target &target) {
  function.walk([&](Operation *op) {
    if (worksAlongLines(op) || isa<ReinterpretOp>(op))
      Embedder(op).replace(target);
  });
}
