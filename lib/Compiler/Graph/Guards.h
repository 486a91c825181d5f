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
/// Whether a contraction is on plain numbers, and has a loop for the vectors.
bool fitsRegisterTile(SsaView &, const Term &contraction);
/// Whether a window slides over an image that has channels.
bool slidesOverChannels(SsaView &, const Term &op);
/// Whether a softmax or a norm computes in f32, along the last dimension.
bool hasContiguousRows(SsaView &, const Term &op);
/// Whether an attention computes in f32, with one loop in each role.
bool hasPlainHeads(SsaView &, const Term &attention);

// On a group, and one of its inputs.

/// Whether the two are small enough to be merged.
bool fitTogether(SsaView &, const Term &input, const Term &group);
/// Whether both depend on weights alone, or neither does.
bool runEquallyOften(SsaView &, const Term &input, const Term &group);
/// Whether computing all of `group` visits each element of `input` once.
bool readsEachElementOnce(SsaView &, const Term &group, const Term &input);
/// Also, whether each element of its result comes from one of `input`.
bool followsElementwise(SsaView &, const Term &group, const Term &input);
/// Whether `input` only goes into operands that the kernel of `group` copies,
/// once, before it uses them.
bool isStagedBy(SsaView &, const Term &input, const Term &group);
/// Whether `input` is the factor that the kernel of `group` takes packed.
bool isPackedFor(SsaView &, const Term &input, const Term &group);

// On a group.

bool onlyReshapes(SsaView &, const Term &group);
bool hasRowsAtMost(SsaView &, int64_t rows, const Term &group);
/// Whether it convolves f32 images with 3x3 weights, with no
/// stride, dilation or groups, and enough channels to pay for the transforms.
bool isDenseThreeByThree(SsaView &, const Term &group);
/// Whether the images that it gives have static sides, and none shorter.
bool hasSidesAtLeast(SsaView &, int64_t side, const Term &group);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_GUARDS_H
