// The state of turning one pattern into steps.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_PATTERNBUILDER_H
#define UPRAISE_TABLEGEN_NORMALIZE_PATTERNBUILDER_H

#include "Normalize/Passes.h"

#include "llvm/ADT/StringSet.h"

namespace upraise::tblgen {

/// What waits for names to be bound: a guard, a limit, a count, a half, a
/// choice, or the second part of a `then`.
struct Waiting {
  const Node *node;
  Slot subject;
  std::vector<std::string> needs;
};

/// Constants fail soonest, and names are cheapest to compare once sub-patterns
/// have bound them.
inline unsigned testOrder(const Node &node) {
  return node.is(Node::Kind::Literal)    ? 0
         : node.is(Node::Kind::Variable) ? 2
                                         : 1;
}

/// Appends the steps of patterns to a sequence. Each alternative of a choice
/// works on a copy.
class PatternBuilder {
public:
  PatternBuilder(const Origin &origin, const Sorts &sorts,
                 const Counts &inPattern, Counts uses, bool needsEvenSplices)
      : origin(origin), sorts(sorts), inPattern(inPattern),
        uses(std::move(uses)), needsEvenSplices(needsEvenSplices) {}

  llvm::LogicalResult match(const Node &node, Slot subject);
  /// Ends the sequence with the slots of `names`.
  llvm::FailureOr<Sequence> finish(llvm::ArrayRef<std::string> names,
                                   const Node &asker, const llvm::Twine &user);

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
  /// Those that `node` uses, and that only other parts of the pattern bind.
  std::vector<std::string> needsOf(const Node &node) const;
  bool arePresent(llvm::ArrayRef<std::string> names) const;
  void runWaitingTests();
  llvm::LogicalResult runWaitingPatterns();
  llvm::LogicalResult resume(const Node &node, Slot subject);
  llvm::LogicalResult matchForm(const Node &node, Slot subject);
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
  llvm::LogicalResult matchSplice(const Node &node, Slot subject);
  llvm::LogicalResult matchHalf(const Node &node, Slot subject);
  llvm::LogicalResult matchRecurrence(const Node &node, Slot subject);
  llvm::LogicalResult matchTogether(const Node &node, Slot subject);
  llvm::LogicalResult misplaced(const Node &node) const {
    return origin.error(node,
                        "'" + node.text + "' cannot stand here in a pattern");
  }
  llvm::LogicalResult absent(const Node &use) const {
    return origin.error(
        use,
        displayName(use.name) +
            " may be absent here; test it in the alternative that binds it");
  }

  const Origin &origin;
  const Sorts &sorts;
  /// How often each name occurs in the pattern.
  const Counts &inPattern;
  /// And in the whole rule, but for alternatives that have not been taken.
  Counts uses;
  /// A named op does not keep where its pieces meet.
  bool needsEvenSplices;

  std::vector<Step> steps;
  std::vector<Waiting> waiting;
  std::map<std::string, Slot> bound;
  /// Those of `bound` that may stand for nothing here, so no step can read
  /// them.
  llvm::StringSet<> mayBeAbsent;
  unsigned slots = 1;
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_PATTERNBUILDER_H
