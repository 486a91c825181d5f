// Takes the elements of a kernel's anchor through the rest of its group.

#include "Kernels/Kernel.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace upraise::compiler;

Value Kernel::withCheapRounding(Value value) const {
  auto rounded = value.getDefiningOp<arith::TruncFOp>();
  auto type = dyn_cast<VectorType>(value.getType());
  if (!rounded || rounded.getRoundingmode() || !type ||
      !type.getElementType().isBF16() ||
      !getElementTypeOrSelf(rounded.getIn()).isF32() ||
      !llvm::is_contained({8, 16}, type.getNumElements()) ||
      !target.has("avx512bf16"))
    return value;
  StringAttr name = emit.builder.getStringAttr(
      "llvm.x86.avx512bf16.cvtneps2bf16." + Twine(32 * type.getNumElements()));
  return LLVM::CallIntrinsicOp::create(emit.builder, type, name,
                                       rounded.getIn())
      .getResult(0);
}

void Kernel::finish(ArrayRef<Index> at, int64_t lanes, Value value) const {
  Value start = anchorOf(group)->getResult(0);
  auto laneByLane = [&] {
    emit.loop(lanes, [&](const Poly &i) {
      finish(laneOf(at, i), 1, emit.lane(value, i));
    });
  };
  std::optional<Path> path = followToResult(start, at, emit.space, lanes);
  if (!path) {
    assert(lanes > 1 && "a fuse rule has checked the way of single elements");
    return laneByLane();
  }
  emit.when(
      emit.isWithin(path->bounds, lanes),
      [&] {
        Evaluator after = evaluator();
        after.skipsRoundings = skipsRoundings;
        Value last = after.elementAfter(start, value, *path, lanes);
        emit.store(skipsRoundings ? withCheapRounding(last) : last, output,
                   path->elements.at(result()), lanes);
      },
      [&] {
        if (lanes > 1 && llvm::any_of(path->bounds, [](const Bound &bound) {
              return bound.index.step != 0;
            }))
          laneByLane();
      });
}
