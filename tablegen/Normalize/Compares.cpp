// Lets a compare match mirrored, and the compare of a select match negated.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

bool upraise::tblgen::isFixedCompare(const Node &node) {
  return node.is(Kind::Op) &&
         (node.op->name == "arith.cmpi" || node.op->name == "arith.cmpf") &&
         node.children.size() >= 3 && node.children[0].is(Kind::String) &&
         none_of(ArrayRef(node.children).take_front(3), [](const Node &child) {
           return child.is(Kind::Attr) || child.is(Kind::Etc);
         });
}

static bool isSelectOnCompare(const Node &node) {
  return node.is(Kind::Op) && node.op->name == "arith.select" &&
         node.children.size() == 3 && isFixedCompare(node.children[0]) &&
         node.children[0].name.empty();
}

/// a P b = b mirrored(P) a. The orderings are spelled [osu][gl][te].
static Node mirrored(Node compare) {
  std::string &predicate = compare.children[0].text;
  if (predicate.size() == 3 && (predicate[1] == 'g' || predicate[1] == 'l'))
    predicate[1] = predicate[1] == 'g' ? 'l' : 'g';
  std::swap(compare.children[1], compare.children[2]);
  return compare;
}

Node upraise::tblgen::negatedCompare(Node compare) {
  static constexpr std::pair<StringLiteral, StringLiteral> floats[] = {
      {"oeq", "une"}, {"ogt", "ule"}, {"oge", "ult"}, {"olt", "uge"},
      {"ole", "ugt"}, {"one", "ueq"}, {"ord", "uno"}, {"true", "false"}};
  static constexpr std::pair<StringLiteral, StringLiteral> integers[] = {
      {"eq", "ne"},
      {"sgt", "sle"},
      {"sge", "slt"},
      {"ugt", "ule"},
      {"uge", "ult"}};
  std::string &predicate = compare.children[0].text;
  std::string given = predicate;
  for (auto [a, b] :
       compare.op->name == "arith.cmpf" ? ArrayRef(floats) : ArrayRef(integers))
    if (given == a || given == b)
      predicate = (given == a ? b : a).str();
  return compare;
}

namespace {

class Spellings {
public:
  void expand(Node &node);

private:
  using Deferred = std::vector<std::pair<std::string, Node>>;

  /// Puts a name in place of `operand`, so that the spellings do not repeat it.
  void defer(Node &operand, Deferred &deferred) {
    if (operand.is(Kind::Variable) || operand.is(Kind::Literal))
      return;
    expand(operand);
    std::string name = "_.c" + std::to_string(++names);
    deferred.emplace_back(name, std::exchange(operand, variable(name)));
  }

  unsigned names = 0;
};

} // namespace

void Spellings::expand(Node &node) {
  bool isSelect = isSelectOnCompare(node);
  if (!isSelect && !isFixedCompare(node)) {
    for (Node &child : node.children)
      expand(child);
    return;
  }
  Deferred deferred;
  std::string name = std::exchange(node.name, "");
  Node &compare = isSelect ? node.children[0] : node;
  for (Node *parent : {&compare, &node})
    for (unsigned operand : {1, 2})
      defer(parent->children[operand], deferred);

  Node choice;
  choice.kind = Kind::OneOf;
  choice.text = "oneOf";
  choice.name = name;
  choice.loc = node.loc;
  if (!isSelect) {
    choice.children = {node, mirrored(node)};
  } else {
    Node swapped = node;
    std::swap(swapped.children[1], swapped.children[2]);
    swapped.children[0] = negatedCompare(compare);
    for (const Node &select : {node, swapped}) {
      choice.children.push_back(select);
      choice.children.emplace_back(select).children[0] =
          mirrored(select.children[0]);
    }
  }
  node = std::move(choice);
  for (auto &[standIn, operand] : deferred)
    node = then(std::move(node), standIn, std::move(operand));
}

void upraise::tblgen::expandCompares(Rule &rule) {
  Spellings().expand(rule.pattern);
}
