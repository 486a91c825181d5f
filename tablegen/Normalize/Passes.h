// The parts of normalization, in the order in which they run on a rule.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_PASSES_H
#define UPRAISE_TABLEGEN_NORMALIZE_PASSES_H

#include "Normalize/Normalize.h"

namespace upraise::tblgen {

/// Replaces each use of a fragment with its body, and drops the alternatives
/// that its arguments rule out.
llvm::LogicalResult inlineFragments(Rule &rule);

/// `node`, with its value bound to `name` as well.
Node withName(Node node, const std::string &name);

/// How often each name occurs in `node`.
void countNames(const Node &node, std::map<std::string, unsigned> &counts);

Node variable(std::string name);
/// `first`, and then `second` against the value that `name` is bound to.
Node then(Node first, const std::string &name, Node second);

/// Makes each compare with a fixed predicate a choice of its spellings.
void expandCompares(Rule &rule);

/// The arguments of an op's node, paired with their ODS descriptions.
struct OpArguments {
  struct Matched {
    const Node *node;
    const OpArgument *argument;
  };
  std::vector<Matched> matched;
  /// The `etc` or `anyOperand`, and the type, if there are any.
  const Node *rest = nullptr, *type = nullptr;
  /// Empty if they pair up.
  std::string error;

  const Node *given(const OpArgument &argument) const;
};
OpArguments pairArguments(const Node &node);
/// Whether `node` sets the type of the op whose last argument it is.
bool isTypeForm(const Node &node);

/// Checks each op's arguments, and finds out what each name stands for.
using Sorts = std::map<std::string, Binding>;
llvm::LogicalResult inferSorts(const Rule &rule, Sorts &sorts);

/// Checks the indexing of the `structured` form against its operands.
llvm::LogicalResult checkStructured(const Origin &origin, const Node &form);

/// Gives a result `asNamed` the maps and the operands of the pattern's root.
llvm::LogicalResult addOperandsToNamedOp(Rule &rule);

/// Turns a group without members into one of all that the pattern matches.
void addLeavesToGroup(Rule &rule, const Sorts &sorts);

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
