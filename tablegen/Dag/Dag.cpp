#include "Dag/Dag.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

bool upraise::tblgen::askAlike(const Step &a, const Step &b) {
  using Kind = Step::Kind;
  if (a.kind != b.kind || a.ins != b.ins || a.argument != b.argument)
    return false;
  return a.kind == Kind::AttributeIs || a.kind == Kind::IsLiteral ||
         (a.kind == Kind::IsOp && a.op->isExclusive() && b.op->isExclusive());
}

static unsigned weigh(DagNode &node) {
  node.weight = node.exits.size();
  for (Branch &branch : node.branches)
    node.weight += 1 + weigh(*branch.next) +
                   (branch.alternatives ? branch.alternatives->weight : 0);
  return node.weight;
}

static void gatherAlike(DagNode &node) {
  for (auto at = node.branches.begin(); at != node.branches.end();) {
    const Step &first = *at->step;
    at = std::stable_partition(
        at + 1, node.branches.end(),
        [&](const Branch &other) { return askAlike(first, *other.step); });
  }
  for (Branch &branch : node.branches)
    gatherAlike(*branch.next);
}

static DagNode &addBranch(DagNode &node, const Step &step, Exit exit) {
  node.branches.push_back(
      {&step, exit, exit.rule, std::make_unique<DagNode>(),
       step.kind == Step::Kind::Choice ? mergeAlternatives(step) : nullptr});
  return *node.branches.back().next;
}

/// Alternatives have no ranks, so they must keep their order: each shares only
/// with the one before it, and never shares a generator.
std::unique_ptr<DagNode>
upraise::tblgen::mergeAlternatives(const Step &choice) {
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
  weigh(*root);
  return root;
}

Dag upraise::tblgen::buildDag(ArrayRef<NormalRule> rules,
                              function_ref<bool(unsigned)> takes) {
  Dag root;
  for (auto [rank, rule] : enumerate(rules)) {
    if (takes && !takes(rank))
      continue;
    for (auto [index, written] : enumerate(rule.variants)) {
      const Sequence &variant =
          root.variants.emplace_back(inCheapestOrder(written));
      Exit exit{unsigned(rank), unsigned(index), &variant.yields};
      DagNode *node = &root;
      for (const Step &step : variant.steps) {
        auto shared = std::find_if(
            node->branches.begin(), node->branches.end(),
            [&step](const Branch &branch) { return *branch.step == step; });
        if (shared != node->branches.end())
          shared->worst = rank;
        node = shared != node->branches.end() ? shared->next.get()
                                              : &addBranch(*node, step, exit);
      }
      node->exits.push_back(exit);
    }
  }
  gatherAlike(root);
  weigh(root);
  return root;
}
