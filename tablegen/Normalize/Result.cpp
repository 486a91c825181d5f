// Turns a rule's result into instructions, each distinct value once.

#include "Normalize/ResultBuilder.h"
#include "Rule/Forms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;
using Change = TypeSource::Change;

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

/// A list and a commutative op pass over what is absent. Any other op is then
/// absent itself.
static bool takesAbsent(const Instruction &instruction) {
  return instruction.kind == Instruction::Kind::List ||
         instruction.kind == Instruction::Kind::Op;
}

bool ResultBuilder::mayBeAbsent(const Instruction &instruction) const {
  if (instruction.kind == Instruction::Kind::Bound ||
      instruction.kind == Instruction::Kind::Constant)
    return normal.bindings[instruction.binding].isOptional;
  if (instruction.kind != Instruction::Kind::Op)
    return false;
  size_t absent = count_if(instruction.operands, [&](unsigned i) {
    return mayBeAbsent(normal.result[i]);
  });
  return absent >
         (instruction.op->isCommutative && instruction.operands.size() == 2);
}

FailureOr<unsigned> ResultBuilder::buildPresent(const Node &node,
                                                const TypeSource &context) {
  FailureOr<unsigned> value = build(node, context);
  if (succeeded(value) && mayBeAbsent(normal.result[*value]))
    return origin.error(
        node, node.str() + " may be absent, so it must end in an attribute, a "
                           "variadic group, or an operand of a commutative op");
  return value;
}

/// Constants take the type of the last typed operand, which for a select is an
/// arm. That is also the instruction's type, unless it says otherwise.
LogicalResult ResultBuilder::buildOperands(ArrayRef<const Node *> nodes,
                                           const TypeSource &context,
                                           Instruction &instruction) {
  instruction.operands.resize(nodes.size());
  instruction.type = context;
  for (bool untyped : {false, true}) {
    for (auto [i, node] : enumerate(nodes)) {
      if (isUntyped(*node) != untyped)
        continue;
      FailureOr<unsigned> operand = takesAbsent(instruction)
                                        ? build(*node, instruction.type)
                                        : buildPresent(*node, instruction.type);
      if (failed(operand))
        return failure();
      instruction.operands[i] = *operand;
      bool isCondition =
          i == 0 && instruction.op && instruction.op->name == "arith.select";
      bool isEmpty = (node->is(Kind::Variadic) && node->children.empty()) ||
                     mayBeAbsent(normal.result[*operand]);
      if (!untyped && !isCondition && !isEmpty)
        instruction.type = {*operand};
    }
  }
  return success();
}

FailureOr<unsigned> ResultBuilder::buildHook(const Node &node,
                                             const TypeSource &context) {
  Instruction instruction{Instruction::Kind::Hook};
  instruction.hook = node.guard;
  SmallVector<const Node *> operands;
  for (const Node &child : node.children) {
    if (child.is(Kind::Variable) &&
        sorts.at(child.name).sort == Sort::Attribute)
      instruction.attributes.push_back(
          {AttributeSource::Kind::Bound, nullptr, bind(child)});
    else if (child.is(Kind::String))
      instruction.attributes.push_back(
          {AttributeSource::Kind::Text, nullptr, 0, child.text});
    else
      operands.push_back(&child);
  }
  if (failed(buildOperands(operands, context, instruction)))
    return failure();
  if (&node == &root)
    instruction.type = {};
  return add(std::move(instruction));
}

FailureOr<TypeSource> ResultBuilder::buildType(const Node &form,
                                               const TypeSource &context) {
  const Node &of = form.children[0];
  if (of.is(Kind::Type))
    return TypeSource{context.instruction, Change::None, of.text};
  FailureOr<unsigned> source = buildPresent(of, context);
  if (failed(source))
    return failure();
  return TypeSource{*source, form.is(Kind::TypeOf)        ? Change::Exactly
                             : form.is(Kind::TwiceAsWide) ? Change::TwiceAsWide
                                                          : Change::AtLeastF32};
}

/// A type that is given by its name takes the shape of the operands.
static TypeSource withShapeOf(TypeSource given, const TypeSource &operands) {
  if (!given.name.empty())
    given.instruction = operands.instruction;
  return given;
}

FailureOr<unsigned> ResultBuilder::buildCall(const Node &node,
                                             const TypeSource &context) {
  Instruction instruction{Instruction::Kind::Call};
  instruction.op = node.op;
  instruction.text = node.children[0].text;
  auto operands = to_vector(make_pointer_range(drop_begin(node.children)));
  const Node *type = !operands.empty() && isTypeForm(*operands.back())
                         ? operands.pop_back_val()
                         : nullptr;
  FailureOr<TypeSource> given = type ? buildType(*type, context) : context;
  if (failed(given) || failed(buildOperands(operands, context, instruction)))
    return failure();
  if (type || &node == &root)
    instruction.type =
        type ? withShapeOf(*given, instruction.type) : TypeSource();
  return add(std::move(instruction));
}

FailureOr<unsigned> ResultBuilder::buildRecurrence(const Node &node) {
  if (&node != &root)
    return origin.error(node, "'recurrence' must be the whole result");
  ArrayRef<Node> carries = ArrayRef(node.children).drop_front();
  Instruction recurrence{Instruction::Kind::Recurrence},
      sofar{Instruction::Kind::Carried};
  recurrence.binding = sofar.binding = bind(node.children[0]);
  for (auto [number, carry] : enumerate(carries)) {
    sofar.extra = number;
    sofar.text = displayName(carry.children[0].name);
    carried[carry.children[0].name] = add(sofar);
  }
  for (unsigned side : {1, 2}) {
    for (const Node &carry : carries) {
      FailureOr<unsigned> value =
          buildPresent(carry.children[side], {carried[carry.children[0].name]});
      if (failed(value))
        return failure();
      recurrence.operands.push_back(*value);
    }
  }
  return add(std::move(recurrence));
}

FailureOr<unsigned> ResultBuilder::buildOp(const Node &node,
                                           const TypeSource &context) {
  const Op &op = *node.op;
  OpArguments arguments = pairArguments(node);
  // In the place of an op like itself, it keeps that op's region and types.
  bool isLikeRoot = &node == &root && op.hasRegions && op.terminator.empty() &&
                    rootFormOf(pattern).op == &op;
  if (!isLikeRoot &&
      ((op.hasRegions && !arguments.yields) || op.hasVariadicResults))
    return origin.error(
        node, "a result cannot create '" + op.name +
                  "', which has regions or variadic results; use " +
                  "'asNamed' for a linalg op, 'call', 'yields' or a Hook");
  if (op.hasSuccessors)
    return origin.error(node, "a result cannot create '" + op.name +
                                  "', which has successors");
  for (const OpArgument &property : op.namedAttributes)
    if (property.presence == OpArgument::Presence::Required &&
        !arguments.given(property))
      return origin.error(node, "'" + op.name + "' needs the property '" +
                                    property.name + "'; give it with (attr \"" +
                                    property.name + "\", ...)");
  if (arguments.rest)
    return origin.error(*arguments.rest, "'" + arguments.rest->text +
                                             "' cannot stand here in a result");
  if (op.resultTypes.empty() && (&node != &root || arguments.yields))
    return origin.error(node, "'" + op.name + "' has no result to use");
  Instruction instruction{Instruction::Kind::Op};
  instruction.op = &op;
  SmallVector<const Node *> operands;
  for (OpArguments::Matched matched : arguments.matched) {
    if (!matched.argument->isAttribute())
      operands.push_back(matched.node);
    else if (failed(addAttribute(matched, instruction)))
      return failure();
  }
  if (arguments.yields) {
    FailureOr<unsigned> yielded =
        buildPresent(arguments.yields->children[0], {});
    if (failed(yielded))
      return failure();
    instruction.extra = *yielded;
  }
  FailureOr<TypeSource> given =
      arguments.type ? buildType(*arguments.type, context) : context;
  if (failed(given) || failed(buildOperands(operands, *given, instruction)))
    return failure();

  if (arguments.type) {
    instruction.type = withShapeOf(*given, instruction.type);
  } else if (&node == &root) {
    instruction.type = {};
  } else if (op.isComparison) {
    instruction.type = {std::nullopt, Change::Bool};
  } else if (op.isCast) {
    return origin.error(node, "the type of '" + op.name +
                                  "' is unknown; end it with (typeOf $name)");
  }
  return add(std::move(instruction));
}

FailureOr<unsigned> ResultBuilder::buildNamed(const Node &node) {
  if (&node != &root)
    return origin.error(node, "'" + node.text + "' must be the whole result");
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
                                             const TypeSource &context) {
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
    instruction.kind = node.is(Kind::Results) ? Instruction::Kind::Results
                                              : Instruction::Kind::List;
    operands = to_vector(make_pointer_range(children));
    break;
  case Kind::Together:
    if (!children[0].is(Kind::Results))
      return origin.error(node, "'together' cannot stand here in a result");
    instruction.kind = Instruction::Kind::Results;
    instruction.binding = children.size() - 1;
    operands = to_vector(make_pointer_range(children[0].children));
    append_range(operands, make_pointer_range(drop_begin(children)));
    break;
  case Kind::Splice:
    instruction.kind = Instruction::Kind::Splice;
    instruction.text = node.text;
    instruction.binding = bind(children[0]);
    if (!node.name.empty())
      instruction.extra = bind(node);
    operands = to_vector(make_pointer_range(drop_begin(children)));
    break;
  case Kind::Half:
    instruction.kind = Instruction::Kind::Half;
    instruction.text = node.text;
    instruction.binding = bind(children[1]);
    operands = {children.data()};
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
  if (is_contained({Kind::Group, Kind::Wrap, Kind::Kernel, Kind::Results,
                    Kind::Stored, Kind::Together},
                   node.kind) &&
      &node != &root)
    return origin.error(node, "'" + node.text + "' must be the whole result");
  if (failed(buildOperands(operands, context, instruction)))
    return failure();
  return add(std::move(instruction));
}

FailureOr<unsigned> ResultBuilder::build(const Node &node,
                                         const TypeSource &context) {
  if (auto known = carried.find(node.name);
      known != carried.end() && node.is(Kind::Variable))
    return known->second;
  if (!node.is(Kind::Variable) && !node.is(Kind::Splice) && !node.name.empty())
    return origin.error(node, "a result cannot bind " + displayName(node.name));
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
  case Kind::Call:
    return buildCall(node, context);
  case Kind::Recurrence:
    return buildRecurrence(node);
  case Kind::Splice:
  case Kind::Half:
  case Kind::Together:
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
    FailureOr<unsigned> of = buildPresent(node.children[0], context);
    if (failed(of))
      return failure();
    instruction.kind = Instruction::Kind::Limit;
    instruction.text = node.text;
    instruction.operands = {*of};
    break;
  }
  default:
    return origin.error(node,
                        "'" + node.text + "' cannot stand here in a result");
  }
  instruction.type = context;
  return add(std::move(instruction));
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
    return ResultBuilder(rule, sorts, normal).buildPresent(rule.result, {});
  bindAllNames(rule, sorts, normal);
  return success();
}
