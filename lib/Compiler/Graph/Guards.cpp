#include "Graph/Guards.h"
#include "Graph/InPlace.h"
#include "IR/AttentionRoles.h"
#include "IR/Gate.h"
#include "IR/GroupedLevels.h"
#include "IR/RowTensors.h"
#include "IR/SymbolOps.h"
#include "IR/Weights.h"
#include "Kernels/Descriptor.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static bool isNumber(Type type) {
  return (type.isSignlessIntOrIndex() || type.isFloat()) &&
         elementBytes(type) > 0;
}

static bool isTensorOfNumbers(Value value) {
  return isStorable(value) && isNumber(getElementTypeOrSelf(value)) &&
         product(sizesOf(value)) != 0;
}

/// Whether a group can hold `value`, or take it.
static bool isAvailable(Value value) {
  return isTensorOfNumbers(value) ||
         (isa_and_present<arith::ConstantOp, SizeOp>(value.getDefiningOp()) &&
          isNumber(value.getType()));
}

static bool hasVectorBody(linalg::LinalgOp op) {
  Block *body = op.getBlock();
  return llvm::all_of(*body, [&](Operation &scalar) {
    bool isVectorizable =
        isa<linalg::IndexOp, linalg::YieldOp, arith::ConstantOp, SizeOp,
            tensor::ExtractOp, cf::AssertOp>(scalar) ||
        (OpTrait::hasElementwiseMappableTraits(&scalar) &&
         isMemoryEffectFree(&scalar));
    return isVectorizable && scalar.getNumResults() <= 1 &&
           llvm::all_of(scalar.getResultTypes(), isNumber) &&
           llvm::all_of(scalar.getOperands(), [&](Value operand) {
             return operand.getParentBlock() == body || isAvailable(operand);
           });
  });
}

/// Whether `op` writes all of its result, and nothing in it twice but by
/// reducing.
static bool coversResult(linalg::LinalgOp op) {
  AffineMap map = op.getIndexingMapsArray().back();
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return false;
  return llvm::all_of(llvm::zip(map.getResults(), sizesOf(op->getResult(0))),
                      [](auto pair) {
                        auto [index, size] = pair;
                        return isa<AffineDimExpr>(index) || size == 1;
                      });
}

static bool hasEvaluableMaps(linalg::LinalgOp op) {
  bool isEvaluable = true;
  for (AffineMap map : op.getIndexingMapsArray()) {
    map.walkExprs([&](AffineExpr expr) {
      auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
      if (!binary || expr.getKind() == AffineExprKind::Add)
        return;
      auto factor = dyn_cast<AffineConstantExpr>(binary.getRHS());
      isEvaluable &= factor && (expr.getKind() == AffineExprKind::Mul ||
                                factor.getValue() > 0);
    });
  }
  return isEvaluable;
}

static bool isEvaluableSplice(Operation *op) {
  if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    Value padding = pad.getConstantPaddingValue();
    if (!padding || !isAvailable(padding))
      return false;
  }
  std::optional<Box> box = Box::of(op->getOpOperand(0));
  return box && (box->isDense() || isa<tensor::ExtractSliceOp>(op));
}

bool compiler::isEvaluable(SsaView &, const Term &op) {
  if (op.op->getNumResults() != 1 || !isTensorOfNumbers(op.value) ||
      !llvm::all_of(op.op->getOperands(), isAvailable))
    return false;
  if (isa<tensor::PadOp, OffsetSizeAndStrideOpInterface>(op.op))
    return isEvaluableSplice(op.op);
  auto linalg = dyn_cast<linalg::LinalgOp>(op.op);
  return !linalg || (coversResult(linalg) && hasEvaluableMaps(linalg) &&
                     hasVectorBody(linalg));
}

bool compiler::isMove(SsaView &, const Term &generic) {
  return onlyMoves(cast<linalg::GenericOp>(generic.op));
}

bool compiler::hasReduction(SsaView &, const Term &generic) {
  return product(loopSizes(cast<linalg::LinalgOp>(generic.op))) !=
         product(sizesOf(generic.value));
}

bool compiler::hasRoles(SsaView &, const Term &op) {
  return op.op && op.op->hasAttr(rolesAttrName);
}

bool compiler::isWindow(SsaView &view, const Term &op) {
  return hasRoles(view, op) && Reduction::of(op.op)->isWindow();
}

bool compiler::hasEncoding(SsaView &, const Term &op) {
  return op.op && op.op->hasAttr(encodingAttrName);
}

bool compiler::isFixed(SsaView &, const Term &value) {
  return isWeight(value.value);
}

bool compiler::hasSizesOf(SsaView &, const Term &a, const Term &b) {
  return hasSizes(a.value) && hasSizes(b.value) &&
         sizesOf(a.value) == sizesOf(b.value);
}

static bool computesInF32(Operation *op) {
  return llvm::all_of(op->getOperandTypes(), [](Type type) {
    return getElementTypeOrSelf(type).getIntOrFloatBitWidth() <= 32;
  });
}

bool compiler::hasContiguousRows(SsaView &view, const Term &op) {
  ArrayRef<int64_t> axes = op.op->getAttrOfType<DenseI64ArrayAttr>("axes");
  return isEvaluable(view, op) && computesInF32(op.op) && !axes.empty() &&
         llvm::is_sorted(axes) &&
         axes.back() + 1 == cast<ShapedType>(op.value.getType()).getRank();
}

bool compiler::hasPlainHeads(SsaView &view, const Term &attention) {
  return isEvaluable(view, attention) &&
         AttentionRoles::of(cast<up::AttentionOp>(attention.op));
}

static up::GroupOp groupOf(const Term &term) {
  return cast<up::GroupOp>(term.op);
}

/// The argument of `group` that stands for `input`.
static Value argumentFor(const Term &group, const Term &input) {
  OperandRange inputs = group.op->getOperands();
  return groupOf(group).getBody()->getArgument(llvm::find(inputs, input.value) -
                                               inputs.begin());
}

/// Whether `reader`, or a move before it, reads what a scatter between `first`
/// and `last` overwrites.
static bool readsOverwritten(Operation *reader, Operation *first,
                             Operation *last) {
  return llvm::any_of(reader->getOperands(), [&](Value operand) {
    auto move = operand.getDefiningOp<up::GroupOp>();
    return isOverwrittenBetween(operand, first, last) ||
           (move && move.getKind() == "move" &&
            readsOverwritten(move, first, last));
  });
}

bool compiler::fitTogether(SsaView &, const Term &input, const Term &group) {
  // A kernel repeats its group for each register of a tile, and for each tail.
  constexpr unsigned maxOps = 256;
  unsigned ops = 0;
  for (const Term *each : {&input, &group})
    each->op->walk([&](Operation *) { ++ops; });
  return ops <= maxOps && !readsOverwritten(input.op, input.op, group.op);
}

bool compiler::runEquallyOften(SsaView &, const Term &input,
                               const Term &group) {
  return isWeight(input.value) == isWeight(group.value) &&
         Value(input.value).getParentBlock() ==
             Value(group.value).getParentBlock();
}

/// From any element of `input`, to `end` or else to the result.
static std::optional<Path> pathThrough(const Term &group, const Term &input,
                                       Operation *end = nullptr) {
  IndexSpace space;
  return followTo(end ? end : groupOf(group).getBody()->getTerminator(),
                  argumentFor(group, input),
                  space.anywhere(sizesOf(input.value)), space, 1);
}

bool compiler::readsEachElementOnce(SsaView &, const Term &group,
                                    const Term &input) {
  return pathThrough(group, input).has_value();
}

bool compiler::followsElementwise(SsaView &, const Term &group,
                                  const Term &input) {
  std::optional<Path> path = pathThrough(group, input);
  return path && !path->leavesGaps;
}

bool compiler::splitsVectorsOf(SsaView &, const Term &group,
                               const Term &input) {
  Operation *anchor = anchorOf(groupOf(input));
  IndexSpace space;
  Sizes sizes = sizesOf(anchor->getResult(0));
  unsigned along = descriptorOf(groupOf(input))->vectorDimension(anchor);
  int64_t lanes = targetOf(anchor).lanes;
  lanes = std::min(lanes, sizes[along].constant().value_or(lanes));
  sizes[along] = space.divide(sizes[along], lanes).first;
  Indices at = space.anywhere(sizes);
  at[along] = Lanes::from(at[along].base * lanes, lanes).index;
  std::optional<Path> path =
      followToResult(anchor->getResult(0), at, space, lanes);
  return path && !followToResult(argumentFor(group, input),
                                 path->elements.at(
                                     anchor->getBlock()->back().getOperand(0)),
                                 space, lanes);
}

bool compiler::isStagedBy(SsaView &view, const Term &input, const Term &group) {
  Operation *anchor = anchorOf(groupOf(group));
  if (isPackedFor(view, input, group))
    return false;
  std::optional<Path> path = pathThrough(group, input, anchor);
  if (!path)
    return false;
  auto isOnPath = [&](Value tensor) { return path->elements.contains(tensor); };
  unsigned numStaged = descriptorOf(groupOf(group))->numStaged;
  return llvm::none_of(anchor->getOperands().drop_front(numStaged), isOnPath) &&
         !isOnPath(anchor->getBlock()->getTerminator()->getOperand(0));
}

bool compiler::isPackedFor(SsaView &, const Term &input, const Term &group) {
  return llvm::any_of(packedOperandsOf(groupOf(group)),
                      [&](OpOperand *operand) {
                        return operand->get() == argumentFor(group, input);
                      });
}

/// Whether the decoder of the right factor can join a kernel that packs it.
static bool canJoin(linalg::GenericOp decoder, const Reduction &roles) {
  // A panel has a scale for each of its columns, or one for all.
  auto fitsPanels = [&](AffineMap map) {
    map = map.compose(roles.map(roles.rhs()));
    return !map.isFunctionOfDim(roles.column) ||
           map.getResultPosition(
               getAffineDimExpr(roles.column, map.getContext()));
  };
  return isWeight(decoder.getResult(0)) && roles.rhs().get().hasOneUse() &&
         llvm::all_of(decoder.getIndexingMapsArray(), fitsPanels);
}

bool compiler::isDecodedBy(SsaView &view, const Term &input,
                           const Term &group) {
  const Descriptor *kernel = descriptorOf(groupOf(group));
  if (!kernel->decodes)
    return false;
  Reduction roles = Reduction::in(groupOf(group));
  Value argument = argumentFor(group, input);
  if (argument != roles.rhs().get())
    return argument == roles.lhs().get() && kernel->decodesLeft;
  return isPackedFor(view, input, group) &&
         canJoin(cast<linalg::GenericOp>(input.op), roles);
}

bool compiler::isReadByRowsOf(SsaView &, const Term &input, const Term &group) {
  if (!descriptorOf(groupOf(group))->computesRows)
    return false;
  Reduction roles = Reduction::in(groupOf(group));
  // A kernel computes these one by one, so it is the generic that has to be
  // kept.
  return roles.slides().empty() && !Gate::of(roles.op) &&
         groupOf(input)
             .getBody()
             ->back()
             .getOperand(0)
             .getDefiningOp<linalg::GenericOp>() &&
         rowTensorsOf(roles).contains(argumentFor(group, input));
}

bool compiler::isSmallNormFor(SsaView &view, const Term &input,
                              const Term &group) {
  // Each thread of each user repeats it, which costs about what a barrier does.
  constexpr int64_t maxElements = 8192;
  Operation *norm = anchorOf(groupOf(input));
  return isa_and_present<up::RmsNormOp, up::LayerNormOp>(norm) &&
         product(sizesOf(norm->getResult(0))).constant().value_or(INT64_MAX) <=
             maxElements &&
         descriptorOf(groupOf(group))->computesRows &&
         isStagedBy(view, input, group);
}

bool compiler::widensForOthers(SsaView &, const Term &group) {
  return llvm::any_of(
             *groupOf(group).getBody(),
             [](Operation &op) { return op.hasAttr(encodingAttrName); }) &&
         llvm::all_of(group.op->getUsers(), llvm::IsaPred<up::GroupOp>);
}

/// Whether `value` is the end of a short chain of groups that starts at an
/// anchor.
static bool followsAnchor(Value value, unsigned steps = 8) {
  auto group = value.getDefiningOp<up::GroupOp>();
  return group && value.hasOneUse() && steps > 0 &&
         (anchorOf(group) || llvm::any_of(group.getInputs(), [&](Value input) {
            return followsAnchor(input, steps - 1);
          }));
}

bool compiler::narrowsAnAnchor(SsaView &, const Term &group) {
  auto bytesOf = [](Value tensor) {
    return elementBytes(getElementTypeOrSelf(tensor));
  };
  return llvm::any_of(group.op->getOperands(), [&](Value input) {
    return bytesOf(input) > bytesOf(group.value) && followsAnchor(input);
  });
}

bool compiler::onlyReshapes(SsaView &, const Term &group) {
  return onlyReshapes(groupOf(group));
}

static std::optional<Reduction> rolesIn(const Term &term) {
  auto group = dyn_cast<up::GroupOp>(term.op);
  return Reduction::of(group ? anchorOf(group) : term.op);
}

bool compiler::hasRowsAtMost(SsaView &, int64_t rows, const Term &group) {
  std::optional<Reduction> roles = rolesIn(group);
  return roles &&
         roles->count(roles->rows).constant().value_or(rows + 1) <= rows;
}

static int64_t typicalIn(const Term &term, const Poly &size) {
  return symbolsOf(term.op->getParentOfType<ModuleOp>()).typical(size);
}

bool compiler::usuallyHasRowsAtMost(SsaView &, int64_t rows,
                                    const Term &group) {
  std::optional<Reduction> roles = rolesIn(group);
  return roles && typicalIn(group, roles->count(roles->rows)) <= rows;
}

bool compiler::hasDotStep(SsaView &, const Term &group) {
  if (auto attention =
          dyn_cast_if_present<up::AttentionOp>(anchorOf(groupOf(group))))
    return hasDotStep(attention);
  std::optional<Reduction> roles = rolesIn(group);
  return roles && roles->dotStep();
}

bool compiler::hasGroupedLevels(SsaView &, const Term &group) {
  std::optional<GroupedLevels> found = GroupedLevels::of(groupOf(group));
  return found && canJoin(found->right.op, found->roles);
}

static bool runsWithin(StringRef letters, int64_t least, int64_t most,
                       const Term &group) {
  std::optional<Reduction> roles = rolesIn(group);
  return roles &&
         llvm::all_of(
             llvm::zip(roles->letters, roles->extents), [&](auto loop) {
               auto [letter, extent] = loop;
               int64_t count = extent.constant().value_or(-1);
               return !letters.contains(letter) ||
                      (count >= std::max<int64_t>(least, 0) && count <= most);
             });
}

bool compiler::runsAtLeast(SsaView &, const char *letters, int64_t extent,
                           const Term &group) {
  return runsWithin(letters, extent, INT64_MAX, group);
}

bool compiler::runsAtMost(SsaView &, const char *letters, int64_t extent,
                          const Term &group) {
  return runsWithin(letters, 0, extent, group);
}

bool compiler::usuallyRunsAtLeast(SsaView &, const char *letters,
                                  int64_t extent, const Term &group) {
  std::optional<Reduction> roles = rolesIn(group);
  return roles && llvm::all_of(llvm::zip(roles->letters, roles->extents),
                               [&](auto loop) {
                                 auto [letter, size] = loop;
                                 return !StringRef(letters).contains(letter) ||
                                        typicalIn(group, size) >= extent;
                               });
}

bool compiler::slidesByOne(SsaView &, const Term &group) {
  std::optional<Reduction> roles = rolesIn(group);
  return roles && roles->slides().size() == 2 &&
         llvm::all_of(roles->slides(), [](const Reduction::Slide &slide) {
           return slide.stride == 1 && slide.dilation == 1;
         });
}
