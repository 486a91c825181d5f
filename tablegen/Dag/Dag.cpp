#include "Dag/Dag.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

static std::unique_ptr<DagNode> mergeAlternatives(const Step &choice);

static DagNode &addBranch(DagNode &node, const Step &step, Exit exit) {
  node.branches.push_back(
      {&step, exit, std::make_unique<DagNode>(),
       step.kind == Step::Kind::Choice ? mergeAlternatives(step) : nullptr});
  return *node.branches.back().next;
}

/// Alternatives have no ranks, so they must keep their order: each shares only
/// with the one before it, and never shares a generator.
static std::unique_ptr<DagNode> mergeAlternatives(const Step &choice) {
  auto root = std::make_unique<DagNode>();
  for (auto [index, alternative] : enumerate(choice.alternatives)) {
    DagNode *node = root.get();
    for (const Step &step : alternative.steps) {
      bool shares = !node->branches.empty() && !step.isGenerator() &&
                    *node->branches.back().step == step;
      node = shares ? node->branches.back().next.get()
                    : &addBranch(*node, step, {});
    }
    // A node's exits run before its branches; an empty test keeps this one
    // last.
    if (!node->branches.empty()) {
      static const Step always{Step::Kind::Always};
      node = &addBranch(*node, always, {});
    }
    node->exits.push_back({0, unsigned(index), &alternative.yields});
  }
  return root;
}

DagNode upraise::tblgen::buildDag(const std::vector<NormalRule> &rules) {
  DagNode root;
  for (auto [rank, rule] : enumerate(rules)) {
    for (auto [index, variant] : enumerate(rule.variants)) {
      Exit exit{unsigned(rank), unsigned(index), &variant.yields};
      DagNode *node = &root;
      for (const Step &step : variant.steps) {
        auto shared = std::find_if(
            node->branches.begin(), node->branches.end(),
            [&step](const Branch &branch) { return *branch.step == step; });
        node = shared != node->branches.end() ? shared->next.get()
                                              : &addBranch(*node, step, exit);
      }
      node->exits.push_back(exit);
    }
  }
  return root;
}
