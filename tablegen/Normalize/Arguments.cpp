// Pairs what a rule gives an op with what ODS says that it takes.

#include "Normalize/Passes.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

bool upraise::tblgen::isTypeForm(const Node &node) {
  return node.is(Kind::TypeOf) || node.is(Kind::TwiceAsWide) ||
         node.is(Kind::AtLeastF32);
}

const Node *OpArguments::given(const OpArgument &argument) const {
  auto found = find_if(
      matched, [&](const Matched &m) { return m.argument == &argument; });
  return found == matched.end() ? nullptr : found->node;
}

static const OpArgument *findAttribute(const Op &op, StringRef name) {
  for (const auto *list : {&op.arguments, &op.namedAttributes})
    for (const OpArgument &argument : *list)
      if (argument.isAttribute() && argument.name == name)
        return &argument;
  return nullptr;
}

/// Describes an argument that reads as an operand, but would be taken for the
/// next attribute.
static std::string findOperandBefore(const Node &rest, const Op &op,
                                     ArrayRef<const Node *> given,
                                     ArrayRef<const OpArgument *> expected) {
  for (auto [child, argument] : zip(given, expected))
    if (!argument->isAttribute() && !child->is(Kind::String) &&
        !child->is(Kind::Numbers))
      return "only attributes can come before '" + rest.text + "', but " +
             child->str() + " stands where '" + op.name +
             "' has the operand '" + argument->name +
             "'; list all arguments, or use (anyOperand ...) or "
             "(attr \"name\", ...)";
  return "";
}

OpArguments upraise::tblgen::pairArguments(const Node &node) {
  const Op &op = *node.op;
  OpArguments result;
  SmallVector<const Node *> positional;
  for (const Node &child : node.children) {
    if (child.is(Kind::Yields) && !result.yields && op.hasRegions) {
      result.yields = &child;
      continue;
    }
    if (!child.is(Kind::Attr)) {
      positional.push_back(&child);
      continue;
    }
    const std::string &name = child.children[0].text;
    const OpArgument *attribute =
        child.argument ? child.argument : findAttribute(op, name);
    if (!attribute || result.given(*attribute))
      result.fault = &child;
    if (!attribute)
      result.error =
          "'" + op.name + "' has no attribute " + child.children[0].str();
    else if (result.given(*attribute))
      result.error = "'" + name + "' of '" + op.name + "' is given twice";
    else
      result.matched.push_back({&child.children[1], attribute});
  }
  if (!positional.empty() && isTypeForm(*positional.back()))
    result.type = positional.pop_back_val();
  if (!positional.empty() && (positional.back()->is(Kind::Etc) ||
                              positional.back()->is(Kind::AnyOperand)))
    result.rest = positional.pop_back_val();

  // Before `etc` come attributes only.
  SmallVector<const OpArgument *> expected;
  for (const OpArgument &argument : op.arguments)
    if (!result.given(argument))
      expected.push_back(&argument);
  if (result.rest && !result.rest->isImplied && result.error.empty())
    result.error = findOperandBefore(*result.rest, op, positional, expected);
  if (result.rest)
    erase_if(expected,
             [](const OpArgument *each) { return !each->isAttribute(); });
  for (auto [child, argument] : zip(positional, expected))
    result.matched.push_back({child, argument});

  bool fits = result.rest ? positional.size() <= expected.size()
                          : positional.size() == expected.size();
  if (!fits && result.error.empty()) {
    auto names = map_to_vector(
        expected, [](const OpArgument *each) { return each->name; });
    result.error = ("'" + op.name + "' takes " + Twine(expected.size()) +
                    " argument(s) (" + join(names, ", ") + "), but has " +
                    Twine(positional.size()))
                       .str();
  }
  return result;
}
