// The kernel for softmax and the norms. A row is computed into the cache once,
// and the passes over it read it from there.

#include "Kernels/Descriptor.h"
#include "Kernels/Row.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

class RowsBuilder {
public:
  using Sink = function_ref<void(const Indices &, int64_t lanes, Value)>;

  RowsBuilder(const Kernel &kernel, Operation *op);
  Poly count() const { return product(rows); }
  void buildRow(const Poly &number, Sink sink);

private:
  /// An element of the result, from that of the row.
  using Mapping = std::function<Real(const Real &, const Indices &, int64_t)>;

  Mapping summarize(Row &row);
  Mapping normalizing(Row &row, const Real &mean, Value epsilon, Value scale,
                      Value bias);

  const Kernel &kernel;
  Emitter &emit;
  Operation *op;
  ArrayRef<int64_t> axes;
  /// The sizes of a row, and how many there are, for each dimension.
  Sizes counts, rows;
  StoredTensor flat;
};

} // namespace

RowsBuilder::RowsBuilder(const Kernel &kernel, Operation *op)
    : kernel(kernel), emit(kernel.emit), op(op),
      axes(op->getAttrOfType<DenseI64ArrayAttr>("axes")),
      rows(sizesOf(op->getResult(0))) {
  counts.assign(rows.size(), 1);
  for (int64_t axis : axes)
    std::swap(counts[axis], rows[axis]);
  flat = emit.scratch(emit.builder.getF32Type(), {product(counts) + rowSlack});
}

RowsBuilder::Mapping RowsBuilder::normalizing(Row &row, const Real &mean,
                                              Value epsilon, Value scale,
                                              Value bias) {
  auto parameter = [this](Value operand, const Indices &at, int64_t lanes) {
    AffineMap map = AffineMap::getMultiDimMapWithTargets(
        rows.size(), SmallVector<unsigned>(axes), op->getContext());
    return kernel.evaluator().operandElement(operand, map, at, lanes);
  };
  // A mean that is large beside the deviations needs two f32 numbers.
  Real centre = mean.as(flat.element), rest = mean - centre;
  Real variance = (row.spreadAround(centre) - rest * rest).as(flat.element) +
                  parameter(epsilon, {}, 1);
  Real factor = variance.like(1) / variance.apply<math::SqrtOp>();
  return [=](const Real &x, const Indices &at, int64_t lanes) {
    Real scaled = (x - centre - rest) * factor * parameter(scale, at, lanes);
    return bias ? scaled + parameter(bias, at, lanes) : scaled;
  };
}

RowsBuilder::Mapping RowsBuilder::summarize(Row &row) {
  if (auto norm = dyn_cast<up::LayerNormOp>(op))
    return normalizing(row, row.mean(), norm.getEpsilon(), norm.getScale(),
                       norm.getBias());
  if (auto norm = dyn_cast<up::RmsNormOp>(op))
    return normalizing(row, row.constant(0), norm.getEpsilon(), norm.getScale(),
                       Value());
  if (auto softmax = dyn_cast<up::SoftmaxOp>(op)) {
    bool allowsEmpty = softmax.getMaskedRows() == up::MaskedRows::Zero;
    Real scale = Row::scaleFor(row.exponentiate(allowsEmpty, true).total);
    return [=](const Real &x, const Indices &, int64_t) { return x * scale; };
  }
  Row::Exponentials terms = row.exponentiate(false, false);
  Real logarithm = terms.total.apply<math::LogOp>();
  return [=](const Real &x, const Indices &, int64_t) {
    return x - terms.shift - logarithm;
  };
}

void RowsBuilder::buildRow(const Poly &number, Sink sink) {
  Indices first = emit.space.delinearize(number, rows);
  StoredTensor staged{flat.memory, flat.element, counts,
                      Layout::rowMajor(counts.size())};
  for (const Index &index : first)
    staged.origin.push_back(index.base);
  kernel.fill(staged, counts,
              [&](Evaluator &evaluator, const Indices &at, int64_t lanes) {
                Value x = evaluator.element(op->getOperand(0), at, lanes);
                return Value(Real(emit.builder, x).as(flat.element));
              });
  Row row(emit, flat, {}, product(counts));
  Mapping mapping = summarize(row);

  Sizes lines = counts;
  Poly length = std::exchange(lines[axes.back()], 1);
  emit.loop(product(lines), [&](const Poly &line) {
    emit.runs(length, kernel.target.lanes, [&](const Lanes &run) {
      Indices at = emit.space.delinearize(line, lines);
      at[axes.back()] = run.index;
      for (auto [index, start] : llvm::zip(at, first))
        index.base += start.base;
      Real x(emit.builder, emit.load(staged, at, run.count));
      Type type = getElementTypeOrSelf(op->getResult(0));
      sink(at, run.count, mapping(x, at, run.count).as(type));
    });
  });
}

StoredTensor Kernel::computeRows(Operation *op) const {
  Value result = op->getResult(0);
  StoredTensor stored =
      emit.scratch(getElementTypeOrSelf(result), sizesOf(result));
  RowsBuilder rows(*this, op);
  emit.loop(rows.count(), [&](const Poly &number) {
    rows.buildRow(number, [&](const Indices &at, int64_t lanes, Value value) {
      emit.store(value, stored, at, lanes);
    });
  });
  return stored;
}

static void buildRows(const Kernel &kernel) {
  RowsBuilder rows(kernel, anchorOf(kernel.group));
  kernel.emit.shareOut(
      rows.count(), 1, [&](const Poly &number, const Interval &) {
        rows.buildRow(number,
                      [&](const Indices &at, int64_t lanes, Value value) {
                        kernel.finish(at, lanes, value);
                      });
      });
}

const Descriptor compiler::rowsKernel = {
    [](up::GroupOp group) { return group.getKind() == "rows"; }, buildRows,
    [](Operation *anchor) -> unsigned {
      return sizesOf(anchor->getResult(0)).size() - 1;
    }};
