#include "Prove/Diagrams.h"

#include <algorithm>

using namespace upraise::tblgen::proof;

static size_t hashOf(uint64_t a, Edge b, Edge c) {
  constexpr uint64_t odd = 0x9e3779b97f4a7c15;
  uint64_t hash = ((a ^ (a >> 29)) * odd + b) * odd + c;
  return (hash * odd) >> 32;
}

Diagrams::Diagrams()
    : nodes{{UINT64_MAX, never, never}}, slots(1 << 14), recent(1 << 16) {}

uint32_t &Diagrams::slotOf(const Node &node) {
  for (size_t i = hashOf(node.level, node.low, node.high);; ++i) {
    uint32_t &slot = slots[i & (slots.size() - 1)];
    const Node &other = nodes[slot];
    if (slot == 0 || (other.level == node.level && other.low == node.low &&
                      other.high == node.high))
      return slot;
  }
}

Edge Diagrams::make(Node node) {
  if (node.low == node.high)
    return node.low;
  if (2 * nodes.size() > slots.size()) {
    slots.assign(4 * slots.size(), 0);
    for (uint32_t i = 1; i < nodes.size(); ++i)
      slotOf(nodes[i]) = i;
  }
  Edge negation = node.low & 1;
  node.low ^= negation;
  node.high ^= negation;
  uint32_t &slot = slotOf(node);
  if (slot == 0) {
    slot = nodes.size();
    nodes.push_back(node);
  }
  return 2 * slot + negation;
}

Edge Diagrams::branch(Edge edge, Level level, bool value) const {
  const Node &node = nodes[edge / 2];
  if (node.level != level)
    return edge;
  return (value ? node.high : node.low) ^ (edge & 1);
}

Edge Diagrams::choose(Edge condition, Edge yes, Edge no) {
  if (condition & 1) {
    condition = negated(condition);
    std::swap(yes, no);
  }
  if (condition == never)
    return no;
  if (yes / 2 == condition / 2)
    yes = yes == condition ? always : never;
  if (no / 2 == condition / 2)
    no = no == condition ? never : always;
  if (yes == no)
    return yes;
  Edge negation = no & 1;
  yes ^= negation;
  no ^= negation;
  if (yes == always && no == never)
    return condition ^ negation;

  Choice &known = recent[hashOf(condition, yes, no) & (recent.size() - 1)];
  if (known.condition != condition || known.yes != yes || known.no != no) {
    if (stepsLeft == 0)
      return never;
    --stepsLeft;
    Level level = std::min({levelOf(condition), levelOf(yes), levelOf(no)});
    auto given = [&](bool value) {
      return choose(branch(condition, level, value), branch(yes, level, value),
                    branch(no, level, value));
    };
    known = {condition, yes, no, make({level, given(false), given(true)})};
  }
  return known.result ^ negation;
}

std::vector<Diagrams::Level> Diagrams::solution(Edge edge) const {
  std::vector<Level> set;
  while (edge != always) {
    Level level = levelOf(edge);
    bool value = branch(edge, level, false) == never;
    if (value)
      set.push_back(level);
    edge = branch(edge, level, value);
  }
  return set;
}
