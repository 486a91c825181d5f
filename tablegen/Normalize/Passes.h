// The parts of normalization, in the order in which they run on a rule.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_PASSES_H
#define UPRAISE_TABLEGEN_NORMALIZE_PASSES_H

#include "Normalize/Nodes.h"
#include "Normalize/Normalize.h"

namespace upraise::tblgen {

/// Replaces each use of a fragment with its body, and drops the alternatives
/// that its arguments rule out.
llvm::LogicalResult inlineFragments(Rule &rule, NamedOps reading);

/// Finds out which sums, products and choices are of integers.
void inferClasses(Rule &rule);
/// A part of `pattern` that matches floats only up to rounding, or null.
const Node *findInexact(const Node &pattern);

/// The parts of a sum, a product or a bitwise chain, and whether each divides
/// or subtracts.
using Parts = llvm::SmallVector<std::pair<const Node *, bool>>;
void collectParts(const Node &chain, Parts &parts);
/// The op that joins such a part to the others.
llvm::StringRef linkOf(const Node &chain, bool inverted);

/// Fails if a form needs ops that the file has not included.
llvm::LogicalResult checkStandardOps(const Rule &rule, const RuleFile &file);
/// Replaces each choice, negation and chain with plain ops. In a pattern, the
/// sums and products of floats stay.
void spellOutResult(Node &result, const RuleFile &file);
void spellOutPattern(Node &pattern, const RuleFile &file);
/// Makes a guard of each `typeOf` in a pattern.
void turnTypesIntoGuards(Node &pattern, const RuleFile &file);

/// Makes each `choose` and each `not` a choice of its spellings.
void expandChoices(Node &pattern, const RuleFile &file);

bool isFixedCompare(const Node &node);
/// For floats, the negation of an ordered compare is an unordered one.
Node negatedCompare(Node compare);
/// Makes each compare with a fixed predicate a choice of its spellings.
void expandCompares(Rule &rule);

/// The arguments of an op's node, paired with their ODS descriptions.
struct OpArguments {
  struct Matched {
    const Node *node;
    const OpArgument *argument;
  };
  std::vector<Matched> matched;
  /// The `etc` or `anyOperand`, the type and the `yields`, if there are any.
  const Node *rest = nullptr, *type = nullptr, *yields = nullptr;
  /// Empty if they pair up.
  std::string error;
  const Node *fault = nullptr;

  const Node *given(const OpArgument &argument) const;
};
OpArguments pairArguments(const Node &node);
/// Whether `node`, given for an attribute, computes it from others.
inline bool isCalculation(const Node &node) {
  return node.is(Node::Kind::Calculate) || node.is(Node::Kind::Sum) ||
         node.is(Node::Kind::Product);
}
/// Whether `node` sets the type of the op whose last argument it is.
bool isTypeForm(const Node &node);

/// Checks each op's arguments, and finds out what each name stands for.
using Sorts = std::map<std::string, Binding>;
llvm::LogicalResult inferSorts(const Rule &rule, Sorts &sorts);

/// Checks the indexing of the `structured` form against its operands.
llvm::LogicalResult checkStructured(const Origin &origin, const Node &form);

/// Names the operands of each `structured`, and gives a result `asNamed` the
/// maps and the operands of the pattern's root.
llvm::LogicalResult addOperandsToNamedOp(Rule &rule);

/// Gives the result what it takes from the pattern without naming it: the
/// leaves of a group, further roots, and the layout of a splice.
llvm::LogicalResult linkResult(Rule &rule, const Sorts &sorts);

/// Calls `visit` on each node that matches IR, parents first.
void walkPattern(const Node &node,
                 llvm::function_ref<void(const Node &)> visit);
/// `node` without the guards and bindings around it.
const Node &rootFormOf(const Node &node);

/// Splits `pattern` into patterns that each have one op at the root.
llvm::LogicalResult splitRoot(const Origin &origin, const RuleFile &file,
                              const Node &pattern, std::vector<Node> &variants);

/// Fills in `bindings` and `result`.
llvm::LogicalResult normalizeResult(const Rule &rule, const Sorts &sorts,
                                    NormalRule &normal);

/// Fills in `variants`.
llvm::LogicalResult normalizePattern(const Rule &rule, const Sorts &sorts,
                                     const RuleFile &file, NormalRule &normal);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_PASSES_H
