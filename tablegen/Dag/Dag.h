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
  std::unique_ptr<DagNode> next;
  /// For a choice: its alternatives, each of whose exits goes on to `next`.
  std::unique_ptr<DagNode> alternatives;
};

struct DagNode {
  std::vector<Exit> exits;
  std::vector<Branch> branches;
};

/// The root has one branch for each root op. Refers to `rules`, which must be
/// sorted by specificity.
DagNode buildDag(const std::vector<NormalRule> &rules);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_DAG_DAG_H
