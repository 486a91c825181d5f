// Rules in the language's own syntax.

#include "Rule/Rule.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

std::string upraise::tblgen::displayName(StringRef variable) {
  return "$" + variable.split('.').first.str();
}

static std::string bindingOf(const Node &node) {
  return node.name.empty() ? "" : ":" + displayName(node.name);
}

static std::string spell(const Literal &literal) {
  if (literal.isInteger)
    return literal.text;
  if (literal.tolerance == 0)
    return "Real<\"" + literal.text + "\">";
  std::string text;
  raw_string_ostream(text) << format("Real<\"%s\", \"%g\">",
                                     literal.text.c_str(), literal.tolerance);
  return text;
}

/// Up to the first child.
static std::string headOf(const Node &node) {
  if (node.is(Kind::Reduce))
    return "(reduce" + bindingOf(node) + " " + node.literal.text + ",";
  return "(" + node.text + bindingOf(node);
}

std::string Node::str() const {
  switch (kind) {
  case Kind::Variable:
    return displayName(name);
  case Kind::Literal:
    return spell(literal) + bindingOf(*this);
  case Kind::String:
    return (declaration ? declaration->origin.name : '"' + text + '"') +
           bindingOf(*this);
  case Kind::Type:
    return literal.text;
  case Kind::Etc:
  case Kind::Absent:
    return text;
  default:
    break;
  }
  if (is(Kind::Where) && text != "where")
    return text + bindingOf(children[0]);
  std::string result = headOf(*this);
  for (const Node &child : children)
    result += (&child == children.data() ? " " : ", ") + child.str();
  return result + ")";
}

std::string Node::wrapped(unsigned column, unsigned width) const {
  std::string flat = str();
  if (column + flat.size() <= width || flat[0] != '(')
    return flat;
  std::string result = headOf(*this);
  size_t end = column + result.size();
  for (const Node &child : children) {
    bool isFirst = &child == children.data();
    std::string text = child.str();
    // Names and numbers stay on the line that has room for them.
    if (text[0] != '(' && result.back() != ')' &&
        end + 2 + text.size() <= width) {
      text.insert(0, isFirst ? " " : ", ");
      end += text.size();
    } else {
      text = (isFirst ? "\n" : ",\n") + std::string(column + 2, ' ') +
             child.wrapped(column + 2, width);
      end = text.size() - text.rfind('\n');
    }
    result += text;
  }
  return result + ")";
}

std::string Fragment::head() const {
  std::string text = "(" + origin.name;
  for (const std::string &name : parameters)
    text += (&name == parameters.data() ? " $" : ", $") + name;
  return text + ")";
}

static void collect(const Node &node, SetVector<const Fragment *> &found) {
  if (node.fragment && node.fragment->opName.empty() &&
      found.insert(node.fragment))
    collect(node.fragment->body, found);
  for (const Node &child : node.children)
    collect(child, found);
}

std::vector<const Fragment *>
upraise::tblgen::fragmentsIn(ArrayRef<const Node *> nodes) {
  SetVector<const Fragment *> found;
  for (const Node *node : nodes)
    collect(*node, found);
  return {found.begin(), found.end()};
}
