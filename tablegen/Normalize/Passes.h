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

/// Pairs the arguments of the op `node` with their ODS descriptions.
struct MatchedArgument {
  const Node *node;
  const OpArgument *argument;
};
std::vector<MatchedArgument> pairArguments(const Node &node);
/// Whether `node` sets the type of the op whose last argument it is.
bool isTypeForm(const Node &node);

/// Checks each op's arguments, and finds out what each name stands for.
using Sorts = std::map<std::string, Binding>;
llvm::LogicalResult inferSorts(const Rule &rule, Sorts &sorts);

/// Fills in `bindings` and `result`.
llvm::LogicalResult normalizeResult(const Rule &rule, const Sorts &sorts,
                                    NormalRule &normal);

/// Fills in `variants`.
llvm::LogicalResult normalizePattern(const Rule &rule, const Sorts &sorts,
                                     const RuleFile &file, NormalRule &normal);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_PASSES_H
