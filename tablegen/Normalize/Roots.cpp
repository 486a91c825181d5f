// Splits a pattern by the op at its root, which is where the DAG is entered.

#include "Normalize/Passes.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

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
    for (const Op *op : node.is(Kind::Sum) ? file.sumOps : file.productOps)
      variants.emplace_back(node).op = op;
    return success();
  case Kind::OneOf:
    for (const Node &alternative : node.children)
      if (failed(splitRoot(origin, file, alternative, inner)))
        return failure();
    for (Node &variant : inner)
      variants.push_back(withName(std::move(variant), node.name));
    return success();
  case Kind::With:
  case Kind::Where:
  case Kind::Then: {
    unsigned index = node.is(Kind::With) ? 2 : 0;
    if (failed(splitRoot(origin, file, node.children[index], inner)))
      return failure();
    Node shell = node;
    shell.children[index] = {};
    for (Node &variant : inner)
      variants.emplace_back(shell).children[index] = std::move(variant);
    return success();
  }
  default:
    return origin.error("a pattern must have an op at its root, but has " +
                        node.str());
  }
}
