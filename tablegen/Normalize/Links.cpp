// What a result takes from its pattern without naming it.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

void upraise::tblgen::walkPattern(const Node &node,
                                  function_ref<void(const Node &)> visit) {
  if (node.is(Kind::Guard))
    return;
  visit(node);
  for (const Node &child : node.children)
    walkPattern(child, visit);
}

/// Turns a group without members into one of all that the pattern matches.
static void addLeavesToGroup(Rule &rule, const Sorts &sorts) {
  Node &group = rule.result;
  if (!group.is(Kind::Group) || group.children.size() > 1)
    return;
  std::set<std::string> seen;
  walkPattern(rule.pattern, [&](const Node &node) {
    if (!node.is(Kind::Variable))
      seen.insert(node.name);
    if (node.is(Kind::Carry) || node.is(Kind::Without))
      seen.insert(node.children[0].name);
    if (node.is(Kind::Then) && !node.children[2].is(Kind::Variable))
      seen.insert(node.children[1].name);
  });
  group.kind = Kind::Wrap;
  walkPattern(rule.pattern, [&](const Node &node) {
    if (node.is(Kind::Variable) && sorts.count(node.name) &&
        sorts.at(node.name).sort == Sort::Value &&
        seen.insert(node.name).second)
      group.children.push_back(node);
  });
}

/// Names the first splice in each way through `node` that is like `model`.
static bool nameSplice(Node &node, const Node &model, const std::string &name) {
  if (node.is(Kind::Splice) && node.text == model.text &&
      node.children.size() == model.children.size() &&
      node.children[0].name == model.children[0].name) {
    node = withName(std::move(node), name);
    return true;
  }
  bool found = false;
  for (Node &child : node.children)
    if (!found || node.is(Kind::OneOf))
      found |= nameSplice(child, model, name);
  return found;
}

/// A splice in a result gets the name of the pattern's, for its layout.
static LogicalResult linkSplices(Rule &rule, Node &node,
                                 std::set<std::string> &linked) {
  for (Node &child : node.children)
    if (failed(linkSplices(rule, child, linked)))
      return failure();
  if (!node.is(Kind::Splice))
    return success();
  if (!node.name.empty())
    return rule.origin.error(node,
                             "a result cannot bind " + displayName(node.name));
  std::string name = node.text + "." + node.children[0].name + "." +
                     std::to_string(node.children.size());
  if (linked.count(name) || nameSplice(rule.pattern, node, name))
    node.name = *linked.insert(name).first;
  else if (node.text == "padded")
    return rule.origin.error(
        node,
        "'padded' in a result needs one in the pattern with the same axes");
  return success();
}

const Node &upraise::tblgen::rootFormOf(const Node &node) {
  const Node *root = &node;
  while (root->isShell())
    root = &root->inner();
  return *root;
}

/// `results` becomes `together` of itself and the further roots.
static LogicalResult linkRoots(Rule &rule) {
  Node &roots = const_cast<Node &>(rootFormOf(rule.pattern)),
       &result = rule.result;
  if (!roots.is(Kind::Together) || rule.isMatchOnly)
    return success();
  if (!result.is(Kind::Results) ||
      result.children.size() != roots.children.size())
    return rule.origin.error(result, "'together' has " +
                                         Twine(roots.children.size()) +
                                         " roots, so the result must be "
                                         "(results ...) with a value for each");
  result = form("together", {std::move(result)});
  for (auto [number, root] : enumerate(drop_begin(roots.children))) {
    if (root.name.empty())
      root.name = "root." + std::to_string(number);
    result.children.push_back(variable(root.name));
  }
  return success();
}

LogicalResult upraise::tblgen::linkResult(Rule &rule, const Sorts &sorts) {
  addLeavesToGroup(rule, sorts);
  std::set<std::string> linked;
  return success(succeeded(linkSplices(rule, rule.result, linked)) &&
                 succeeded(linkRoots(rule)));
}
