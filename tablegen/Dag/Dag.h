// Stage 4: all rules merged into one decision DAG.
//
// A walk runs every branch whose step succeeds, and keeps the accepted variant
// of the lowest rank. That is the answer of trying the rules one by one, in
// whatever order the branches come, so any two equal steps can be merged.
//
// Rules that start alike share a path. The alternatives of a choice lead to one
// shared continuation, so the size is linear in the number of steps.

#ifndef UPRAISE_TABLEGEN_DAG_DAG_H
#define UPRAISE_TABLEGEN_DAG_DAG_H

#include "Normalize/Normalize.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <list>

namespace upraise::tblgen {

struct DagNode;

/// The end of a rule's variant, or of a choice's alternative.
struct Exit {
  /// The rule's position in the sorted rules. Unused in an alternative.
  unsigned rule;
  unsigned variant;
  const std::vector<Slot> *yields;
};

struct Branch {
  const Step *step;
  /// The best exit that this branch leads to.
  Exit best;
  /// The last rule that it leads to.
  unsigned worst;
  std::unique_ptr<DagNode> next;
  /// For a choice: its alternatives, each of whose exits goes on to `next`.
  std::unique_ptr<DagNode> alternatives;
};

struct DagNode {
  std::vector<Exit> exits;
  /// Those that test one slot in the same way are next to each other.
  std::vector<Branch> branches;
  /// The steps from here on, with those of alternatives.
  unsigned weight = 0;
};

/// The root has one branch for each root op.
struct Dag : DagNode {
  /// What its branches and exits refer to.
  std::list<Sequence> variants;
};

/// Calls `visit` on each slot of `step`, in the order in which they are used.
using SlotVisitor = llvm::function_ref<void(Slot &slot, bool isFilled)>;
void visitSlots(Step &step, SlotVisitor visit);

/// Accepts what `variant` does, and yields the same.
Sequence inCheapestOrder(Sequence variant);

/// Whether two steps put the same question to a slot, but expect other answers.
bool askAlike(const Step &a, const Step &b);

/// `rules` must be sorted by specificity. If `takes` is given, it leaves out
/// those at the positions for which that is false.
Dag buildDag(llvm::ArrayRef<NormalRule> rules,
             llvm::function_ref<bool(unsigned)> takes = nullptr);

/// Each exit stands for one of the alternatives of `choice`.
std::unique_ptr<DagNode> mergeAlternatives(const Step &choice);

/// A choice with its slots numbered from 0, so that its uses compare equal.
struct LocalChoice {
  Step choice;
  /// The slots around it that it reads, which become its first.
  std::vector<Slot> inputs;
};
LocalChoice makeLocal(const Step &choice);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_DAG_DAG_H
