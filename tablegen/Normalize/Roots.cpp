// Splits a pattern by the op at its root, which is where the DAG is entered.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

static const Op *rootOf(const Node &variant) {
  return variant.op ? variant.op
                    : rootOf(variant.isShell() ? variant.inner()
                                               : variant.children[0]);
}

/// What stands for the ops that can be at the top of `chain`.
static const Op *topOf(const Node &chain, const RuleFile &file) {
  if (chain.types == Floats)
    return (chain.is(Kind::Sum) ? file.sum : file.product).get();
  return chain.is(Kind::Sum) ? file.integerSum.get()
                             : file.standardOps.at(linkOf(chain, false).str());
}

/// Makes one choice of the variants that have the same root, so that they share
/// what follows them.
static std::vector<Node> joinByRoot(std::vector<Node> variants) {
  std::vector<Node> choices;
  for (Node &variant : variants) {
    const Op *root = rootOf(variant);
    auto known =
        find_if(choices, [&](const Node &choice) { return choice.op == root; });
    Node &choice =
        known != choices.end()
            ? *known
            : choices.emplace_back(Node{
                  Kind::OneOf, "", "oneOf", {}, root, nullptr, nullptr, {}});
    choice.children.push_back(std::move(variant));
  }
  for (Node &choice : choices)
    if (choice.children.size() == 1)
      choice = Node(std::move(choice.children[0]));
  return choices;
}

LogicalResult upraise::tblgen::splitRoot(const Origin &origin,
                                         const RuleFile &file, const Node &node,
                                         std::vector<Node> &variants) {
  std::vector<Node> inner;
  switch (node.kind) {
  case Kind::Op:
    variants.push_back(node);
    return success();
  case Kind::Product:
  case Kind::Sum:
  case Kind::Bitwise:
    variants.emplace_back(node).op = topOf(node, file);
    return success();
  case Kind::Element:
  case Kind::Regrouped:
    variants.emplace_back(node).op =
        node.is(Kind::Element) ? &elementRoot() : &regroupedRoot();
    return success();
  case Kind::Reduce:
  case Kind::Splice:
  case Kind::Recurrence:
    return splitRoot(origin, file, form("element", {node}), variants);
  case Kind::Together:
    if (failed(splitRoot(origin, file, node.children[0], inner)))
      return failure();
    for (Node &variant : inner) {
      if (rootOf(variant)->isWildcard)
        return origin.error(variant, "'together' needs plain ops as its roots");
      variants.emplace_back(node).op = rootOf(variant);
      variants.back().children[0] = std::move(variant);
    }
    return success();
  case Kind::Structured:
    variants.emplace_back(node).op = &anyStructuredOp();
    return success();
  case Kind::OneOf:
    for (const Node &alternative : node.children)
      if (failed(splitRoot(origin, file, alternative, inner)))
        return failure();
    for (Node &variant : inner)
      variants.push_back(withName(std::move(variant), node.name));
    return success();
  case Kind::With:
  case Kind::Without:
  case Kind::Where:
  case Kind::Then: {
    if (failed(splitRoot(origin, file, node.inner(), inner)))
      return failure();
    if (node.is(Kind::Then) && !node.children[2].children.empty())
      inner = joinByRoot(std::move(inner));
    Node shell = node;
    shell.inner() = {};
    for (Node &variant : inner)
      variants.emplace_back(shell).inner() = std::move(variant);
    return success();
  }
  default:
    return origin.error(
        node, "a pattern must have an op at its root, but has " + node.str());
  }
}
