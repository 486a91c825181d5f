#include "Graph/Soundness.h"
#include "Graph/Guards.h"
#include "IR/Gate.h"
#include "IR/Lines.h"
#include "Kernels/Descriptor.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {
/// What an op does, from the least to the most.
enum class Work { Nothing, Move, Map, Reduction, Anchor, Other };
} // namespace

static Work workOf(Operation &op) {
  SsaView view;
  Term term = SsaView::root(&op);
  if (isa<arith::ConstantOp, SizeOp, tensor::EmptyOp>(op))
    return Work::Nothing;
  if (isNamedOp(&op) || worksAlongLines(&op) || isScatter(&op) ||
      hasRoles(view, term))
    return Work::Anchor;
  bool isSplice =
      isa<tensor::PadOp, tensor::ConcatOp, tensor::InsertSliceOp>(op);
  if (!(isSplice || isReshape(&op) ||
        isa<linalg::GenericOp, tensor::ExtractSliceOp>(op)) ||
      !isEvaluable(view, term))
    return Work::Other;
  if (!isa<linalg::GenericOp>(op))
    return isSplice ? Work::Map : Work::Move;
  if (isMove(view, term) || hasEncoding(view, term))
    return Work::Move;
  return hasReduction(view, term) ? Work::Reduction : Work::Map;
}

/// The shipped rules merge groups by their kinds. They leave others alone.
static bool fitsKind(StringRef kind, Work most) {
  if (llvm::is_contained(
          {"contraction", "window", "rows", "attention", "lines", "scatter"},
          kind))
    return most == Work::Anchor;
  return most <= llvm::StringSwitch<Work>(kind)
                     .Case("move", Work::Move)
                     .Cases({"map", "splice"}, Work::Map)
                     .Case("loops", Work::Reduction)
                     .Default(Work::Anchor);
}

/// The most that the ops of its group do to compute `value`.
static Work workFor(Value value) {
  llvm::SetVector<Value> seen(llvm::from_range, ValueRange(value));
  Work most = Work::Nothing;
  for (size_t i = 0; i < seen.size(); ++i) {
    if (Operation *op = seen[i].getDefiningOp()) {
      most = std::max(most, workOf(*op));
      seen.insert_range(op->getOperands());
    }
  }
  return most;
}

static StringRef whyUnsoundAround(Operation *anchor, up::GroupOp group) {
  IndexSpace space;
  Value result = anchor->getResult(0);
  std::optional<Path> path =
      followToResult(result, space.anywhere(sizesOf(result)), space, 1);
  if (!path || path->leavesGaps)
    return "the ops after the anchor do not work element by element; add the "
           "guard followsElementwise";
  // Such a way may end in a sum, which a kernel would store and not add to.
  for (Value tensor : llvm::make_first_range(path->elements))
    if (workOf(*tensor.getDefiningOp()) == Work::Reduction)
      return "a reduction cannot follow an anchor in its group";

  std::optional<Reduction> roles = Reduction::of(anchor);
  if (roles)
    for (OpOperand *packed : roles->packedOperands())
      if (workFor(packed->get()) != Work::Nothing)
        return "it computes an operand that the kernel takes packed; add the "
               "guard (not (isPackedFor ...))";
  const Descriptor *kernel = descriptorOf(group);
  for (Value operand :
       anchor->getOperands().drop_front(kernel ? kernel->numStaged : 1))
    if (workFor(operand) > Work::Move)
      return "it computes an operand that the kernel does not copy; add the "
             "guard isStagedBy";
  return "";
}

StringRef compiler::whyUnsound(up::GroupOp group) {
  Work most = Work::Nothing;
  unsigned anchors = 0;
  for (Operation &op : group.getBody()->without_terminator()) {
    Work work = workOf(op);
    most = std::max(most, work);
    anchors += work == Work::Anchor;
  }
  if (most == Work::Nothing || most == Work::Other)
    return "no kernel can compute an op of this group";
  if (anchors > 1)
    return "a group can have only one anchor";
  if (!fitsKind(group.getKind(), most))
    return "the ops of this group do not fit its kind";
  return most == Work::Anchor ? whyUnsoundAround(anchorOf(group), group) : "";
}
