// Inlines fragments, hygienically.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

Node upraise::tblgen::variable(std::string name) {
  Node node;
  node.name = std::move(name);
  return node;
}

Node upraise::tblgen::then(Node first, const std::string &name, Node second) {
  Node node;
  node.kind = Kind::Then;
  node.text = "then";
  node.children.push_back(std::move(first));
  node.children.push_back(variable(name));
  node.children.push_back(std::move(second));
  return node;
}

Node upraise::tblgen::withName(Node node, const std::string &name) {
  if (name.empty())
    return node;
  if (node.name.empty()) {
    node.name = name;
    return node;
  }
  std::string existing = node.name;
  return then(std::move(node), existing, variable(name));
}

void upraise::tblgen::countNames(const Node &node,
                                 std::map<std::string, unsigned> &counts) {
  if (!node.name.empty())
    ++counts[node.name];
  for (const Node &child : node.children)
    countNames(child, counts);
}

static unsigned sizeOf(const Node &node) {
  unsigned size = 1;
  for (const Node &child : node.children)
    size += sizeOf(child);
  return size;
}

static unsigned depthOf(const Node &node) {
  unsigned deepest = 0;
  for (const Node &child : node.children)
    deepest = std::max(deepest, 1 + depthOf(child));
  return deepest;
}

/// Whether `name` occurs where only a name can: on a node, or in a guard.
static bool needsName(const Node &node, StringRef name) {
  if (!node.is(Kind::Variable) && node.name == name)
    return true;
  bool takesNames = node.is(Kind::Guard) || node.isLimit() ||
                    node.is(Kind::Rank) || node.is(Kind::Dim) ||
                    node.is(Kind::BitWidth);
  return any_of(node.children, [&](const Node &child) {
    return (takesNames && child.name == name) || needsName(child, name);
  });
}

namespace {

class Inliner {
public:
  explicit Inliner(bool inPattern) : inPattern(inPattern) {}

  /// What the names of the fragment being inlined stand for.
  struct Scope {
    std::map<std::string, Node> arguments;
    std::string suffix;
  };

  Node expand(const Node &node, const Scope &scope);
  bool isTooLarge() const { return nodes > maxRuleNodes; }
  bool isTooDeep = false;

private:
  Node expandCall(Node call);
  Node lookUp(const std::string &name, const Scope &scope);
  std::string freshSuffix() { return "." + std::to_string(++suffixes); }

  bool inPattern;
  unsigned suffixes = 0;
  unsigned nodes = 0, nesting = 0;
};

} // namespace

Node Inliner::lookUp(const std::string &name, const Scope &scope) {
  if (name == "_")
    return variable(name + freshSuffix());
  auto argument = scope.arguments.find(name);
  if (argument == scope.arguments.end())
    return variable(name + scope.suffix);
  nodes += sizeOf(argument->second);
  return argument->second;
}

Node Inliner::expand(const Node &node, const Scope &scope) {
  isTooDeep |= nesting > maxRuleNesting;
  SaveAndRestore outer(nesting, nesting + 1);
  if (++nodes > maxRuleNodes || isTooDeep)
    return variable("_");
  if (node.is(Kind::Variable))
    return lookUp(node.name, scope);

  Node copy{node.kind,     "",         node.text, node.literal, node.op,
            node.fragment, node.guard, {}};
  for (const Node &child : node.children)
    copy.children.push_back(expand(child, scope));
  if (copy.is(Kind::Fragment))
    copy = expandCall(std::move(copy));
  if (node.name.empty())
    return copy;
  return withName(std::move(copy), lookUp(node.name, scope).name);
}

Node Inliner::expandCall(Node call) {
  const Fragment &fragment = *call.fragment;
  std::map<std::string, unsigned> uses;
  countNames(fragment.body, uses);

  // A sub-pattern that the body would repeat is matched once, afterwards.
  Scope scope{{}, freshSuffix()};
  std::vector<std::pair<std::string, Node>> deferred;
  for (auto [name, argument] : zip(fragment.parameters, call.children)) {
    bool isName = argument.is(Kind::Variable) || argument.is(Kind::String);
    bool repeats = uses[name] > 1 && !argument.is(Kind::Literal);
    if (inPattern && !isName && (repeats || needsName(fragment.body, name)))
      deferred.emplace_back(name + scope.suffix, std::move(argument));
    else
      scope.arguments[name] = std::move(argument);
  }
  Node body = expand(fragment.body, scope);
  for (auto &[name, argument] : deferred)
    body = then(std::move(body), name, std::move(argument));
  isTooDeep |= nesting + depthOf(body) > maxRuleNesting + 1;
  return body;
}

/// Settles each `with` whose name was given a case. False if `node` cannot
/// match.
static bool prune(Node &node) {
  if (node.is(Kind::OneOf)) {
    std::vector<Node> possible;
    for (Node &child : node.children)
      if (prune(child))
        possible.push_back(std::move(child));
    node.children = std::move(possible);
    if (node.children.size() != 1)
      return !node.children.empty();
  } else {
    if (!all_of(node.children, prune))
      return false;
    if (!node.is(Kind::With) || !node.children[0].is(Kind::String))
      return true;
    if (node.children[0].text != node.children[1].text)
      return false;
  }
  Node inner = withName(std::move(node.children.back()), node.name);
  node = std::move(inner);
  return true;
}

LogicalResult upraise::tblgen::inlineFragments(Rule &rule) {
  for (Node *side : {&rule.pattern, &rule.result}) {
    Inliner inliner(side == &rule.pattern);
    *side = inliner.expand(*side, {});
    if (inliner.isTooLarge())
      return rule.origin.error("its fragments expand to more than " +
                               Twine(maxRuleNodes) + " nodes");
    if (inliner.isTooDeep)
      return rule.origin.error("its fragments are nested more than " +
                               Twine(maxRuleNesting) + " deep");
  }
  if (!prune(rule.pattern))
    return rule.origin.error("the cases given to a fragment rule out all of "
                             "its alternatives");
  return success();
}
