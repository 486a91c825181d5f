// Checks arguments against ODS, and infers what each name stands for.

#include "Normalize/Passes.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

bool upraise::tblgen::isTypeForm(const Node &node) {
  return node.is(Kind::TypeOf) || node.is(Kind::TwiceAsWide) ||
         node.is(Kind::AtLeastF32);
}

static ArrayRef<Node> withoutType(ArrayRef<Node> children) {
  return !children.empty() && isTypeForm(children.back()) ? children.drop_back()
                                                          : children;
}

static bool skipsOperands(ArrayRef<Node> children) {
  return !children.empty() && (children.back().is(Kind::Etc) ||
                               children.back().is(Kind::AnyOperand));
}

static bool isAttribute(const OpArgument &argument) {
  return argument.sort != Sort::Value;
}

/// An op whose operands are not listed one by one takes its attributes first.
static bool listsAttributesFirst(const Node &node) {
  return node.op->hasVariadicOperands || skipsOperands(node.children);
}

std::vector<MatchedArgument> upraise::tblgen::pairArguments(const Node &node) {
  static const OpArgument someOperand{"operand", "", Sort::Value};
  SmallVector<const OpArgument *> expected;
  for (const OpArgument &argument : node.op->arguments)
    if (isAttribute(argument) || !listsAttributesFirst(node))
      expected.push_back(&argument);
  if (skipsOperands(node.children))
    expected.truncate(std::min(expected.size(), node.children.size() - 1));
  std::vector<MatchedArgument> result;
  for (auto [i, child] : enumerate(withoutType(node.children)))
    result.push_back(
        {&child, i < expected.size() ? expected[i] : &someOperand});
  return result;
}

static std::string describe(Sort sort, const Enum *enumeration) {
  switch (sort) {
  case Sort::Value:
    return "a value";
  case Sort::Case:
    return enumeration ? "a case of " + enumeration->cppType : "an enum case";
  case Sort::Axes:
    return "a set of axes";
  case Sort::Attribute:
    return "an attribute";
  }
  llvm_unreachable("unknown sort");
}

namespace {

struct Inference {
  const Origin &origin;
  Sorts &sorts;
  /// Each `with`, to be checked once the enum of its name is known.
  SmallVector<const Node *> cases = {};

  LogicalResult use(const std::string &name, Sort sort,
                    const Enum *enumeration = nullptr);
  LogicalResult expectName(const Node &node, const Node &parent, Sort sort);
  LogicalResult checkCase(const Enum &enumeration, StringRef keyword);
  LogicalResult checkArity(const Node &node);
  LogicalResult visitAttribute(const Node &parent, MatchedArgument matched);
  LogicalResult visitOp(const Node &node);
  LogicalResult visitGuard(const Node &node);
  LogicalResult visitChild(const Node &node, unsigned index);
  LogicalResult visitValue(const Node &node);
};

} // namespace

LogicalResult Inference::use(const std::string &name, Sort sort,
                             const Enum *enumeration) {
  Binding &known =
      sorts.try_emplace(name, Binding{name, sort, enumeration}).first->second;
  if (known.sort != sort ||
      (enumeration && known.enumeration && enumeration != known.enumeration))
    return origin.error(displayName(name) + " is used both as " +
                        describe(known.sort, known.enumeration) + " and as " +
                        describe(sort, enumeration));
  if (enumeration)
    known.enumeration = enumeration;
  return success();
}

LogicalResult Inference::expectName(const Node &node, const Node &parent,
                                    Sort sort) {
  if (!node.is(Kind::Variable))
    return origin.error("'" + parent.text + "' needs the $name of " +
                        describe(sort, nullptr) + " in place of " + node.str());
  return use(node.name, sort);
}

LogicalResult Inference::checkCase(const Enum &enumeration, StringRef keyword) {
  if (enumeration.find(keyword))
    return success();
  auto keywords = map_range(enumeration.cases,
                            [](const EnumCase &each) { return each.keyword; });
  return origin.error("\"" + keyword + "\" is not one of " +
                      join(to_vector(keywords), ", "));
}

LogicalResult Inference::checkArity(const Node &node) {
  const Op &op = *node.op;
  size_t given = withoutType(node.children).size();
  size_t attributes = count_if(op.arguments, isAttribute);
  if (skipsOperands(node.children) ? given <= attributes + 1
      : op.hasVariadicOperands     ? given >= attributes
                                   : given == op.arguments.size())
    return success();
  auto names =
      map_range(op.arguments, [](const OpArgument &each) { return each.name; });
  return origin.error("'" + op.name + "' takes " + Twine(op.arguments.size()) +
                      " argument(s) (" + join(to_vector(names), ", ") +
                      "), but has " + Twine(given));
}

LogicalResult Inference::visitAttribute(const Node &parent,
                                        MatchedArgument matched) {
  const auto &[node, argument] = matched;
  if (node->is(Kind::Variable))
    return use(node->name, argument->sort, argument->enumeration);
  if (node->is(Kind::String) && node->name.empty()) {
    if (argument->enumeration)
      return checkCase(*argument->enumeration, node->text);
    if (argument->isString)
      return success();
  }
  return origin.error("'" + argument->name + "' of '" + parent.op->name +
                      "' is " +
                      describe(argument->sort, argument->enumeration) +
                      ", but is given " + node->str());
}

LogicalResult Inference::visitOp(const Node &node) {
  const Op &op = *node.op;
  if (op.numResults != 1)
    return origin.error("'" + op.name + "' has " + Twine(op.numResults) +
                        " results, but rules handle ops with one");
  if (failed(checkArity(node)))
    return failure();
  for (MatchedArgument matched : pairArguments(node))
    if (failed(isAttribute(*matched.argument) ? visitAttribute(node, matched)
                                              : visitValue(*matched.node)))
      return failure();
  if (withoutType(node.children).size() != node.children.size())
    return visitValue(node.children.back());
  return success();
}

LogicalResult Inference::visitGuard(const Node &node) {
  if (node.is(Kind::Not))
    return visitGuard(node.children[0]);
  if (!node.is(Kind::Guard))
    return origin.error("expected a guard, but got " + node.str());
  for (auto [takes, child] : zip(node.guard->arguments, node.children)) {
    if (takes != Guard::Takes::Integer) {
      Sort sort = takes == Guard::Takes::Axes ? Sort::Axes : Sort::Value;
      if (failed(expectName(child, node, sort)))
        return failure();
    } else if (!child.literal.isInteger) {
      return origin.error("'" + node.text + "' needs an integer in place of " +
                          child.str());
    }
  }
  return success();
}

LogicalResult Inference::visitChild(const Node &node, unsigned index) {
  const Node &child = node.children[index];
  auto expectString = [&] {
    return child.is(Kind::String)
               ? success()
               : origin.error("'" + node.text +
                              "' needs a string in place of " + child.str());
  };
  switch (node.kind) {
  case Kind::Where:
    return index == 0 ? visitValue(child) : visitGuard(child);
  case Kind::With:
    return index == 0   ? expectName(child, node, Sort::Case)
           : index == 1 ? expectString()
                        : visitValue(child);
  case Kind::Reduce:
    return index == 1 ? expectName(child, node, Sort::Axes) : visitValue(child);
  case Kind::Count:
  case Kind::Along:
    return index == 0 ? expectName(child, node, Sort::Axes) : visitValue(child);
  case Kind::Group:
    return index == 0 ? expectString() : expectName(child, node, Sort::Value);
  case Kind::Kernel:
    if (index > 0 && !child.literal.isInteger)
      return origin.error("a kernel's parameters are integers, but got " +
                          child.str());
    return index == 0 ? expectString() : success();
  default:
    return visitValue(child);
  }
}

LogicalResult Inference::visitValue(const Node &node) {
  if (node.is(Kind::String) || node.is(Kind::Guard) || node.is(Kind::Not))
    return origin.error("expected a value, but got " + node.str());
  if (!node.name.empty() && failed(use(node.name, Sort::Value)))
    return failure();
  if (node.is(Kind::Op))
    return visitOp(node);
  if (node.is(Kind::With))
    cases.push_back(&node);
  for (unsigned i = 0; i < node.children.size(); ++i)
    if (failed(visitChild(node, i)))
      return failure();
  return success();
}

LogicalResult upraise::tblgen::inferSorts(const Rule &rule, Sorts &sorts) {
  Inference inference{rule.origin, sorts};
  if (failed(inference.visitValue(rule.pattern)) ||
      failed(inference.visitValue(rule.result)))
    return failure();
  for (const Node *with : inference.cases) {
    const std::string &name = with->children[0].name;
    const Enum *enumeration = sorts.at(name).enumeration;
    if (!enumeration)
      return rule.origin.error(displayName(name) +
                               " is never an op's "
                               "attribute, so its enum is unknown");
    if (failed(inference.checkCase(*enumeration, with->children[1].text)))
      return failure();
  }
  return success();
}
