// What the two ways of building an attention have in common.

#ifndef UPRAISE_LIB_COMPILER_KERNELS_HEAD_H
#define UPRAISE_LIB_COMPILER_KERNELS_HEAD_H

#include "IR/AttentionRoles.h"
#include "Kernels/Kernel.h"
#include "Kernels/Math.h"

namespace upraise::compiler {

/// The type of the scores and the sums: f64 if an operand has that, or else
/// f32.
mlir::Type scoreTypeOf(const AttentionRoles &roles);

/// One set of keys and values. Its rows are all the queries that read them: for
/// each position, those of each head that shares them.
class Head {
public:
  enum Operand { Query, Key, Values, Scale, FirstMask };

  /// Queries, keys and values are read as `factor`.
  Head(const Kernel &kernel, const AttentionRoles &roles, mlir::Type factor);

  Poly count() const { return product(batches); }
  /// Makes this the head of that number.
  void select(const Poly &number);
  Poly rows() const {
    return (roles.query ? roles.extents[*roles.query] : 1) * roles.sharers;
  }
  /// The op's loops at a row, with an index along one more.
  Indices loopsAt(const Poly &row, unsigned loop, const Index &index) const;

  Real element(Evaluator &evaluator, unsigned operand, const Indices &loops,
               int64_t lanes) const;
  /// A key's, or its value's, elements along `loop`.
  Real element(Evaluator &evaluator, Operand operand, const Index &key,
               unsigned loop, const Index &index, int64_t lanes) const;
  /// A score after its scale, the cap, the bias and the mask.
  mlir::Value masked(Real score, const Indices &loops, int64_t lanes) const;

  /// Stores `count` rows from `first` on, with their scale unless the scores
  /// get that.
  void stageQueries(const StoredTensor &to, const Poly &first,
                    const Poly &count) const;
  /// Turns `scores[place]`, which are those of `row` for `keys`, into weights
  /// but for a factor, and returns that.
  Real weigh(const StoredTensor &scores, const Poly &place, const Poly &row,
             const Interval &keys) const;
  void finish(const Poly &row, const Lanes &columns, const Real &result) const;

private:
  const Kernel &kernel;
  Emitter &emit;
  AttentionRoles roles;
  mlir::Type factor, scoreType;
  /// A scale on narrow queries would round them.
  bool scalesScores;
  Sizes batches;
  Indices origin;
};

/// At least `room`, and so that each row starts a line of the cache.
inline Poly strideOfScores(Emitter &emit, const Poly &room) {
  return emit.min(emit.space.divide(room + 16, 16).first * 16, room + 16);
}

/// For a few rows, it reads the keys and values where they lie. Returns false,
/// and writes nothing, if they lie so that this would be slow.
bool buildShortAttention(const Kernel &kernel, const AttentionRoles &roles);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_KERNELS_HEAD_H
