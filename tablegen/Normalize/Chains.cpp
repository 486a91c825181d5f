// The steps of sums, products and chains of bitwise ops.

#include "Normalize/PatternBuilder.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

LogicalResult PatternBuilder::matchFlattened(const Node &node, Slot subject) {
  if (node.op)
    add(Step::Kind::IsOp, {subject}).op = node.op;
  Step &flatten = add(Step::Kind::Flatten, {subject});
  flatten.text = node.text;
  flatten.number = node.types == Integers;
  std::vector<Slot> state{fill(flatten)};

  Parts parts;
  collectParts(node, parts);
  llvm::stable_sort(parts, [](auto a, auto b) {
    return testOrder(*a.first) < testOrder(*b.first);
  });
  const Node *constant = nullptr, *count = nullptr;
  for (auto [part, inverted] : parts) {
    if (part->is(Kind::Literal) || part->is(Kind::Rest)) {
      if (constant || inverted || !part->name.empty())
        return origin.error(*part, "a " + node.text +
                                       " takes one plain constant; "
                                       "fold " +
                                       part->str() + " into it");
      constant = part;
    } else if (inverted && node.is(Kind::Product) && node.types == Integers) {
      return origin.error(*part, "a product of integers cannot divide");
    } else if (part->is(Kind::Count) && inverted && !count &&
               node.is(Kind::Product)) {
      count = part;
    } else {
      Step &pick = add(Step::Kind::Pick, state);
      pick.negated = inverted;
      state = {state[0], fill(pick)};
      if (failed(match(*part, fill(pick))))
        return failure();
    }
  }
  if (state.size() == 1)
    return origin.error(node, "a " + node.text + " needs more than constants");
  if (constant && constant->is(Kind::Rest)) {
    if (count)
      return origin.error(node,
                          "a product cannot have both 'rest' and 'count'");
    bind(constant->children[0].name,
         fill(add(Step::Kind::Rest, state), Sort::Attribute));
    return success();
  }
  if (count && !bound.count(count->children[0].name))
    return origin.error(*count, count->str() +
                                    " needs an earlier reduction that "
                                    "binds its axes");
  if (count)
    state.push_back(bound.at(count->children[0].name));
  add(Step::Kind::RestIs, state).literal =
      constant
          ? constant->literal
          : integer(node.text == "and" ? -1 : node.is(Kind::Product)).literal;
  return success();
}
