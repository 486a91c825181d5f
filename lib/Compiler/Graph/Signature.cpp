// Gets @main into the form that the later stages rely on.

#include "Graph/Layout.h"
#include "Graph/Shapes.h"
#include "Stages.h"
#include "upraise/Dialect/Up.h"
#include "upraise/Match/detail/LoopBody.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using upraise::detail::castTo;
using upraise::detail::toGeneric;

constexpr StringLiteral weightAttrName = "up.weight";
/// Offsets into an arena stay far from overflow below this.
constexpr double maxTensorElements = 0x1p40;

static std::string elementName(Type type) {
  if (type.isIndex() || type.isSignedInteger())
    return "i" + std::to_string(elementBytes(type) * 8);
  std::string name;
  llvm::raw_string_ostream(name) << type;
  return name;
}

static upraise::TensorType describe(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  return {elementName(tensor.getElementType()), tensor.getShape().vec()};
}

/// A scalar passes as a tensor of rank zero. Null if `type` cannot pass.
static RankedTensorType passedAs(Type type) {
  if (elementBytes(type) > 0)
    return RankedTensorType::get({}, type);
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || tensor.getEncoding() || !elementBytes(tensor.getElementType()))
    return {};
  return tensor;
}

static LogicalResult fixArgument(BlockArgument argument,
                                 const CompileOptions::Argument *given) {
  auto error = [&] {
    return emitError(argument.getLoc(), "argument ")
           << argument.getArgNumber() << " of @main is " << argument.getType();
  };
  Type declared = argument.getType();
  RankedTensorType type = passedAs(declared);
  if (!type)
    return error() << ", but only scalars and dense tensors of common element "
                      "types can be passed";
  if (given) {
    if (!describe(type).acceptsElement(given->type.element) ||
        failed(verifyCompatibleShape(type.getShape(), given->type.shape)))
      return error() << ", but " << given->source << " holds "
                     << given->type.str();
    type = type.clone(given->type.shape);
  }
  if (!type.hasStaticShape())
    return error() << ", but a library is compiled for static shapes";
  if (type == declared)
    return success();

  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  argument.setType(type);
  Location loc = argument.getLoc();
  Operation *adapter =
      isa<ShapedType>(declared)
          ? tensor::CastOp::create(builder, loc, declared, argument)
          : &*tensor::ExtractOp::create(builder, loc, argument, ValueRange());
  argument.replaceAllUsesExcept(adapter->getResult(0), adapter);
  return success();
}

static LogicalResult fixResult(OpOperand &result) {
  Operation *terminator = result.getOwner();
  Value value = result.get();
  if (auto cast = value.getDefiningOp<tensor::CastOp>();
      cast && isStorable(cast.getSource().getType()))
    value = cast.getSource();
  RankedTensorType type = passedAs(value.getType());
  if (!type || !type.hasStaticShape())
    return terminator->emitError("result ")
           << result.getOperandNumber() << " of @main is " << value.getType()
           << ", but must be a scalar or a dense tensor whose shape follows "
              "from the shapes of the arguments";
  OpBuilder builder(terminator);
  if (type != value.getType())
    value =
        tensor::FromElementsOp::create(builder, value.getLoc(), type, value);
  result.set(value);
  return success();
}

static void updateType(func::FuncOp main) {
  Block &body = main.front();
  main.setType(FunctionType::get(main.getContext(), body.getArgumentTypes(),
                                 body.getTerminator()->getOperandTypes()));
}

/// Upstream folds away a pad whose amounts add up to nothing.
static LogicalResult cropBeforePadding(RewriterBase &rewriter,
                                       tensor::PadOp pad) {
  auto crops = [](int64_t amount) {
    return amount < 0 && ShapedType::isStatic(amount);
  };
  SmallVector<int64_t> low(pad.getStaticLow()), high(pad.getStaticHigh());
  if (llvm::none_of(llvm::concat<int64_t>(low, high), crops))
    return success();
  if (!pad.getSourceType().hasStaticShape() || !pad.getConstantPaddingValue())
    return failure();
  SmallVector<OpFoldResult> offsets, sizes,
      strides(low.size(), rewriter.getIndexAttr(1));
  for (auto [before, after, size] :
       llvm::zip(low, high, pad.getSourceType().getShape())) {
    int64_t start = crops(before) ? -std::exchange(before, 0) : 0;
    int64_t end = size + (crops(after) ? std::exchange(after, 0) : 0);
    if (end < start)
      return failure();
    offsets.push_back(rewriter.getIndexAttr(start));
    sizes.push_back(rewriter.getIndexAttr(end - start));
  }
  pad.getSourceMutable().assign(tensor::ExtractSliceOp::create(
      rewriter, pad.getLoc(), pad.getSource(), offsets, sizes, strides));
  pad.setStaticLow(low);
  pad.setStaticHigh(high);
  return success();
}

/// Rewrites the ops that upstream cannot lower, or lowers wrongly.
static LogicalResult decomposeAggregates(func::FuncOp main) {
  IRRewriter rewriter(main.getContext());
  auto decompose = [&](Operation *op) -> LogicalResult {
    rewriter.setInsertionPoint(op);
    if (auto pack = dyn_cast<linalg::PackOp>(op))
      return linalg::lowerPack(rewriter, pack);
    if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
      return linalg::lowerUnPack(rewriter, unpack);
    if (auto pad = dyn_cast<tensor::PadOp>(op))
      return cropBeforePadding(rewriter, pad);
    if (isa<tensor::BitcastOp>(op))
      return rewriter.replaceOpWithNewOp<arith::BitcastOp>(
                 op, op->getResultTypes(), op->getOperands()),
             success();
    // Bufferization overlooks that a map can read its init.
    if (auto map = dyn_cast<linalg::MapOp>(op))
      return toGeneric(rewriter, map), success();
    auto softmax = dyn_cast<linalg::SoftmaxOp>(op);
    if (!softmax)
      return success();
    if (!softmax.hasPureTensorSemantics())
      return failure();
    Value named = up::SoftmaxOp::create(
        rewriter, op->getLoc(), softmax.getInput().getType(),
        softmax.getInput(), ArrayRef{int64_t(softmax.getDimension())});
    rewriter.replaceOp(op, castTo(rewriter, named, op->getResult(0).getType()));
    return success();
  };
  return failure(main.walk([&](Operation *op) -> WalkResult {
                       if (failed(decompose(op)))
                         return op->emitOpError(
                             "is not supported in this form");
                       return WalkResult::advance();
                     })
                     .wasInterrupted());
}

static bool isTooLarge(RankedTensorType type) {
  double elements = 1;
  for (int64_t size : type.getShape())
    elements *= double(std::max<int64_t>(size, 1));
  return elements > maxTensorElements;
}

static WalkResult checkSupported(Operation *op) {
  if (isa<CallOpInterface>(op))
    return op->emitError("cannot inline this call: its callee is external or "
                         "recursive");
  for (Type type : op->getResultTypes()) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (tensor && tensor.getEncoding())
      return op->emitError("cannot compile a tensor with an encoding: ")
             << type;
    if (tensor && isTooLarge(tensor))
      return op->emitError(
          "cannot compile a tensor of more than 2^40 elements");
  }
  return WalkResult::advance();
}

static LogicalResult fixArguments(func::FuncOp main,
                                  const CompileOptions &options) {
  const auto &given = options.arguments;
  if (given && given->size() != main.getNumArguments())
    return main.emitError("@main takes ")
           << main.getNumArguments() << " argument(s), but is given "
           << given->size();
  if (options.numResults && *options.numResults != main.getNumResults())
    return main.emitError("@main has ")
           << main.getNumResults() << " result(s), but is given "
           << *options.numResults << " output(s)";
  for (BlockArgument argument : main.getArguments())
    if (failed(fixArgument(argument, given ? &(*given)[argument.getArgNumber()]
                                           : nullptr)))
      return failure();
  main.setType(FunctionType::get(main.getContext(),
                                 main.front().getArgumentTypes(),
                                 main.getResultTypes()));
  return success();
}

LogicalResult compiler::fixSignature(Program &program) {
  ModuleOp module = program.module;
  auto main = program.main = module.lookupSymbol<func::FuncOp>("main");
  if (!main || main.isExternal())
    return module.emitError("there is no function @main to compile");
  for (auto function : module.getOps<func::FuncOp>())
    function.setVisibility(function == main ? SymbolTable::Visibility::Public
                                            : SymbolTable::Visibility::Private);
  if (failed(fixArguments(main, program.options)) ||
      failed(runPasses(module, "inline{default-pipeline=''}, symbol-dce")) ||
      failed(decomposeAggregates(main)) ||
      failed(runPasses(module, "lower-affine, lift-cf-to-scf")))
    return failure();
  if (!main.getBody().hasOneBlock())
    return main.emitError("cannot give @main structured control flow");
  makeShapesStatic(main);
  updateType(main);
  if (failed(verify(module)) || main.walk(checkSupported).wasInterrupted())
    return failure();
  MutableArrayRef<OpOperand> results = main.front().back().getOpOperands();
  if (!llvm::all_of(results,
                    [](OpOperand &r) { return succeeded(fixResult(r)); }))
    return failure();
  updateType(main);

  for (BlockArgument argument : main.getArguments()) {
    bool isWeight =
        bool(main.getArgAttr(argument.getArgNumber(), weightAttrName));
    program.report.isWeight.push_back(isWeight);
    program.manifest.tensors.push_back({isWeight ? UpraiseWeight : UpraiseInput,
                                        describe(argument.getType())});
  }
  for (Type type : main.getResultTypes())
    program.manifest.tensors.push_back({UpraiseOutput, describe(type)});
  return success();
}
