// Reduced, ordered binary decision diagrams. Equal functions are one edge.

#ifndef UPRAISE_TABLEGEN_PROVE_DIAGRAMS_H
#define UPRAISE_TABLEGEN_PROVE_DIAGRAMS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace upraise::tblgen::proof {

/// Twice the number of a node, plus one if its function is negated.
using Edge = uint32_t;
constexpr Edge never = 0, always = 1;
constexpr Edge negated(Edge edge) { return edge ^ 1; }

class Diagrams {
public:
  /// Variables with lower levels are nearer to the root.
  using Level = uint64_t;

  Diagrams();
  Edge variable(Level level) { return make({level, never, always}); }
  Edge choose(Edge condition, Edge yes, Edge no);
  Edge both(Edge a, Edge b) { return choose(a, b, never); }
  Edge either(Edge a, Edge b) { return choose(a, always, b); }
  Edge differ(Edge a, Edge b) { return choose(a, negated(b), b); }
  /// The variables to set so that `edge`, which is not `never`, holds.
  std::vector<Level> solution(Edge edge) const;
  size_t size() const { return nodes.size(); }

  /// Once this reaches zero, no edge means anything.
  unsigned stepsLeft = 0;

private:
  /// `low` is not negated.
  struct Node {
    Level level;
    Edge low, high;
  };
  struct Choice {
    Edge condition, yes, no, result;
  };

  Level levelOf(Edge edge) const { return nodes[edge / 2].level; }
  Edge branch(Edge edge, Level level, bool value) const;
  uint32_t &slotOf(const Node &node);
  Edge make(Node node);

  std::vector<Node> nodes;
  /// The numbers of the nodes, by their hash.
  std::vector<uint32_t> slots;
  std::vector<Choice> recent;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_DIAGRAMS_H
