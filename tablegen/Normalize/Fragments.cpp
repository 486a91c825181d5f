// Inlines fragments, hygienically.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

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

/// Whether `name` is chosen by or negated, here or in a fragment.
static bool isTest(const Node &node, StringRef name) {
  for (auto [index, child] : enumerate(node.children)) {
    if (!child.is(Kind::Variable) ? isTest(child, name)
        : child.name != name      ? false
        : node.is(Kind::Fragment)
            ? isTest(node.fragment->body, node.fragment->parameters[index])
            : index == 0 && (node.is(Kind::Choose) || node.is(Kind::Not)))
      return true;
  }
  return false;
}

static unsigned usesPerMatch(const Node &node, StringRef name) {
  unsigned uses = 0;
  for (const Node &child : node.children)
    uses = node.is(Kind::OneOf) ? std::max(uses, usesPerMatch(child, name))
                                : uses + usesPerMatch(child, name);
  return uses + (node.name == name);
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

static void setCase(Node &node, StringRef name, const Node &keyword) {
  if (node.is(Kind::With) && node.children[0].name == name)
    node.children[0] = keyword;
  for (Node &child : node.children)
    setCase(child, name, keyword);
}

/// `body` without the alternatives that the cases given in `call` rule out.
static Node specialized(const Node &body, const Node &call) {
  Node rest = body;
  for (auto [name, argument] : zip(call.fragment->parameters, call.children))
    if (argument.is(Kind::String))
      setCase(rest, name, argument);
  Node pruned = rest;
  return prune(pruned) ? pruned : rest;
}

static bool isOnlyInGuards(const Node &node, StringRef name) {
  return node.is(Kind::Guard) ||
         (node.name != name && all_of(node.children, [&](const Node &child) {
            return isOnlyInGuards(child, name);
          }));
}

namespace {

class Inliner {
public:
  Inliner(const Origin &origin, bool inPattern, NamedOps reading)
      : origin(origin), inPattern(inPattern), reading(reading) {}

  /// What the names of the fragment being inlined stand for.
  struct Scope {
    std::map<std::string, Node> arguments;
    std::string suffix;
    /// If set, the place of each node: its author has written only that.
    SMLoc loc = {};
  };

  Node expand(const Node &node, const Scope &scope);
  bool isTooLarge() const { return nodes > maxRuleNodes; }
  bool isTooDeep = false;

private:
  Node expandCall(Node call);
  Node lookUp(const Node &node, const Scope &scope);
  std::string freshSuffix() { return "." + std::to_string(++suffixes); }

  const Origin &origin;
  bool inPattern;
  NamedOps reading;
  unsigned suffixes = 0;
  unsigned nodes = 0, nesting = 0;
};

} // namespace

Node Inliner::lookUp(const Node &node, const Scope &scope) {
  if (auto argument = scope.arguments.find(node.name);
      argument != scope.arguments.end()) {
    nodes += sizeOf(argument->second);
    return argument->second;
  }
  Node own =
      variable(node.name + (node.name == "_" ? freshSuffix() : scope.suffix));
  own.loc = scope.loc.isValid() ? scope.loc : node.loc;
  return own;
}

Node Inliner::expand(const Node &node, const Scope &scope) {
  isTooDeep |= nesting > maxRuleNesting;
  SaveAndRestore outer(nesting, nesting + 1);
  if (++nodes > maxRuleNodes || isTooDeep)
    return variable("_");
  if (node.is(Kind::Variable))
    return lookUp(node, scope);

  Node copy{node.kind,      "",
            node.text,      node.literal,
            node.op,        node.fragment,
            node.guard,     {},
            node.isImplied, scope.loc.isValid() ? scope.loc : node.loc,
            node.types,     node.argument};
  copy.declaration = node.declaration;
  for (const Node &child : node.children)
    copy.children.push_back(expand(child, scope));
  if (copy.is(Kind::Fragment))
    copy = expandCall(std::move(copy));
  // A named op's meaning has been given a number for an attribute.
  if (reading == NamedOps::AsMeanings &&
      (copy.is(Kind::Constant) || copy.is(Kind::Rest)) &&
      !copy.children[0].is(Kind::Variable)) {
    Node number = std::move(copy.children[0]);
    copy = number.is(Kind::ValueOf) ? std::move(number.children[0]) : number;
  }
  if (node.name.empty())
    return copy;
  return withName(std::move(copy), lookUp(node, scope).name);
}

Node Inliner::expandCall(Node call) {
  const Fragment &fragment = *call.fragment;
  bool takesMeaning =
      !fragment.opName.empty() && reading == NamedOps::AsMeanings;
  Node written =
      specialized(takesMeaning ? fragment.meaning : fragment.body, call);
  Counts uses;
  countNames(written, uses);

  // A sub-pattern that the body would repeat is matched once, afterwards.
  Scope scope{{},
              freshSuffix(),
              fragment.origin.file == origin.file ? SMLoc() : call.loc};
  std::vector<std::pair<std::string, Node>> deferred;
  for (auto [name, argument] : zip(fragment.parameters, call.children)) {
    bool isName = argument.is(Kind::Variable) || argument.is(Kind::String) ||
                  (argument.is(Kind::Literal) && isOnlyInGuards(written, name));
    // A test has to stay in its choice, to be negated there.
    bool repeats = uses[name] > 1 && !argument.is(Kind::Literal) &&
                   !(isTest(written, name) && usesPerMatch(written, name) == 1);
    if (inPattern && !isName && (repeats || needsName(written, name)))
      deferred.emplace_back(name + scope.suffix, std::move(argument));
    else
      scope.arguments[name] = std::move(argument);
  }
  Node body = expand(written, scope);
  for (auto &[name, argument] : deferred)
    body = then(std::move(body), name, std::move(argument));
  isTooDeep |= nesting + depthOf(body) > maxRuleNesting + 1;
  return body;
}

LogicalResult upraise::tblgen::inlineFragments(Rule &rule, NamedOps reading) {
  for (Node *side : {&rule.pattern, &rule.result}) {
    Inliner inliner(rule.origin, side == &rule.pattern, reading);
    *side = inliner.expand(*side, {});
    if (inliner.isTooLarge())
      return rule.origin.error("its fragments expand to more than " +
                               Twine(maxRuleNodes) + " nodes");
    if (inliner.isTooDeep)
      return rule.origin.error("its fragments are nested more than " +
                               Twine(maxRuleNesting) + " deep");
  }
  if (!prune(rule.pattern) || !prune(rule.result))
    return rule.origin.error("the cases given to a fragment rule out all of "
                             "its alternatives");
  return success();
}
