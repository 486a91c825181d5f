// The kernels for sorts and selections. The elements of a line become integer
// keys in the wanted order, so all types and both directions are alike.

#include "Kernels/Keys.h"
#include "Kernels/Lines.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Values = Emitter::Values;

/// Both zeros get one key, and all NaNs the highest.
static Integer keyOfFloat(Emitter &emit, Value x, Type keyType) {
  auto type = cast<FloatType>(getElementTypeOrSelf(x));
  unsigned width = type.getWidth();
  Integer bits = Integer(emit, x)
                     .cast<arith::BitcastOp>(emit.builder.getIntegerType(width))
                     .as(keyType);
  Integer magnitude = bits & llvm::maxIntN(width);
  int64_t infinity =
      APFloat::getInf(type.getFloatSemantics()).bitcastToAPInt().getSExtValue();
  return (magnitude > infinity)
      .select(bits.like(infinity + 1),
              (bits < 0).select(bits.like(0) - magnitude, magnitude));
}

static Integer keyOfInteger(const Integer &x, bool isUnsigned, Type keyType) {
  if (!isUnsigned)
    return x.as(keyType);
  if (getElementTypeOrSelf(Value(x)) != keyType)
    return x.cast<arith::ExtUIOp>(keyType);
  return x ^ (x.like(1) << int64_t(keyType.getIntOrFloatBitWidth() - 1));
}

static Type keyTypeOf(Operation *op) {
  unsigned width =
      getElementTypeOrSelf(op->getOperand(0)).getIntOrFloatBitWidth();
  return IntegerType::get(op->getContext(), width > 32 ? 64 : 32);
}

template <typename OpTy>
static void stage(const Kernel &kernel, const Lines &lines, const Indices &line,
                  Keys &keys) {
  Emitter &emit = kernel.emit;
  auto op = cast<OpTy>(lines.op);
  emit.runs(lines.inputLength, kernel.target.lanes, [&](const Lanes &run) {
    Value x = lines.read(lines.at(line, run.index), run.count)[0];
    Integer key =
        getElementTypeOrSelf(x).isFloat()
            ? keyOfFloat(emit, x, keyTypeOf(op))
            : keyOfInteger({emit, x}, op.getIsUnsigned(), keyTypeOf(op));
    keys.setKeys(run, op.getDescending() ? key ^ -1 : key);
  });
}

/// Drops most of the entries that are not among the `wanted` least.
static Poly keepLeast(Emitter &emit, Keys &keys, const Poly &length,
                      const Poly &wanted) {
  auto cut = [&](const Poly &count, const Poly &groups, bool isNumbered) {
    Integer bound = keys.boundOfRank(count, groups, wanted - 1);
    return keys.keep(count, isNumbered,
                     [&](const Integer &some, const Poly &kept) {
                       // Once there are enough, one that only ties with the
                       // bound comes too late.
                       Value lacksSome = emit.isAtMost(kept + 1, wanted);
                       return emit.choose(
                           lacksSome, [&] { return Values{some <= bound}; },
                           [&] { return Values{some < bound}; })[0];
                     });
  };
  // With twice as many groups, the bound usually lets few others pass. A long
  // line has more, so that several vectors are under way.
  constexpr int64_t unit = 8, rounds = 16;
  Poly units = emit.max(emit.min(emit.space.divide(length, unit * rounds).first,
                                 Keys::few / unit),
                        emit.ceilDiv(wanted * 2, unit));
  Poly left = cut(length, emit.min(units * unit, length), false);
  Value count = emit.choose(
      emit.isAtMost(left, wanted * 2 + Keys::few),
      [&] { return Values{emit.index(left)}; },
      [&] { return Values{emit.index(cut(left, left, true))}; })[0];
  return emit.bind(count, length + 1);
}

static void buildSort(const Kernel &kernel) {
  Emitter &emit = kernel.emit;
  Lines lines(kernel);
  Poly length = lines.inputLength, wanted = lines.resultLength;
  lines.require(wanted, 0, length,
                "a line has fewer elements than are asked for");
  Keys keys(kernel, keyTypeOf(lines.op), length);
  lines.shareOut([&](const Indices &line) {
    stage<SortOp>(kernel, lines, line, keys);
    Value selects = emit.both(emit.isAtMost(Keys::few / 2 + 1, length),
                              emit.both(emit.isAtMost(1, wanted),
                                        emit.isAtMost(2 * wanted + 1, length)));
    Poly count = length;
    Value left = emit.choose(
        selects,
        [&] {
          return Values{
              emit.index(count = keepLeast(emit, keys, length, wanted))};
        },
        [&] { return keys.number(length), Values{emit.index(length)}; })[0];
    Poly half =
        keys.sort(count == length ? length : emit.bind(left, length + 1));
    emit.runs(wanted, kernel.target.lanes, [&](const Lanes &run) {
      lines.write(
          lines.at(line, run.index), run.count,
          Value(keys.positionsAt(half, run).as(emit.builder.getI64Type())));
    });
  });
}

static void buildSelection(const Kernel &kernel) {
  Emitter &emit = kernel.emit;
  Lines lines(kernel);
  Poly length = lines.inputLength;
  Value ranks = cast<SelectOp>(lines.op).getRanks();
  lines.require(1, 1, length, "an empty line has no element to select");
  lines.require(product(sizesOf(ranks)), product(lines.counts),
                product(lines.counts), "each line needs one rank");
  Keys keys(kernel, keyTypeOf(lines.op), length);
  lines.shareOut([&](const Indices &line) {
    stage<SelectOp>(kernel, lines, line, keys);
    Poly rank = Integer(emit, kernel.evaluator().element(ranks, line, 1))
                    .min(length - 1)
                    .max(0)
                    .upTo(length - 1);
    auto bySorting = [&] {
      keys.number(length);
      return Values{keys.positionsAt(keys.sortByRanks(length), {{rank}, 1})};
    };
    auto bySearching = [&] {
      Integer key = keys.boundOfRank(length, length, rank);
      Poly below = keys.countBelow(0, length, key);
      keys.keep(length, false,
                [&](const Integer &some, const Poly &) { return some == key; });
      return Values{keys.positionsAt(0, {{rank - below}, 1})};
    };
    Integer position(emit, emit.choose(emit.isAtMost(length, Keys::few),
                                       bySorting, bySearching)[0]);
    lines.write(line, 1, Value(position.as(emit.builder.getI64Type())));
  });
}

const Descriptor compiler::sortKernel = describeLines<SortOp>(buildSort);
const Descriptor compiler::selectionKernel =
    describeLines<SelectOp>(buildSelection);
