// Where the attributes of a result's ops come from.

#include "Normalize/ResultBuilder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

FailureOr<AttributeSource> ResultBuilder::buildCalculation(const Node &node) {
  using Source = AttributeSource::Kind;
  auto holding = [](StringRef format) {
    OpArgument argument{"", "", Sort::Attribute};
    argument.numberFormat = format.str();
    return argument;
  };
  static const OpArgument number = holding("i64"), list = holding("array<i64>");
  if (node.is(Kind::Variable))
    return AttributeSource{Source::Bound, &number, bind(node)};
  if (node.is(Kind::ValueOf)) {
    FailureOr<unsigned> constant = buildPresent(node.children[0], {});
    if (failed(constant))
      return failure();
    return AttributeSource{Source::Constant, &number, *constant};
  }
  if (node.is(Kind::Literal) || node.is(Kind::Numbers)) {
    AttributeSource source{Source::Numbers,
                           node.is(Kind::Numbers) ? &list : &number};
    for (const Node &each :
         node.is(Kind::Numbers) ? ArrayRef(node.children) : ArrayRef(node))
      source.literals.push_back(each.literal);
    return source;
  }
  if (node.is(Kind::Minus))
    return origin.error(node, "'minus' can stand only in a sum");

  Parts parts;
  Node start = integer(node.is(Kind::Product));
  parts.emplace_back(node.isChain() ? &start : node.children.data(), false);
  if (node.isChain())
    collectParts(node, parts);
  else
    parts.emplace_back(&node.children.back(), false);
  FailureOr<AttributeSource> whole = buildCalculation(*parts[0].first);
  for (auto [part, inverted] : drop_begin(parts)) {
    FailureOr<AttributeSource> next =
        succeeded(whole) ? buildCalculation(*part) : whole;
    if (failed(whole) || failed(next))
      return failure();
    std::string what =
        inverted ? "Difference" : toUpper(node.text[0]) + node.text.substr(1);
    whole = AttributeSource{Source::Calculated, &number, 0, what, {},
                            {*whole, *next}};
  }
  return whole;
}

LogicalResult ResultBuilder::addAttribute(OpArguments::Matched matched,
                                          Instruction &instruction) {
  using Source = AttributeSource::Kind;
  const auto &[node, argument] = matched;
  std::vector<AttributeSource> &attributes = instruction.attributes;
  if (node->is(Kind::Absent))
    return success();
  if (node->is(Kind::Variable) || node->is(Kind::String)) {
    attributes.push_back(
        node->is(Kind::String)
            ? AttributeSource{Source::Text, argument, 0, node->text}
            : AttributeSource{Source::Bound, argument, bind(*node)});
    return success();
  }
  StringRef format = argument->numberFormat;
  bool isList = format.contains('<') || format.contains('[');
  if (isCalculation(*node) && !format.empty()) {
    FailureOr<AttributeSource> source = buildCalculation(*node);
    if (succeeded(source))
      attributes.emplace_back(*source).argument = argument;
    return source;
  }
  if (format.empty() || isList != node->is(Kind::Numbers))
    return origin.error(*node, "cannot make '" + argument->name + "' of '" +
                                   instruction.op->name + "' from " +
                                   node->str());
  if (node->is(Kind::ValueOf)) {
    FailureOr<unsigned> constant = build(node->children[0], {});
    if (succeeded(constant))
      attributes.push_back({Source::Constant, argument, *constant});
    return constant;
  }
  attributes.push_back({Source::Numbers, argument});
  for (const Node &number : isList ? ArrayRef(node->children) : ArrayRef(*node))
    attributes.back().literals.push_back(number.literal);
  return success();
}
