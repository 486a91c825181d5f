// Lets `choose` and `not` match a test in either polarity.
//
// A choice is matched in two parts. Its frame is the select or the mask, which
// binds the condition, the arms and the polarity to names. The test and the
// arms are then matched against those names, so each is written out only once.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

const Enum &upraise::tblgen::polarity() {
  static const Enum cases{
      "bool", "", {{"holds", "true", 1}, {"fails", "false", 0}}, 1, "", ""};
  return cases;
}

namespace {

class Choices {
public:
  explicit Choices(const RuleFile &file) : file(file) {}

  void expand(Node &node);

private:
  Node op(StringRef name, std::vector<Node> children) const {
    return standardOp(file, ("arith." + name).str(), std::move(children));
  }
  std::string freshName() { return "_.p" + std::to_string(++names); }

  std::optional<Node> negated(const Node &test);
  std::optional<Node> negatedOp(const Node &test);
  std::optional<Node> negatedThen(const Node &test);
  /// The negation, or else the test with an op that inverts it.
  Node opposite(const Node &test);
  std::vector<Node> masks(const Node &condition, const Node &yes,
                          const Node &no, bool blends) const;
  Node expandChoose(Node node);
  Node expandNot(Node node);

  const RuleFile &file;
  /// The names that stand for parts of the test that is being negated.
  std::set<std::string> parts;
  unsigned names = 0;
};

} // namespace

static bool isOp(const Node &node, StringRef name, size_t arity) {
  return node.is(Kind::Op) && node.op->name == name &&
         node.children.size() == arity &&
         none_of(node.children, [](const Node &child) {
           return child.is(Kind::Attr) || child.is(Kind::Etc) ||
                  child.is(Kind::AnyOperand);
         });
}

static bool isNumber(const Node &node, StringRef text) {
  return node.is(Kind::Literal) && node.name.empty() &&
         node.literal.isInteger && node.literal.text == text;
}

/// Whether what matches `test` is sure to be an i1.
static bool isBoolean(const Node &test) {
  if (test.is(Kind::OneOf))
    return all_of(test.children, isBoolean);
  if (test.isShell())
    return isBoolean(test.inner());
  return test.is(Kind::Not) || (test.is(Kind::Op) && test.op->isComparison);
}

Node Choices::opposite(const Node &test) {
  if (std::optional<Node> negation = negated(test))
    return std::move(*negation);
  return op("xori", {test, integer(1)});
}

std::optional<Node> Choices::negatedOp(const Node &test) {
  const std::vector<Node> &operands = test.children;
  if (isFixedCompare(test))
    return negatedCompare(test);
  if (isOp(test, "arith.andi", 2) || isOp(test, "arith.ori", 2))
    return op(test.op->name == "arith.andi" ? "ori" : "andi",
              {opposite(operands[0]), opposite(operands[1])});
  if (isOp(test, "arith.select", 3))
    return op("select", {opposite(operands[0]), opposite(operands[2]),
                         opposite(operands[1])});
  if (isOp(test, "arith.xori", 2) && isNumber(operands[1], "1"))
    return operands[0];
  return std::nullopt;
}

/// Where a fragment's argument is negated in each use, it is negated once.
std::optional<Node> Choices::negatedThen(const Node &test) {
  const std::string &name = test.children[1].name;
  parts.insert(name);
  std::optional<Node> first = negated(test.children[0]);
  parts.erase(name);
  Counts uses;
  if (first)
    countNames(*first, uses);
  if (!first || uses.count(name) == uses.count(name + "~"))
    return std::nullopt;
  return uses.count(name)
             ? then(std::move(*first), name, test.children[2])
             : then(std::move(*first), name + "~", opposite(test.children[2]));
}

/// Those spellings of "not `test`" that have no op just to invert it.
std::optional<Node> Choices::negated(const Node &test) {
  if (test.is(Kind::Variable) && parts.count(test.name))
    return variable(test.name + "~");
  // A name wants the value itself.
  if (!test.name.empty())
    return std::nullopt;
  if (isNumber(test, "0") || isNumber(test, "1"))
    return integer(isNumber(test, "0"));
  Node copy = test;
  std::vector<Node> &children = copy.children;
  switch (test.kind) {
  case Kind::Not:
    return children[0];
  case Kind::Op:
    return negatedOp(test);
  case Kind::Then:
    return negatedThen(test);
  case Kind::Bitwise:
    if (test.text == "xor")
      return std::nullopt;
    copy.text = test.text == "and" ? "or" : "and";
    [[fallthrough]];
  case Kind::Choose:
    for (Node &child : drop_begin(children, test.is(Kind::Choose)))
      child = opposite(child);
    return copy;
  case Kind::OneOf:
    children.clear();
    for (const Node &alternative : test.children)
      if (std::optional<Node> other = negated(alternative))
        children.push_back(std::move(*other));
    return children.empty() ? std::nullopt : std::optional(copy);
  case Kind::Where:
  case Kind::With:
  case Kind::Without: {
    std::optional<Node> other = negated(test.inner());
    if (!other)
      return std::nullopt;
    copy.inner() = std::move(*other);
    return copy;
  }
  default:
    return std::nullopt;
  }
}

/// The spellings of `condition ? yes : no` on integers that have no select.
std::vector<Node> Choices::masks(const Node &condition, const Node &yes,
                                 const Node &no, bool blends) const {
  Node bit = op("extui", {condition});
  std::vector<Node> spread{op("extsi", {condition}),
                           op("subi", {integer(0), bit})};
  if (isNumber(no, "0") && (isNumber(yes, "-1") || isNumber(yes, "1")))
    return isNumber(yes, "1") ? std::vector{bit} : spread;
  spread.push_back(op("select", {condition, integer(-1), integer(0)}));
  Node ones = form("oneOf", spread);
  Node zeros = form(
      "oneOf", {op("select", {condition, integer(0), integer(-1)}),
                op("subi", {bit, integer(1)}), op("addi", {bit, integer(-1)})});
  auto masked = [&](const Node &value) -> std::vector<Node> {
    return {op("andi", {value, ones}), op("muli", {value, bit})};
  };
  if (yes.is(Kind::Literal) && no.is(Kind::Literal))
    return {};
  if (isNumber(no, "0"))
    return masked(yes);
  if (isNumber(yes, "0"))
    return {op("andi", {no, zeros})};
  if (isNumber(yes, "-1") || isNumber(no, "-1"))
    return {isNumber(no, "-1") ? op("ori", {yes, zeros})
                               : op("ori", {no, ones})};
  if (!blends)
    return {};
  return {op("xori", {no, form("oneOf", masked(op("xori", {yes, no})))}),
          op("addi", {no, form("oneOf", masked(op("subi", {yes, no})))})};
}

Node Choices::expandChoose(Node node) {
  Node test = std::move(node.children[0]), condition = variable(freshName());
  std::optional<Node> negation = negated(test);
  Node sign = variable(freshName());
  auto under = [&](bool holds, Node pattern, bool isImplied = false) {
    if (!negation) {
      pattern.isImplied = isImplied;
      return pattern;
    }
    Node with = form(
        "with", {sign, text(holds ? "holds" : "fails"), std::move(pattern)});
    with.enumeration = &polarity();
    with.isImplied = isImplied;
    return with;
  };

  bool blends = node.children[1].is(Kind::Variable) &&
                node.children[2].is(Kind::Variable);
  std::vector<std::pair<std::string, Node>> deferred{
      {condition.name,
       negation ? form("oneOf", {under(true, test), under(false, *negation)})
                : test}};
  for (Node &arm : drop_begin(node.children)) {
    if (arm.is(Kind::Variable) || (arm.is(Kind::Literal) && arm.name.empty()))
      continue;
    std::string name = freshName();
    deferred.emplace_back(name, std::exchange(arm, variable(name)));
  }
  Node bit = isBoolean(test)
                 ? condition
                 : guarded(condition, "", file, "hasType", text("i1"));

  std::vector<Node> frames;
  for (bool holds : {true, false}) {
    if (!holds && !negation)
      break;
    const Node &yes = node.children[holds ? 1 : 2],
               &no = node.children[holds ? 2 : 1];
    frames.push_back(under(holds, op("select", {condition, yes, no})));
    frames.push_back(under(
        holds, op("select", {op("xori", {condition, integer(1)}), no, yes})));
    if (node.types & Integers)
      for (Node &mask : masks(bit, yes, no, blends))
        frames.push_back(under(holds, std::move(mask), /*isImplied=*/true));
  }
  Node whole = form("oneOf", std::move(frames));
  whole.name = node.name;
  whole.loc = node.loc;
  for (auto &[name, pattern] : deferred) {
    expand(pattern);
    whole = then(std::move(whole), name, std::move(pattern));
  }
  return whole;
}

Node Choices::expandNot(Node node) {
  Node &test = node.children[0];
  std::vector<Node> spellings{op("xori", {test, integer(1)})};
  if (!isBoolean(test))
    spellings[0] = guarded(std::move(spellings[0]), freshName(), file,
                           "hasType", text("i1"));
  if (std::optional<Node> negation = negated(test))
    spellings.insert(
        spellings.begin(),
        isBoolean(*negation)
            ? *negation
            : guarded(*negation, freshName(), file, "hasType", text("i1")));
  Node whole = form("oneOf", std::move(spellings));
  expand(whole);
  whole.name = node.name;
  return whole;
}

void Choices::expand(Node &node) {
  if (node.is(Kind::Choose))
    node = expandChoose(std::move(node));
  else if (node.is(Kind::Not))
    node = expandNot(std::move(node));
  else
    for (Node &child : MutableArrayRef(node.children)
                           .take_front(node.is(Kind::Where) ? 1 : ~0U))
      expand(child);
}

void upraise::tblgen::expandChoices(Node &pattern, const RuleFile &file) {
  Choices(file).expand(pattern);
}
