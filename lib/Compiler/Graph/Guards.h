// The guards of the rules in patterns/fuse and patterns/lower/Kernels.td.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_GUARDS_H
#define UPRAISE_LIB_COMPILER_GRAPH_GUARDS_H

#include "upraise/Match/SsaView.h"

namespace upraise::compiler {

using Term = SsaView::Term;

// On ops.

/// Whether Kernels/Evaluator.h can compute any element of this op's result, or
/// for a named op, of its operands.
bool isEvaluable(SsaView &, const Term &op);
/// Whether each element of a generic's result is an element of an operand, or a
/// constant.
bool isMove(SsaView &, const Term &generic);
bool hasReduction(SsaView &, const Term &generic);
/// Whether it is a linalg op to whose loops a rule has given roles, and if so,
/// whether each channel of its image has sums of its own.
bool hasRoles(SsaView &, const Term &op);
bool isWindow(SsaView &, const Term &op);
/// Whether it is a generic that only widens its input.
bool hasEncoding(SsaView &, const Term &op);
/// Whether it depends on weights alone.
bool isFixed(SsaView &, const Term &value);
/// Whether the two have the same sizes.
bool hasSizesOf(SsaView &, const Term &a, const Term &b);
/// Whether a softmax or a norm computes in f32, along the last dimension.
bool hasContiguousRows(SsaView &, const Term &op);
/// Whether an attention has one loop in each role.
bool hasPlainHeads(SsaView &, const Term &attention);

// On a group, and one of its inputs.

/// Whether the two are small enough to be merged, and `input` can wait for
/// `group` without a copy of something that is overwritten meanwhile.
bool fitTogether(SsaView &, const Term &input, const Term &group);
/// Whether both depend on weights alone, or neither does.
bool runEquallyOften(SsaView &, const Term &input, const Term &group);
/// Whether computing all of `group` visits each element of `input` once.
bool readsEachElementOnce(SsaView &, const Term &group, const Term &input);
/// Also, whether each element of its result comes from one of `input`.
bool followsElementwise(SsaView &, const Term &group, const Term &input);
/// Whether `group` moves the lanes of a vector from the kernel of `input` so
/// that they are no longer evenly spaced.
bool splitsVectorsOf(SsaView &, const Term &group, const Term &input);
/// Whether `input` only goes into operands that the kernel of `group` copies,
/// once, before it uses them.
bool isStagedBy(SsaView &, const Term &input, const Term &group);
/// Whether `input` is the factor that the kernel of `group` takes packed.
bool isPackedFor(SsaView &, const Term &input, const Term &group);
/// Whether `input` widens narrow numbers that the kernel of `group` can take as
/// they are.
bool isDecodedBy(SsaView &, const Term &input, const Term &group);
/// Whether `input` has one number for each row of the matmul in `group`, whose
/// kernel can compute those first.
bool isReadByRowsOf(SsaView &, const Term &input, const Term &group);
/// Whether `input` is a norm that the kernel of `group` can compute first, and
/// small enough for that.
bool isSmallNormFor(SsaView &, const Term &input, const Term &group);

// On a group.

/// Whether it widens its input, and each of its users could do that itself.
bool widensForOthers(SsaView &, const Term &group);
/// Whether it gives fewer bytes than it reads of what follows an anchor.
bool narrowsAnAnchor(SsaView &, const Term &group);
bool onlyReshapes(SsaView &, const Term &group);
/// Whether it has no more rows than that, in all calls or in a typical one.
bool hasRowsAtMost(SsaView &, int64_t rows, const Term &group);
bool usuallyHasRowsAtMost(SsaView &, int64_t rows, const Term &group);
/// Whether the target has a dot step for the factors of its anchor.
bool hasDotStep(SsaView &, const Term &group);
/// Whether its matmul could sum bytes, for each group of its weights' scales.
bool hasGroupedLevels(SsaView &, const Term &group);

// On a group, or on an op with roles.

/// Whether each loop with one of `letters` as its role has a static extent, of
/// at least or at most that much.
bool runsAtLeast(SsaView &, const char *letters, int64_t extent,
                 const Term &group);
bool runsAtMost(SsaView &, const char *letters, int64_t extent,
                const Term &group);
/// The same for the extents of a typical call.
bool usuallyRunsAtLeast(SsaView &, const char *letters, int64_t extent,
                        const Term &group);
/// Whether it has a window along two axes, with no stride and no dilation.
bool slidesByOne(SsaView &, const Term &group);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_GUARDS_H
