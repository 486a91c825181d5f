// The state of turning one pattern into steps.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_PATTERNBUILDER_H
#define UPRAISE_TABLEGEN_NORMALIZE_PATTERNBUILDER_H

#include "Normalize/Passes.h"

namespace upraise::tblgen {

using Counts = std::map<std::string, unsigned>;

/// A test that waits for the names in `node` to be bound.
struct Waiting {
  const Node *node;
  Slot subject;
};

/// Appends the steps of patterns to a sequence. Each alternative of a choice
/// works on a copy.
class PatternBuilder {
public:
  PatternBuilder(const Origin &origin, const Sorts &sorts,
                 const Counts &inPattern, const Counts &uses)
      : origin(origin), sorts(sorts), inPattern(inPattern), uses(uses) {}

  llvm::LogicalResult match(const Node &node, Slot subject);
  /// Ends the sequence with the slots of `names`.
  llvm::FailureOr<Sequence> finish(llvm::ArrayRef<std::string> names,
                                   const llvm::Twine &user);

private:
  Step &add(Step::Kind kind, std::vector<Slot> ins) {
    return steps.emplace_back(Step{kind, std::move(ins)});
  }
  Slot fill(Step &step, Sort sort = Sort::Value,
            const Enum *enumeration = nullptr) {
    return step.outs.emplace_back(Slot{slots++, sort, enumeration});
  }
  bool isWildcard(const Node &node) const {
    return node.is(Node::Kind::Variable) && uses.at(node.name) == 1;
  }

  void bind(const std::string &name, Slot slot);
  const Node *findUnbound(const Node &node) const;
  void runWaitingTests();
  void addGuard(const Node &node);
  GuardOperand guardOperand(const Node &node) const;
  llvm::LogicalResult matchAttribute(OpArguments::Matched matched,
                                     Slot subject);
  llvm::LogicalResult matchGroup(const Node &node, OpArguments::Matched matched,
                                 Slot subject);
  llvm::LogicalResult matchResult(const Node &node, Slot subject);
  llvm::LogicalResult matchOperands(const Node &node,
                                    llvm::ArrayRef<const Node *> operands,
                                    std::vector<Slot> ins);
  llvm::LogicalResult matchOp(const Node &node, Slot subject);
  llvm::LogicalResult matchReduce(const Node &node, Slot subject);
  llvm::LogicalResult matchFlattened(const Node &node, Slot subject);
  llvm::LogicalResult matchChoice(const Node &node, Slot subject);
  llvm::LogicalResult matchWith(const Node &node, Slot subject);
  llvm::LogicalResult matchStructured(const Node &node, Slot subject);

  const Origin &origin;
  const Sorts &sorts;
  /// How often each name occurs in the pattern, and in the whole rule.
  const Counts &inPattern, &uses;

  std::vector<Step> steps;
  std::vector<Waiting> waiting;
  std::map<std::string, Slot> bound;
  unsigned slots = 1;
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_PATTERNBUILDER_H
