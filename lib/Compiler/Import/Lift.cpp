// Turns a program on memrefs into one on tensors, by following what each buffer
// holds. Arguments are taken not to overlap.

#include "Import/Stages.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static bool isBuffer(Value value) { return isa<MemRefType>(value.getType()); }

static Type asTensor(Type type) {
  auto buffer = dyn_cast<MemRefType>(type);
  return buffer
             ? RankedTensorType::get(buffer.getShape(), buffer.getElementType())
             : type;
}

static bool isView(Operation *op) {
  return isa_and_present<memref::SubViewOp, memref::ExpandShapeOp,
                         memref::CollapseShapeOp, memref::CastOp>(op) &&
         isBuffer(op->getOperand(0)) && isBuffer(op->getResult(0));
}

static Value rootOf(Value buffer) {
  while (isView(buffer.getDefiningOp()))
    buffer = buffer.getDefiningOp()->getOperand(0);
  return buffer;
}

/// Null unless `op` gives a global that never changes.
static ElementsAttr constantIn(Operation *op) {
  auto get = dyn_cast<memref::GetGlobalOp>(op);
  if (!get)
    return {};
  return SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
             op, get.getNameAttr())
      .getConstantInitValue();
}

static bool isReturned(OpOperand &use) {
  return isa<func::ReturnOp>(use.getOwner());
}

/// Whether anything but a known reader gets hold of `buffer`.
static bool mayBeWritten(Value buffer) {
  return llvm::any_of(buffer.getUses(), [](OpOperand &use) {
    Operation *op = use.getOwner();
    if (auto view = dyn_cast<ViewLikeOpInterface>(op))
      return mayBeWritten(view->getResult(0));
    if (auto linalg = dyn_cast<linalg::LinalgOp>(op))
      return linalg.isDpsInit(&use);
    return !isReturned(use) &&
           (!isa<MemoryEffectOpInterface>(op) ||
            hasEffect<MemoryEffects::Write>(op, use.get()) ||
            llvm::any_of(op->getResults(), isBuffer));
  });
}

namespace {

class Lifter {
public:
  explicit Lifter(func::FuncOp main)
      : main(main), builder(main.getLoc(), main.getContext()) {}
  void run();

private:
  /// Whether `op`, which has buffers, has a counterpart on tensors.
  bool isUnderstood(Operation *op);
  /// Finds the buffers that only such ops touch, and only beside their like.
  void findLifted();
  bool isLifted(Value value) const {
    return isBuffer(value) && !kept.contains(rootOf(value));
  }

  void liftArguments();
  Value read(Value buffer);
  void write(Value buffer, Value tensor);
  void lift(linalg::LinalgOp op);
  void lift(Operation *op);

  func::FuncOp main;
  ImplicitLocOpBuilder builder;
  /// The roots that stay buffers.
  llvm::DenseSet<Value> kept;
  /// For each other root, the tensor that it holds now.
  DenseMap<Value, Value> contents;
};

} // namespace

bool Lifter::isUnderstood(Operation *op) {
  if (auto load = dyn_cast<memref::LoadOp>(op))
    if (auto parent = dyn_cast<linalg::GenericOp>(op->getParentOp()))
      return parent->getParentOp() == main &&
             llvm::none_of(parent.getOutputs(), [&](Value output) {
               return rootOf(output) == rootOf(load.getMemRef());
             });
  if (op->getParentOp() != main)
    return false;
  if (auto linalg = dyn_cast<linalg::LinalgOp>(op)) {
    // Other views of an output would see it change.
    for (OpOperand &init : linalg.getDpsInitsMutable())
      for (OpOperand &other : op->getOpOperands())
        if (&other != &init && rootOf(other.get()) == rootOf(init.get()) &&
            (other.get() != init.get() || linalg.isDpsInit(&other) ||
             !linalg.getMatchingIndexingMap(&init).isPermutation() ||
             linalg.getMatchingIndexingMap(&other) !=
                 linalg.getMatchingIndexingMap(&init)))
          return false;
    return linalg.hasPureBufferSemantics();
  }
  return isView(op) || constantIn(op) ||
         isa<memref::AllocOp, memref::AllocaOp, memref::DeallocOp,
             memref::CopyOp, memref::DimOp, memref::LoadOp, memref::StoreOp,
             bufferization::ToBufferOp, bufferization::ToTensorOp,
             func::ReturnOp>(op);
}

void Lifter::findLifted() {
  llvm::EquivalenceClasses<Value> together;
  SmallVector<Value> strange;
  main.getBody().walk([&](Operation *op) {
    SmallVector<Value> values(op->getOperands());
    llvm::append_range(values, op->getResults());
    if (auto parent = dyn_cast<linalg::LinalgOp>(op->getParentOp());
        parent && llvm::any_of(values, isBuffer))
      llvm::append_range(values, parent->getOperands());
    auto roots =
        llvm::map_to_vector(llvm::make_filter_range(values, isBuffer), rootOf);
    if (roots.empty() || isa<func::ReturnOp>(op))
      return;
    for (Value root : roots)
      together.unionSets(root, roots[0]);
    if (!isUnderstood(op))
      strange.push_back(roots[0]);
  });
  for (Value root : strange)
    if (!kept.contains(root))
      kept.insert_range(together.members(root));
}

Value Lifter::read(Value buffer) {
  Type type = asTensor(buffer.getType());
  if (!isBuffer(buffer))
    return buffer;
  if (!isLifted(buffer))
    return bufferization::ToTensorOp::create(builder, type, buffer,
                                             /*restrict=*/true);
  Operation *view = buffer.getDefiningOp();
  if (!isView(view))
    return contents.at(buffer);
  Value whole = read(view->getOperand(0));
  if (auto part = dyn_cast<memref::SubViewOp>(view))
    return tensor::ExtractSliceOp::create(
        builder, cast<RankedTensorType>(type), whole, part.getMixedOffsets(),
        part.getMixedSizes(), part.getMixedStrides());
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(view))
    return tensor::ExpandShapeOp::create(builder, type, whole,
                                         expand.getReassociationIndices(),
                                         expand.getMixedOutputShape());
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(view))
    return tensor::CollapseShapeOp::create(builder, type, whole,
                                           collapse.getReassociationIndices());
  return castTo(builder, whole, type);
}

void Lifter::write(Value buffer, Value tensor) {
  tensor = castTo(builder, tensor, asTensor(buffer.getType()));
  Operation *view = buffer.getDefiningOp();
  if (!isView(view)) {
    contents[buffer] = tensor;
    return;
  }
  Value whole = view->getOperand(0);
  Type type = asTensor(whole.getType());
  if (auto part = dyn_cast<memref::SubViewOp>(view))
    tensor = tensor::InsertSliceOp::create(
        builder, tensor, read(whole), part.getMixedOffsets(),
        part.getMixedSizes(), part.getMixedStrides());
  else if (auto expand = dyn_cast<memref::ExpandShapeOp>(view))
    tensor = tensor::CollapseShapeOp::create(builder, type, tensor,
                                             expand.getReassociationIndices());
  else if (auto collapse = dyn_cast<memref::CollapseShapeOp>(view))
    tensor = tensor::ExpandShapeOp::create(
        builder, type, tensor, collapse.getReassociationIndices(),
        tensor::getMixedSizes(builder, builder.getLoc(), read(whole)));
  write(whole, tensor);
}

void Lifter::lift(linalg::LinalgOp op) {
  auto operands = llvm::map_to_vector(op->getOperands(),
                                      [&](Value each) { return read(each); });
  ValueRange inits = ValueRange(operands).take_back(op.getNumDpsInits());
  Operation *copy = clone(builder, &*op, inits.getTypes(), operands);
  copy->walk([&](memref::LoadOp load) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(copy);
    Value table = read(load.getMemRef());
    builder.setInsertionPoint(load);
    load.replaceAllUsesWith(
        Value(tensor::ExtractOp::create(builder, table, load.getIndices())));
    load.erase();
  });
  for (auto [buffer, result] : llvm::zip(op.getDpsInits(), copy->getResults()))
    write(buffer, result);
}

void Lifter::lift(Operation *op) {
  builder.setInsertionPoint(op);
  builder.setLoc(op->getLoc());
  if (auto linalg = dyn_cast<linalg::LinalgOp>(op)) {
    lift(linalg);
  } else if (auto copy = dyn_cast<memref::CopyOp>(op)) {
    write(copy.getTarget(), read(copy.getSource()));
  } else if (auto dim = dyn_cast<memref::DimOp>(op)) {
    op->replaceAllUsesWith(
        tensor::DimOp::create(builder, read(dim.getSource()), dim.getIndex()));
  } else if (auto load = dyn_cast<memref::LoadOp>(op)) {
    op->replaceAllUsesWith(tensor::ExtractOp::create(
        builder, read(load.getMemRef()), load.getIndices()));
  } else if (auto store = dyn_cast<memref::StoreOp>(op)) {
    write(store.getMemRef(), tensor::InsertOp::create(builder, store.getValue(),
                                                      read(store.getMemRef()),
                                                      store.getIndices()));
  } else if (isa<bufferization::ToBufferOp>(op)) {
    write(op->getResult(0), op->getOperand(0));
  } else if (auto tensor = dyn_cast<bufferization::ToTensorOp>(op)) {
    tensor.replaceAllUsesWith(read(tensor.getBuffer()));
  } else if (ElementsAttr constant = constantIn(op)) {
    write(op->getResult(0), arith::ConstantOp::create(builder, constant));
  } else if (isa<memref::AllocOp, memref::AllocaOp>(op)) {
    auto type = cast<MemRefType>(op->getResult(0).getType());
    write(op->getResult(0),
          tensor::EmptyOp::create(
              builder, asTensor(type),
              op->getOperands().take_front(type.getNumDynamicDims())));
  }
}

/// Each buffer argument becomes a tensor, and a new buffer with a copy of that.
void Lifter::liftArguments() {
  builder.setInsertionPointToStart(&main.front());
  Operation *exit = main.front().getTerminator();
  for (BlockArgument argument : main.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (!type)
      continue;
    if (mayBeWritten(argument))
      exit->insertOperands(exit->getNumOperands(), argument);
    bool staysBuffer = !isLifted(argument);
    auto uses = llvm::to_vector(llvm::make_pointer_range(argument.getUses()));
    argument.setType(asTensor(type));
    Location loc = argument.getLoc();
    Value buffer = memref::AllocOp::create(
        builder, loc, tensor::getMixedSizes(builder, loc, argument),
        type.getElementType());
    if (staysBuffer) {
      kept.insert(buffer);
      bufferization::MaterializeInDestinationOp::create(
          builder, loc, TypeRange(), argument, buffer, true, true);
    } else {
      contents[buffer] = argument;
    }
    if (buffer.getType() != type)
      buffer = memref::CastOp::create(builder, loc, type, buffer);
    for (OpOperand *use : uses)
      use->set(buffer);
  }
}

void Lifter::run() {
  findLifted();
  liftArguments();
  Block &body = main.front();
  SmallVector<Operation *> lifted;
  for (Operation &op : body.without_terminator()) {
    auto isOurs = [&](Value value) { return isLifted(value); };
    if (llvm::none_of(op.getOperands(), isOurs) &&
        llvm::none_of(op.getResults(), isOurs))
      continue;
    lifted.push_back(&op);
    if (op.getNumResults() == 0 || !contents.contains(op.getResult(0)))
      lift(&op);
  }
  builder.setInsertionPoint(body.getTerminator());
  for (OpOperand &result : body.getTerminator()->getOpOperands())
    result.set(read(result.get()));
  for (Operation *op : llvm::reverse(lifted))
    op->erase();
  SmallVector<DictionaryAttr> marks;
  main.getAllResultAttrs(marks);
  marks.resize(body.getTerminator()->getNumOperands());
  main.setType(builder.getFunctionType(
      body.getArgumentTypes(), body.getTerminator()->getOperandTypes()));
  main.setAllResultAttrs(marks);
}

LogicalResult compiler::liftBuffers(Program &program) {
  for (BlockArgument argument : program.main.getArguments()) {
    auto type = dyn_cast<MemRefType>(argument.getType());
    if (type &&
        !memref::CastOp::areCastCompatible(
            MemRefType::get(type.getShape(), type.getElementType()), type))
      return emitError(argument.getLoc(), "argument ")
             << argument.getArgNumber() << " of @main is " << type
             << ", but buffers are passed in row-major order";
  }
  Lifter(program.main).run();
  return runPasses(program.module, "symbol-dce");
}
