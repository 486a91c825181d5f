// The guards of the rules in patterns/fuse and patterns/lower/Kernels.td.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_GUARDS_H
#define UPRAISE_LIB_COMPILER_GRAPH_GUARDS_H

#include "upraise/Match/SsaView.h"

namespace upraise::compiler {

using Term = SsaView::Term;

/// Whether Kernels/Evaluator.h can compute any element of this op's result.
bool isEvaluable(SsaView &, const Term &op);
/// Whether each element of a generic's result is an element of an operand, or a
/// constant.
bool onlyMoves(SsaView &, const Term &generic);
bool hasReduction(SsaView &, const Term &generic);
/// Whether a contraction is on f32, and has a loop to run vectors along.
bool fitsRegisterTile(SsaView &, const Term &contraction);

/// Whether two groups are small enough to be merged.
bool fitTogether(SsaView &, const Term &a, const Term &b);
/// Whether computing all of `group` visits each element of `input` once.
bool readsEachElementOnce(SsaView &, const Term &group, const Term &input);
/// Whether the contraction in `group` multiplies `input`.
bool isFactorOf(SsaView &, const Term &input, const Term &group);
bool onlyReshapes(SsaView &, const Term &group);
bool hasRowsAtMost(SsaView &, int64_t rows, const Term &group);

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_GUARDS_H
