// Turns a rule's pattern into steps.

#include "Normalize/PatternBuilder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

/// A variant's number shares a word with its rule's.
constexpr unsigned maxVariants = 256;

/// Constants fail soonest, and names are cheapest to compare once sub-patterns
/// have bound them.
static unsigned testOrder(const Node &node) {
  return node.is(Kind::Literal) ? 0 : node.is(Kind::Variable) ? 2 : 1;
}

void PatternBuilder::bind(const std::string &name, Slot slot) {
  auto [entry, isNew] = bound.try_emplace(name, slot);
  if (!isNew && entry->second.number != slot.number)
    add(Step::Kind::Same, {entry->second, slot});
  runWaitingTests();
}

const Node *PatternBuilder::findUnbound(const Node &node) const {
  for (const Node &child : node.children) {
    if (child.is(Kind::Variable) && !bound.count(child.name))
      return &child;
    if (const Node *unbound = findUnbound(child))
      return unbound;
  }
  return nullptr;
}

GuardOperand PatternBuilder::guardOperand(const Node &node) const {
  using Operand = GuardOperand::Kind;
  switch (node.kind) {
  case Kind::Variable:
    return {Operand::Slot, bound.at(node.name)};
  case Kind::Literal:
    return {Operand::Literal, {}, node.literal};
  case Kind::String:
    return {Operand::String, {}, {node.text}};
  default:
    return {node.is(Kind::Rank)  ? Operand::Rank
            : node.is(Kind::Dim) ? Operand::Dim
                                 : Operand::BitWidth,
            bound.at(node.children[0].name), node.children.back().literal};
  }
}

void PatternBuilder::addGuard(const Node &node) {
  if (node.is(Kind::Not)) {
    addGuard(node.children[0]);
    steps.back().negated ^= true;
    return;
  }
  Step &step = add(Step::Kind::Guard, {});
  step.guard = node.guard;
  for (const Node &child : node.children) {
    step.operands.push_back(guardOperand(child));
    if (!child.is(Kind::Literal) && !child.is(Kind::String))
      step.ins.push_back(step.operands.back().slot);
  }
}

void PatternBuilder::runWaitingTests() {
  for (auto [node, subject] : std::exchange(waiting, {})) {
    if (findUnbound(*node))
      waiting.push_back({node, subject});
    else if (node->is(Kind::Guard) || node->is(Kind::Not))
      addGuard(*node);
    else
      add(node->isLimit() ? Step::Kind::IsLimit : Step::Kind::IsCount,
          {subject, bound.at(node->children[0].name)})
          .text = node->text;
  }
}

LogicalResult PatternBuilder::matchAttribute(OpArguments::Matched matched,
                                             Slot subject) {
  const auto &[node, argument] = matched;
  auto addStep = [&, argument = argument](Step::Kind kind) -> Step & {
    Step &step = add(kind, {subject});
    step.argument = argument;
    return step;
  };
  switch (node->kind) {
  case Kind::Variable:
    if (isWildcard(*node))
      break;
    // An attribute can be null, but a case has to be one.
    if (argument->sort != Sort::Attribute &&
        argument->presence == OpArgument::Presence::Optional)
      addStep(Step::Kind::AttributeAbsent).negated = true;
    bind(node->name, fill(addStep(Step::Kind::Attribute), argument->sort,
                          argument->enumeration));
    break;
  case Kind::String:
    addStep(Step::Kind::AttributeIs).text = node->text;
    break;
  case Kind::Absent:
    addStep(Step::Kind::AttributeAbsent);
    break;
  case Kind::Literal:
    addStep(Step::Kind::AttributeHolds).literals = {node->literal};
    break;
  case Kind::Numbers:
    addStep(Step::Kind::AttributeHolds).number = 1;
    for (const Node &number : node->children)
      steps.back().literals.push_back(number.literal);
    break;
  default:
    return origin.error("'" + node->text + "' cannot stand here in a pattern");
  }
  return success();
}

/// One group of the operands of an op that has variadic ones.
LogicalResult PatternBuilder::matchGroup(const Node &node,
                                         OpArguments::Matched matched,
                                         Slot subject) {
  const auto &[given, argument] = matched;
  if (isWildcard(*given))
    return success();
  Step &step = add(Step::Kind::OperandGroup, {subject});
  step.op = node.op;
  step.argument = argument;
  Slot group = fill(step, Sort::Operands);
  if (argument->sort == Sort::Value)
    return matchOperands(node, given, {subject, group});
  if (given->is(Kind::Variable)) {
    bind(given->name, group);
    return success();
  }
  add(Step::Kind::HasOperands, {group}).number = given->children.size();
  steps.back().text = argument->name;
  return matchOperands(node, to_vector(make_pointer_range(given->children)),
                       {subject, group});
}

LogicalResult PatternBuilder::matchResult(const Node &node, Slot subject) {
  add(Step::Kind::IsResult, {subject}).number =
      unsigned(std::stoll(node.children[0].literal.text));
  return match(node.children[1], fill(add(Step::Kind::FirstResult, {subject})));
}

LogicalResult PatternBuilder::matchOperands(const Node &node,
                                            ArrayRef<const Node *> operands,
                                            std::vector<Slot> ins) {
  if (node.is(Kind::Op) && node.op->isCommutative) {
    // The other order can add nothing if the operands are interchangeable.
    bool areNames = all_of(operands, [](const Node *operand) {
      return operand->is(Kind::Variable);
    });
    bool areFree = all_of(operands, [&](const Node *operand) {
      return operand->is(Kind::Variable) && inPattern.at(operand->name) == 1;
    });
    if (!areNames || !(areFree || operands[0]->name == operands[1]->name))
      ins.push_back(fill(add(Step::Kind::Swap, {ins[0]})));
  }

  auto order = to_vector(seq<unsigned>(operands.size()));
  llvm::stable_sort(order, [&](unsigned a, unsigned b) {
    return testOrder(*operands[a]) < testOrder(*operands[b]);
  });
  for (unsigned index : order) {
    if (isWildcard(*operands[index]))
      continue;
    Step &step = add(Step::Kind::Operand, ins);
    step.number = index;
    if (failed(match(*operands[index], fill(step))))
      return failure();
  }
  return success();
}

LogicalResult PatternBuilder::matchOp(const Node &node, Slot subject) {
  const Op &op = *node.op;
  OpArguments arguments = pairArguments(node);
  if (arguments.type)
    return origin.error("'" + arguments.type->text +
                        "' cannot stand here in a pattern");
  add(Step::Kind::IsOp, {subject}).op = &op;
  if (op.resultTypes.size() > 1 || op.hasVariadicResults)
    add(Step::Kind::IsResult, {subject});
  for (OpArguments::Matched matched : arguments.matched)
    if (matched.argument->isAttribute() &&
        failed(matchAttribute(matched, subject)))
      return failure();
  if (arguments.rest)
    return arguments.rest->is(Kind::Etc)
               ? success()
               : match(arguments.rest->children[0],
                       fill(add(Step::Kind::AnyOperand, {subject})));

  // What a rule does not mention must not change what the op means.
  if (!op.properties.empty())
    return origin.error("'" + op.name + "' depends on the property '" +
                        op.properties[0] + "', which a pattern cannot test");
  using Presence = OpArgument::Presence;
  for (const OpArgument &attribute : op.namedAttributes)
    if (!arguments.given(attribute) && attribute.presence != Presence::Ignored)
      add(attribute.presence == Presence::Optional
              ? Step::Kind::AttributeAbsent
              : Step::Kind::AttributeDefault,
          {subject})
          .argument = &attribute;

  SmallVector<const Node *> operands;
  for (OpArguments::Matched matched : arguments.matched) {
    if (matched.argument->isAttribute())
      continue;
    if (op.variadicGroups == 0)
      operands.push_back(matched.node);
    else if (failed(matchGroup(node, matched, subject)))
      return failure();
  }
  return matchOperands(node, operands, {subject});
}

LogicalResult PatternBuilder::matchReduce(const Node &node, Slot subject) {
  Step &step = add(Step::Kind::Reduction, {subject});
  step.op = node.op;
  bind(node.children[1].name, fill(step, Sort::Axes));
  return matchOperands(node, {node.children.data(), &node.children[2]},
                       {subject});
}

/// Lists the parts of a sum or product, and whether each is inverted.
static void
collectParts(const Node &node, Kind kind, bool inverted,
             SmallVectorImpl<std::pair<const Node *, bool>> &parts) {
  Kind inverse = kind == Kind::Product ? Kind::Over : Kind::Minus;
  for (const Node &child : node.children) {
    if (child.name.empty() && (child.is(kind) || child.is(inverse)))
      collectParts(child, kind, inverted != child.is(inverse), parts);
    else
      parts.emplace_back(&child, inverted);
  }
}

LogicalResult PatternBuilder::matchFlattened(const Node &node, Slot subject) {
  if (node.op)
    add(Step::Kind::IsOp, {subject}).op = node.op;
  Step &flatten = add(Step::Kind::Flatten, {subject});
  flatten.text = node.text;
  std::vector<Slot> state{fill(flatten)};

  SmallVector<std::pair<const Node *, bool>> parts;
  collectParts(node, node.kind, false, parts);
  llvm::stable_sort(parts, [](auto a, auto b) {
    return testOrder(*a.first) < testOrder(*b.first);
  });
  const Node *constant = nullptr, *count = nullptr;
  for (auto [part, inverted] : parts) {
    if (part->is(Kind::Literal) || part->is(Kind::Rest)) {
      if (constant || inverted || !part->name.empty())
        return origin.error("a " + node.text +
                            " takes one plain constant; "
                            "fold " +
                            part->str() + " into it");
      constant = part;
    } else if (part->is(Kind::Count) && inverted && !count &&
               node.is(Kind::Product)) {
      count = part;
    } else {
      Step &pick = add(Step::Kind::Pick, state);
      pick.negated = inverted;
      state = {state[0], fill(pick)};
      if (failed(match(*part, fill(pick))))
        return failure();
    }
  }
  if (state.size() == 1)
    return origin.error("a " + node.text + " needs more than constants");
  if (constant && constant->is(Kind::Rest)) {
    if (count)
      return origin.error("a product cannot have both 'rest' and 'count'");
    bind(constant->children[0].name,
         fill(add(Step::Kind::Rest, state), Sort::Attribute));
    return success();
  }
  if (count && findUnbound(*count))
    return origin.error(count->str() + " needs an earlier reduction that "
                                       "binds its axes");
  if (count)
    state.push_back(bound.at(count->children[0].name));
  add(Step::Kind::RestIs, state).literal =
      constant ? constant->literal
               : Literal{node.is(Kind::Product) ? "1" : "0", 0, true};
  return success();
}

LogicalResult PatternBuilder::matchChoice(const Node &node, Slot subject) {
  // The names that are bound here and needed elsewhere, in order of appearance.
  Counts inside;
  for (const Node &alternative : node.children)
    countNames(alternative, inside);
  std::vector<std::string> names;
  auto collect = [&](auto &self, const Node &each) -> void {
    if (!each.name.empty() && !bound.count(each.name) &&
        inside[each.name] < uses.at(each.name) &&
        !is_contained(names, each.name))
      names.push_back(each.name);
    for (const Node &child : each.children)
      self(self, child);
  };
  for (const Node &alternative : node.children)
    collect(collect, alternative);

  if (node.op)
    add(Step::Kind::IsOp, {subject}).op = node.op;
  Step choice{Step::Kind::Choice, {subject}};
  for (const std::string &name : names)
    fill(choice, sorts.at(name).sort, sorts.at(name).enumeration);
  // What follows runs while an alternative's slots are still in use.
  unsigned end = slots;
  for (const Node &alternative : node.children) {
    PatternBuilder nested(origin, sorts, inPattern, uses);
    nested.bound = bound;
    nested.slots = slots;
    if (failed(nested.match(alternative, subject)))
      return failure();
    FailureOr<Sequence> sequence = nested.finish(
        names,
        "is used outside a oneOf, but not bound by all its alternatives");
    if (failed(sequence))
      return failure();
    choice.alternatives.push_back(std::move(*sequence));
    end = std::max(end, nested.slots);
  }
  slots = end;
  steps.push_back(choice);
  for (auto [name, slot] : zip(names, choice.outs))
    bound[name] = slot;
  runWaitingTests();
  return success();
}

LogicalResult PatternBuilder::matchWith(const Node &node, Slot subject) {
  if (failed(match(node.children[2], subject)))
    return failure();
  const std::string &name = node.children[0].name;
  const std::string &keyword = node.children[1].text;
  if (bound.count(name)) {
    add(Step::Kind::CaseIs, {bound[name]}).text = keyword;
    return success();
  }
  Step &step = add(Step::Kind::Case, {});
  step.text = keyword;
  bind(name, fill(step, Sort::Case, sorts.at(name).enumeration));
  return success();
}

LogicalResult PatternBuilder::match(const Node &node, Slot subject) {
  if (!node.name.empty())
    bind(node.name, subject);
  const std::vector<Node> &children = node.children;
  switch (node.kind) {
  case Kind::Variable:
    return success();
  case Kind::Literal:
    add(Step::Kind::IsLiteral, {subject}).literal = node.literal;
    return success();
  case Kind::Op:
    return matchOp(node, subject);
  case Kind::Result:
    return matchResult(node, subject);
  case Kind::Reduce:
    return matchReduce(node, subject);
  case Kind::Index:
    bind(children[0].name, fill(add(Step::Kind::Index, {subject}), Sort::Axes));
    return success();
  case Kind::Element:
    if (!node.op)
      return origin.error("'element' must be at the root of a pattern");
    add(Step::Kind::IsOp, {subject}).op = node.op;
    return match(children[0], subject);
  case Kind::Product:
  case Kind::Sum:
    return matchFlattened(node, subject);
  case Kind::OneOf:
    return matchChoice(node, subject);
  case Kind::With:
    return matchWith(node, subject);
  case Kind::Structured:
    return matchStructured(node, subject);
  case Kind::Then:
    if (failed(match(children[0], subject)))
      return failure();
    if (!bound.count(children[1].name))
      return origin.error("a fragment never binds its parameter " +
                          displayName(children[1].name));
    return match(children[2], bound[children[1].name]);
  case Kind::Where:
    if (failed(match(children[0], subject)))
      return failure();
    for (const Node &guard : drop_begin(children))
      waiting.push_back({&guard, subject});
    break;
  case Kind::Count:
  case Kind::SignedMin:
  case Kind::SignedMax:
  case Kind::UnsignedMax:
    if (!children[0].is(Kind::Variable))
      return origin.error("'" + node.text + "' needs a $name in a pattern");
    waiting.push_back({&node, subject});
    break;
  default:
    return origin.error("'" + node.text + "' cannot stand here in a pattern");
  }
  runWaitingTests();
  return success();
}

FailureOr<Sequence> PatternBuilder::finish(ArrayRef<std::string> names,
                                           const Twine &user) {
  if (!waiting.empty())
    return origin.error(findUnbound(*waiting[0].node)->str() + " in " +
                        waiting[0].node->str() + " is not bound");
  Sequence sequence{std::move(steps), {}};
  for (const std::string &name : names) {
    if (!bound.count(name))
      return origin.error(displayName(name) + " " + user);
    sequence.yields.push_back(bound[name]);
  }
  return sequence;
}

/// A part of `node` that matches floats only up to rounding.
static const Node *findInexact(const Node &node) {
  if (node.is(Kind::Product) || node.is(Kind::Sum) ||
      node.literal.tolerance > 0)
    return &node;
  for (const Node &child : node.children)
    if (const Node *found = findInexact(child))
      return found;
  return nullptr;
}

LogicalResult upraise::tblgen::normalizePattern(const Rule &rule,
                                                const Sorts &sorts,
                                                const RuleFile &file,
                                                NormalRule &normal) {
  if (const Node *inexact = rule.isExact && !rule.isMatchOnly
                                ? findInexact(rule.pattern)
                                : nullptr)
    return rule.origin.error(inexact->str() +
                             " matches only up to rounding, "
                             "so the rule must be marked Rounding");
  std::vector<Node> variants;
  if (failed(splitRoot(rule.origin, file, rule.pattern, variants)))
    return failure();
  if (variants.size() > maxVariants)
    return rule.origin.error("a pattern can have at most " +
                             Twine(maxVariants) + " alternatives at its root");
  SmallVector<std::string> results;
  for (const Binding &binding : normal.bindings)
    results.push_back(binding.name);

  for (const Node &variant : variants) {
    Counts inPattern;
    countNames(variant, inPattern);
    Counts uses = inPattern;
    for (const std::string &name : results)
      ++uses[name];
    PatternBuilder builder(rule.origin, sorts, inPattern, uses);
    if (failed(builder.match(variant, Slot{})))
      return failure();
    FailureOr<Sequence> sequence = builder.finish(
        results, rule.isMatchOnly
                     ? "is not bound by all alternatives"
                     : "is used in the result, but not bound by the pattern");
    if (failed(sequence))
      return failure();
    if (Step &root = sequence->steps.front();
        rule.result.is(Kind::AsNamed) && root.op == &anyStructuredOp())
      root.op = &anyRenamableOp();
    normal.variants.push_back(std::move(*sequence));
  }
  return success();
}
