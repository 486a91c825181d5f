#include "Normalize/Nodes.h"
#include "Rule/Forms.h"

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
  node.loc = first.loc;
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

void upraise::tblgen::countNames(const Node &node, Counts &counts) {
  if (!node.name.empty())
    ++counts[node.name];
  for (const Node &child : node.children)
    countNames(child, counts);
}

Node upraise::tblgen::integer(int64_t value) {
  Node node;
  node.kind = Kind::Literal;
  node.literal = {std::to_string(value), 0, true};
  return node;
}

Node upraise::tblgen::text(std::string value) {
  Node node;
  node.kind = Kind::String;
  node.text = std::move(value);
  return node;
}

static Node around(Kind kind, StringRef name, std::vector<Node> children) {
  Node node;
  node.kind = kind;
  node.text = name.str();
  node.children = std::move(children);
  for (const Node &child : node.children)
    node.loc = node.loc.isValid() ? node.loc : child.loc;
  return node;
}

Node upraise::tblgen::form(StringRef name, std::vector<Node> children) {
  return around(findForm(name)->kind, name, std::move(children));
}

Node upraise::tblgen::standardOp(const RuleFile &file, StringRef name,
                                 std::vector<Node> children) {
  Node node = around(Kind::Op, name.split('.').second, std::move(children));
  node.op = file.standardOps.at(name.str());
  return node;
}

Node upraise::tblgen::guarded(Node pattern, const std::string &freshName,
                              const RuleFile &file, StringRef name,
                              Node other) {
  if (pattern.name.empty())
    pattern.name = freshName;
  Node guard =
      around(Kind::Guard, name, {variable(pattern.name), std::move(other)});
  guard.guard = file.standardGuards.at(name.str());
  return form("where", {std::move(pattern), std::move(guard)});
}
