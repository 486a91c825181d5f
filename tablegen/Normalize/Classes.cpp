// Tells the sums, products and choices of integers from those of floats.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

namespace {

class Classes {
public:
  /// The TypeClasses that `node` can have, where it needs one of `needed`.
  unsigned visit(Node &node, unsigned needed);

private:
  unsigned visitOp(Node &node, unsigned needed);
  unsigned visitAlike(MutableArrayRef<Node> nodes, unsigned needed);
  unsigned own(Node &node, unsigned needed);

  /// The single classes that each name has been seen in. Alternatives may
  /// differ, and then nothing is known.
  std::map<std::string, unsigned> seen;
};

} // namespace

static bool isSingle(unsigned types) {
  return types == Floats || types == Integers;
}

/// A clash is left for the check of types to report.
static unsigned meet(unsigned a, unsigned b) { return a & b ? a & b : a; }

unsigned Classes::visitAlike(MutableArrayRef<Node> nodes, unsigned needed) {
  for (Node &node : nodes)
    needed = meet(needed, visit(node, needed));
  return needed;
}

unsigned Classes::visitOp(Node &node, unsigned needed) {
  if (node.op->name == "arith.select" && node.children.size() == 3) {
    visit(node.children[0], Integers);
    return visitAlike(MutableArrayRef(node.children).drop_front(), needed);
  }
  OpArguments arguments = pairArguments(node);
  for (Node &child : node.children) {
    auto matched = find_if(arguments.matched, [&](const auto &each) {
      return each.node == &child;
    });
    if (matched != arguments.matched.end() && !matched->argument->isAttribute())
      visit(child, matched->argument->types);
    else if (&child == arguments.rest || &child == arguments.yields)
      visit(child, AnyType);
  }
  return node.op->resultTypes.size() == 1 ? node.op->resultTypes[0] : AnyType;
}

unsigned Classes::own(Node &node, unsigned needed) {
  MutableArrayRef<Node> children = node.children;
  switch (node.kind) {
  case Kind::Literal:
    return node.literal.isInteger ? AnyType : Floats;
  case Kind::Op:
    return visitOp(node, needed);
  case Kind::Bitwise:
  case Kind::Not:
    return node.types = visitAlike(children, Integers);
  case Kind::Choose:
    visit(children[0], Integers);
    return node.types =
               visitAlike(children.drop_front(), meet(needed, node.types));
  case Kind::Sum:
  case Kind::Product:
  case Kind::Minus:
    return node.types = visitAlike(children, meet(needed, node.types));
  case Kind::Over:
    return visitAlike(children, Floats);
  case Kind::Reduce:
    return visitAlike(children, node.op->resultTypes[0]);
  case Kind::Splice:
    return visitAlike(children.drop_front(), needed);
  case Kind::OneOf: {
    unsigned types = 0;
    for (Node &child : children)
      types |= visit(child, needed);
    return types;
  }
  case Kind::With:
  case Kind::Without:
    return visit(children.back(), needed);
  case Kind::Then:
    visitAlike(children.drop_front(), AnyType);
    [[fallthrough]];
  case Kind::Element:
  case Kind::Regrouped:
  case Kind::Half:
  case Kind::Same:
    return visit(children[0], needed);
  case Kind::Where:
    for (const Node &guard : children.drop_front())
      if (guard.text == "isInteger" || guard.text == "isFloat" ||
          guard.text == "hasType")
        seen[guard.children[0].name] |=
            guard.text == "isInteger" ||
                    StringRef(guard.children.back().text).contains('i')
                ? Integers
                : Floats;
    return visit(children[0], needed);
  default:
    for (Node &child : children)
      visit(child, AnyType);
    return node.is(Kind::Index) ? Integers : AnyType;
  }
}

unsigned Classes::visit(Node &node, unsigned needed) {
  if (auto known = seen.find(node.name);
      known != seen.end() && isSingle(known->second))
    needed = meet(needed, known->second);
  unsigned types = meet(own(node, needed), needed);
  if (!node.name.empty() && isSingle(types))
    seen[node.name] |= types;
  return types;
}

/// A sum that nothing decides is of floats if it may round.
static void settle(Node &node, bool isExact) {
  if (node.isChain() && !isSingle(node.types))
    node.types = isExact ? Integers : Floats;
  for (Node &child : node.children)
    settle(child, isExact);
}

void upraise::tblgen::inferClasses(Rule &rule) {
  Classes classes;
  unsigned root = AnyType;
  // What one round learns of a name, the next passes on to its earlier uses.
  for (unsigned round = 0; round < 3; ++round)
    root = classes.visit(rule.result, classes.visit(rule.pattern, root));
  settle(rule.pattern, rule.isExact && !rule.isMatchOnly);
  settle(rule.result, rule.isExact);
}

const Node *upraise::tblgen::findInexact(const Node &pattern) {
  if ((pattern.isChain() && pattern.types == Floats) ||
      pattern.literal.tolerance > 0)
    return &pattern;
  for (const Node &child : pattern.children)
    if (const Node *found = findInexact(child))
      return found;
  return nullptr;
}
