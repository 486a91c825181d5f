// Turns a rule's result into instructions, each distinct value once.

#include "Normalize/Passes.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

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
  LogicalResult addAttribute(OpArguments::Matched matched,
                             Instruction &instruction);
  FailureOr<unsigned> buildHook(const Node &node, TypeSource context);
  FailureOr<unsigned> buildOp(const Node &node, TypeSource context);
  FailureOr<unsigned> buildNamed(const Node &node);
  FailureOr<unsigned> buildForm(const Node &node, TypeSource context);

  const Origin &origin;
  const Node &root;
  const Sorts &sorts;
  NormalRule &normal;
};

} // namespace

/// Whether `node` takes its type from its surroundings.
static bool isUntyped(const Node &node) {
  return node.is(Kind::Literal) || node.is(Kind::Count) ||
         node.is(Kind::Constant) || node.isLimit();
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
      bool isEmpty = node->is(Kind::Variadic) && node->children.empty();
      if (!untyped && !isCondition && !isEmpty)
        instruction.type = {*operand};
    }
  }
  return success();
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
  if (format.empty() || isList != node->is(Kind::Numbers))
    return origin.error("cannot make '" + argument->name + "' of '" +
                        instruction.op->name + "' from " + node->str());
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

FailureOr<unsigned> ResultBuilder::buildHook(const Node &node,
                                             TypeSource context) {
  Instruction instruction{Instruction::Kind::Hook};
  instruction.hook = node.guard;
  SmallVector<const Node *> operands;
  for (const Node &child : node.children) {
    if (child.is(Kind::Variable) &&
        sorts.at(child.name).sort == Sort::Attribute)
      instruction.attributes.push_back(
          {AttributeSource::Kind::Bound, nullptr, bind(child)});
    else
      operands.push_back(&child);
  }
  if (failed(buildOperands(operands, context, instruction)))
    return failure();
  if (&node == &root)
    instruction.type = {};
  return add(std::move(instruction));
}

FailureOr<unsigned> ResultBuilder::buildOp(const Node &node,
                                           TypeSource context) {
  const Op &op = *node.op;
  if (op.hasRegions || op.hasVariadicResults)
    return origin.error("a result cannot create '" + op.name +
                        "', which has regions or variadic results; use " +
                        "'asNamed' for a linalg op, or a Hook");
  if (op.hasSuccessors)
    return origin.error("a result cannot create '" + op.name +
                        "', which has successors");
  if (!op.requiredProperties.empty())
    return origin.error("'" + op.name + "' needs the property '" +
                        op.requiredProperties[0] +
                        "', which a result cannot give; use a Hook");
  OpArguments arguments = pairArguments(node);
  if (arguments.rest)
    return origin.error("'" + arguments.rest->text +
                        "' cannot stand here in a result");
  if (op.resultTypes.empty() && &node != &root)
    return origin.error("'" + op.name + "' has no result to use");
  Instruction instruction{Instruction::Kind::Op};
  instruction.op = &op;
  SmallVector<const Node *> operands;
  for (OpArguments::Matched matched : arguments.matched) {
    if (!matched.argument->isAttribute())
      operands.push_back(matched.node);
    else if (failed(addAttribute(matched, instruction)))
      return failure();
  }
  if (const Node *form = arguments.type) {
    FailureOr<unsigned> source = build(form->children[0], context);
    if (failed(source))
      return failure();
    context = {*source, form->is(Kind::TypeOf)        ? Change::Exactly
                        : form->is(Kind::TwiceAsWide) ? Change::TwiceAsWide
                                                      : Change::AtLeastF32};
  }
  if (failed(buildOperands(operands, context, instruction)))
    return failure();

  if (arguments.type) {
    instruction.type = context;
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

FailureOr<unsigned> ResultBuilder::buildNamed(const Node &node) {
  if (&node != &root)
    return origin.error("'" + node.text + "' must be the whole result");
  Instruction instruction{Instruction::Kind::Named};
  instruction.op = node.children[0].op;
  instruction.binding = bind(node.children[1]);
  for (OpArguments::Matched matched : pairArguments(node.children[0]).matched)
    if (failed(addAttribute(matched, instruction)))
      return failure();
  if (failed(buildOperands(
          to_vector(make_pointer_range(drop_begin(node.children, 2))), {},
          instruction)))
    return failure();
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
  case Kind::Variadic:
  case Kind::Results:
    instruction.kind = Instruction::Kind::List;
    operands = to_vector(make_pointer_range(children));
    break;
  case Kind::Result:
    instruction.kind = Instruction::Kind::Result;
    instruction.binding = unsigned(std::stoll(children[0].literal.text));
    operands = {&children[1]};
    break;
  case Kind::Wrap:
  case Kind::Group:
    instruction.kind = node.is(Kind::Wrap) ? Instruction::Kind::Wrap
                                           : Instruction::Kind::Group;
    instruction.text = children[0].text;
    for (const Node &child : drop_begin(children))
      operands.push_back(&child);
    break;
  case Kind::Stored:
    instruction.kind = Instruction::Kind::Stored;
    break;
  default:
    instruction.kind = Instruction::Kind::Kernel;
    instruction.text = children[0].text;
    for (const Node &child : drop_begin(children))
      instruction.integers.push_back(child.literal.text);
  }
  if (is_contained(
          {Kind::Group, Kind::Wrap, Kind::Kernel, Kind::Results, Kind::Stored},
          node.kind) &&
      &node != &root)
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
    if (sorts.at(node.name).sort == Sort::Operands)
      instruction.kind = Instruction::Kind::Range;
    instruction.binding = bind(node);
    return add(instruction);
  case Kind::Hook:
    return buildHook(node, context);
  case Kind::Constant:
    instruction.kind = Instruction::Kind::Constant;
    instruction.binding = bind(node.children[0]);
    break;
  case Kind::Same:
    return build(node.children[0], context);
  case Kind::Op:
    return buildOp(node, context);
  case Kind::AsNamed:
    return buildNamed(node);
  case Kind::Reduce:
  case Kind::Along:
  case Kind::Group:
  case Kind::Wrap:
  case Kind::Variadic:
  case Kind::Result:
  case Kind::Results:
  case Kind::Kernel:
  case Kind::Stored:
    return buildForm(node, context);
  case Kind::Literal:
    instruction.kind = Instruction::Kind::Literal;
    instruction.literal = node.literal;
    break;
  case Kind::Count:
  case Kind::Index:
    instruction.kind = node.is(Kind::Count) ? Instruction::Kind::Count
                                            : Instruction::Kind::Index;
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

/// Calls `visit` on each node that matches IR, parents first.
static void walkPattern(const Node &node,
                        function_ref<void(const Node &)> visit) {
  if (node.is(Kind::Guard))
    return;
  visit(node);
  for (const Node &child : node.children)
    walkPattern(child, visit);
}

void upraise::tblgen::addLeavesToGroup(Rule &rule, const Sorts &sorts) {
  Node &group = rule.result;
  if (!group.is(Kind::Group) || group.children.size() > 1)
    return;
  std::set<std::string> seen;
  walkPattern(rule.pattern, [&](const Node &node) {
    if (!node.is(Kind::Variable))
      seen.insert(node.name);
    if (node.is(Kind::Then) && !node.children[2].is(Kind::Variable))
      seen.insert(node.children[1].name);
  });
  group.kind = Kind::Wrap;
  walkPattern(rule.pattern, [&](const Node &node) {
    if (node.is(Kind::Variable) && sorts.at(node.name).sort == Sort::Value &&
        seen.insert(node.name).second)
      group.children.push_back(node);
  });
}

/// Binds each name that the rule itself, and no fragment, has written.
static void bindAllNames(const Rule &rule, const Sorts &sorts,
                         NormalRule &normal) {
  walkPattern(rule.pattern, [&](const Node &node) {
    if (node.name.empty() || StringRef(node.name).contains('.'))
      return;
    // A select may be an scf.if.
    const Op *op = node.is(Kind::Op) && node.op->name != "arith.select"
                       ? node.op
                       : nullptr;
    auto known = find_if(normal.bindings,
                         [&](const Binding &b) { return b.name == node.name; });
    if (known == normal.bindings.end())
      normal.bindings.emplace_back(sorts.at(node.name)).op = op;
    else if (known->op != op)
      known->op = nullptr;
  });
}

LogicalResult upraise::tblgen::normalizeResult(const Rule &rule,
                                               const Sorts &sorts,
                                               NormalRule &normal) {
  if (!rule.isMatchOnly)
    return ResultBuilder(rule, sorts, normal).build(rule.result, {});
  bindAllNames(rule, sorts, normal);
  return success();
}
