#include "Kernels/TilePlan.h"
#include "IR/Cpu.h"
#include "Kernels/Factors.h"
#include "Kernels/Product.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

TilePlan::TilePlan(up::GroupOp group, const Symbols &symbols)
    : roles(Reduction::in(group)) {
  ArrayRef<int64_t> parameters = *group.getParameters();
  panelWidth = targetOf(group).panelWidth(
      roles.sumType(), roles.extents[roles.column].constant(), parameters[0]);
  typicalRows = std::max<int64_t>(1, symbols.typical(roles.count(roles.rows)));
  if (std::optional<Gate> gate = Gate::of(roles.op))
    typicalRows = llvm::divideCeilSigned(
        typicalRows,
        std::max<int64_t>(1, symbols.typical(roles.extents[gate->loop])));
  // With no more rows than one tile has, no decoded number is used again.
  bool hasManyRows = typicalRows > maxTileRows;
  streams = !hasManyRows;
  if (parameters[1] && (hasManyRows || !roles.decoder()))
    step = roles.dotStep();
  depth = step ? step->depth() : 1;
  decodesPanels = hasManyRows &&
                  (roles.decoder() || getElementTypeOrSelf(roles.rhs().get()) !=
                                          typeOf(roles.rhs()));
  orderSums(symbols);
}

Type TilePlan::typeOf(OpOperand &factor) const {
  return step ? getElementTypeOrSelf(factor.get()) : roles.sumType();
}

void TilePlan::orderSums(const Symbols &symbols) {
  auto sortedBy = [&](function_ref<int64_t(unsigned)> depthOf) {
    Loops sums = roles.sums;
    llvm::stable_sort(
        sums, [&](unsigned a, unsigned b) { return depthOf(a) < depthOf(b); });
    return sums;
  };
  std::optional<Sizes> strides = stridesInPlace(roles);
  if (strides &&
      getElementTypeOrSelf(roles.lhs().get()) == typeOf(roles.lhs())) {
    auto strideOf = [&](unsigned loop) {
      return (*strides)[llvm::find(roles.sums, loop) - roles.sums.begin()];
    };
    Loops sums = sortedBy([&](unsigned loop) {
      return roles.extents[loop] == 1 ? INT64_MIN
                                      : -symbols.typical(strideOf(loop));
    });
    // A step reads whole words, which must not reach past a row. A dynamic
    // stride would take a register for the address of each row and step.
    isInPlace = step ? strideOf(sums.back()) == 1 &&
                           roles.extents[sums.back()].content() % depth == 0
                     : strideOf(sums.back()).constant().has_value();
    if (isInPlace) {
      roles.sums = sums;
      return;
    }
  }
  Layout layout = stagedLayout(roles);
  roles.sums = sortedBy([&](unsigned loop) -> int64_t {
    std::optional<unsigned> own = dimensionAlong(roles, roles.lhs(), loop);
    return own ? llvm::find(layout.order, *own) - layout.order.begin() : -1;
  });
}

Layout TilePlan::inWords(Layout layout, OpOperand &operand,
                         int64_t size) const {
  if (size > 1) {
    layout.grouped = *dimensionAlong(roles, operand, roles.sums.back());
    layout.groupSize = size;
  }
  return layout;
}

Layout TilePlan::packed(OpOperand &operand) const {
  Layout layout = inPanels(roles, operand, panelWidth);
  linalg::GenericOp decoder = roles.decoder();
  if (!decoder)
    return inWords(layout, operand, depth);
  bool isNibbles =
      operand.getOperandNumber() == 0 &&
      decoder->getAttrOfType<EncodingAttr>(encodingAttrName).getBits() == 4;
  return inWords(layout, operand, isNibbles ? 8 : 1);
}

Layout TilePlan::staged() const {
  return inWords(stagedLayout(roles), roles.lhs(), depth);
}

Layout TilePlan::decoded() const {
  Layout layout = inPanels(roles, roles.rhs(), 1);
  std::stable_partition(layout.order.begin(), layout.order.end(),
                        [&](int64_t i) { return i != layout.panelled; });
  return inWords(layout, roles.rhs(), depth);
}
