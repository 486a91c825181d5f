// Takes the elements of a kernel's anchor through the rest of its group.

#include "Kernels/Kernel.h"

using namespace mlir;
using namespace upraise::compiler;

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
        emit.store(after.elementAfter(start, value, *path, lanes), output,
                   path->elements.at(result()), lanes);
      },
      [&] {
        if (lanes > 1 && llvm::any_of(path->bounds, [](const Bound &bound) {
              return bound.index.step != 0;
            }))
          laneByLane();
      });
}
