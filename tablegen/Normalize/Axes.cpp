// The steps of the forms that work along axes.

#include "Normalize/PatternBuilder.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

LogicalResult PatternBuilder::matchReduce(const Node &node, Slot subject) {
  Step &step = add(Step::Kind::Reduction, {subject});
  step.op = node.op;
  bind(node.children[1].name, fill(step, Sort::Axes));
  return matchOperands(node, {node.children.data(), &node.children[2]},
                       {subject});
}

LogicalResult PatternBuilder::matchRecurrence(const Node &node, Slot subject) {
  ArrayRef<Node> carries = ArrayRef(node.children).drop_front();
  Step &step = add(Step::Kind::Recurrence, {subject});
  step.number = carries.size();
  bind(node.children[0].name, fill(step, Sort::Axes));
  constexpr StringLiteral sides[] = {"Sofar", "Start", "Next"};
  for (auto [position, side] : enumerate(sides)) {
    for (auto [number, carry] : enumerate(carries)) {
      Step &load = add(Step::Kind::Carried, {subject});
      load.number = number;
      load.text = side.str();
      if (failed(match(carry.children[position], fill(load))))
        return failure();
    }
  }
  return success();
}

LogicalResult PatternBuilder::matchSplice(const Node &node, Slot subject) {
  if (needsEvenSplices && node.text == "padded")
    return origin.error(node, "a named op cannot keep the sizes of a pad");
  Step &step = add(Step::Kind::Splice, {subject});
  step.text = node.text;
  step.number = node.children.size() - 1;
  step.negated = needsEvenSplices;
  bind(node.children[0].name, fill(step, Sort::Axes));
  for (auto [number, piece] : enumerate(drop_begin(node.children))) {
    Step &load = add(Step::Kind::Piece, {subject});
    load.number = number;
    if (failed(match(piece, fill(load))))
      return failure();
  }
  return success();
}

LogicalResult PatternBuilder::matchHalf(const Node &node, Slot subject) {
  Step &step =
      add(Step::Kind::Half, {subject, bound.at(node.children[1].name)});
  step.text = node.text;
  return match(node.children[0], fill(step));
}
