// Turns a rule's result into instructions, each distinct value once.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;
using Change = TypeSource::Change;

namespace {

class ResultBuilder {
public:
  ResultBuilder(const Rule &rule, const Sorts &sorts, NormalRule &normal)
      : origin(rule.origin), root(rule.result), sorts(sorts), normal(normal) {}

  /// The instruction for `node`. A constant gets the type `context`.
  FailureOr<unsigned> build(const Node &node, TypeSource context);

private:
  unsigned bind(const Node &variable);
  unsigned add(Instruction instruction);
  LogicalResult buildOperands(ArrayRef<const Node *> nodes, TypeSource context,
                              Instruction &instruction);
  FailureOr<unsigned> buildOp(const Node &node, TypeSource context);
  FailureOr<unsigned> buildForm(const Node &node, TypeSource context);

  const Origin &origin;
  const Node &root;
  const Sorts &sorts;
  NormalRule &normal;
};

} // namespace

/// Whether `node` takes its type from its surroundings.
static bool isUntyped(const Node &node) {
  return node.is(Kind::Literal) || node.is(Kind::Count) || node.isLimit();
}

unsigned ResultBuilder::bind(const Node &variable) {
  auto found = find_if(normal.bindings, [&](const Binding &binding) {
    return binding.name == variable.name;
  });
  unsigned index = found - normal.bindings.begin();
  if (found == normal.bindings.end())
    normal.bindings.push_back(sorts.at(variable.name));
  return index;
}

unsigned ResultBuilder::add(Instruction instruction) {
  unsigned index = find(normal.result, instruction) - normal.result.begin();
  if (index == normal.result.size())
    normal.result.push_back(std::move(instruction));
  return index;
}

/// Constants take the type of the last typed operand, which for a select is an
/// arm. That is also the instruction's type, unless it says otherwise.
LogicalResult ResultBuilder::buildOperands(ArrayRef<const Node *> nodes,
                                           TypeSource context,
                                           Instruction &instruction) {
  instruction.operands.resize(nodes.size());
  instruction.type = context;
  for (bool untyped : {false, true}) {
    for (auto [i, node] : enumerate(nodes)) {
      if (isUntyped(*node) != untyped)
        continue;
      FailureOr<unsigned> operand = build(*node, instruction.type);
      if (failed(operand))
        return failure();
      instruction.operands[i] = *operand;
      bool isCondition =
          i == 0 && instruction.op && instruction.op->name == "arith.select";
      if (!untyped && !isCondition)
        instruction.type = {*operand};
    }
  }
  return success();
}

FailureOr<unsigned> ResultBuilder::buildOp(const Node &node,
                                           TypeSource context) {
  const Op &op = *node.op;
  if (op.hasRegions || op.hasVariadicOperands || op.hasVariadicResults)
    return origin.error("a result cannot create '" + op.name +
                        "', which has regions or variadic parts");
  Instruction instruction{Instruction::Kind::Op};
  instruction.op = &op;
  SmallVector<const Node *> operands;
  for (auto [child, argument] : pairArguments(node)) {
    if (argument->sort == Sort::Value)
      operands.push_back(child);
    else if (child->is(Kind::Variable))
      instruction.attributes.push_back({argument, bind(*child), ""});
    else
      instruction.attributes.push_back({argument, std::nullopt, child->text});
  }
  if (failed(buildOperands(operands, context, instruction)))
    return failure();

  if (!node.children.empty() && isTypeForm(node.children.back())) {
    const Node &form = node.children.back();
    FailureOr<unsigned> source = build(form.children[0], context);
    if (failed(source))
      return failure();
    instruction.type = {*source, form.is(Kind::TypeOf) ? Change::None
                                 : form.is(Kind::TwiceAsWide)
                                     ? Change::TwiceAsWide
                                     : Change::AtLeastF32};
  } else if (&node == &root) {
    instruction.type = {};
  } else if (op.isComparison) {
    instruction.type = {std::nullopt, Change::Bool};
  } else if (op.isCast) {
    return origin.error("the type of '" + op.name +
                        "' is unknown; end it with (typeOf $name)");
  }
  return add(std::move(instruction));
}

FailureOr<unsigned> ResultBuilder::buildForm(const Node &node,
                                             TypeSource context) {
  Instruction instruction{Instruction::Kind::Bound};
  instruction.op = node.op;
  SmallVector<const Node *> operands;
  const std::vector<Node> &children = node.children;
  switch (node.kind) {
  case Kind::Reduce:
    instruction.kind = Instruction::Kind::Reduce;
    instruction.binding = bind(children[1]);
    operands = {children.data(), &children[2]};
    break;
  case Kind::Along:
    instruction.kind = Instruction::Kind::Along;
    instruction.binding = bind(children[0]);
    operands = {&children[1]};
    break;
  case Kind::Group:
    instruction.kind = Instruction::Kind::Group;
    instruction.text = children[0].text;
    for (const Node &child : drop_begin(children))
      operands.push_back(&child);
    break;
  default:
    instruction.kind = Instruction::Kind::Kernel;
    instruction.text = children[0].text;
    for (const Node &child : drop_begin(children))
      instruction.integers.push_back(child.literal.text);
  }
  if ((node.is(Kind::Group) || node.is(Kind::Kernel)) && &node != &root)
    return origin.error("'" + node.text + "' must be the whole result");
  if (failed(buildOperands(operands, context, instruction)))
    return failure();
  return add(std::move(instruction));
}

FailureOr<unsigned> ResultBuilder::build(const Node &node, TypeSource context) {
  if (!node.is(Kind::Variable) && !node.name.empty())
    return origin.error("a result cannot bind " + displayName(node.name));
  Instruction instruction{Instruction::Kind::Bound};
  switch (node.kind) {
  case Kind::Variable:
    instruction.binding = bind(node);
    return add(instruction);
  case Kind::Same:
    return build(node.children[0], context);
  case Kind::Op:
    return buildOp(node, context);
  case Kind::Reduce:
  case Kind::Along:
  case Kind::Group:
  case Kind::Kernel:
    return buildForm(node, context);
  case Kind::Literal:
    instruction.kind = Instruction::Kind::Literal;
    instruction.literal = node.literal;
    break;
  case Kind::Count:
    instruction.kind = Instruction::Kind::Count;
    instruction.binding = bind(node.children[0]);
    break;
  case Kind::SignedMin:
  case Kind::SignedMax:
  case Kind::UnsignedMax: {
    FailureOr<unsigned> of = build(node.children[0], context);
    if (failed(of))
      return failure();
    instruction.kind = Instruction::Kind::Limit;
    instruction.text = node.text;
    instruction.operands = {*of};
    break;
  }
  default:
    return origin.error("'" + node.text + "' cannot stand here in a result");
  }
  instruction.type = context;
  return add(std::move(instruction));
}

LogicalResult upraise::tblgen::normalizeResult(const Rule &rule,
                                               const Sorts &sorts,
                                               NormalRule &normal) {
  return ResultBuilder(rule, sorts, normal).build(rule.result, {});
}
