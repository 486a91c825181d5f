// Turns a rule's pattern into steps.

#include "Normalize/PatternBuilder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

/// A variant's number shares a word with its rule's.
constexpr unsigned maxVariants = 256;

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
    if ((argument->sort != Sort::Attribute || argument->getter.empty()) &&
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
    return misplaced(*node);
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
    return misplaced(*arguments.type);
  add(Step::Kind::IsOp, {subject}).op = &op;
  if (op.resultTypes.size() > 1 || op.hasVariadicResults)
    add(Step::Kind::IsResult, {subject});
  for (OpArguments::Matched matched : arguments.matched)
    if (matched.argument->isAttribute() &&
        failed(matchAttribute(matched, subject)))
      return failure();
  if (arguments.yields) {
    add(Step::Kind::YieldsValue, {subject});
    if (failed(match(arguments.yields->children[0],
                     fill(add(Step::Kind::Yielded, {subject})))))
      return failure();
  }
  if (arguments.rest)
    return arguments.rest->is(Kind::Etc)
               ? success()
               : match(arguments.rest->children[0],
                       fill(add(Step::Kind::AnyOperand, {subject})));

  // What a rule does not mention must not change what the op means.
  using Presence = OpArgument::Presence;
  for (const OpArgument &attribute : op.namedAttributes) {
    if (arguments.given(attribute) || attribute.presence == Presence::Ignored)
      continue;
    if (attribute.presence == Presence::Required)
      return origin.error(
          node, "'" + op.name + "' depends on the property '" + attribute.name +
                    "'; give it with (attr \"" + attribute.name + "\", ...)");
    add(attribute.presence == Presence::Optional ? Step::Kind::AttributeAbsent
                                                 : Step::Kind::AttributeDefault,
        {subject})
        .argument = &attribute;
  }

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

  Step choice{Step::Kind::Choice, {subject}};
  for (const std::string &name : names)
    fill(choice, sorts.at(name).sort, sorts.at(name).enumeration);
  // What follows runs while an alternative's slots are still in use.
  unsigned end = slots;
  const StringSet<> absentBefore = mayBeAbsent;
  for (const Node &alternative : node.children) {
    PatternBuilder nested(origin, sorts, inPattern, uses, needsEvenSplices);
    for (const auto &[name, count] : inside)
      nested.uses[name] -= count;
    countNames(alternative, nested.uses);
    nested.bound = bound;
    nested.mayBeAbsent = absentBefore;
    nested.slots = slots;
    if (failed(nested.match(alternative, subject)))
      return failure();
    FailureOr<Sequence> sequence = nested.finish(
        names, alternative,
        "is used outside a oneOf, but not bound by all its alternatives");
    if (failed(sequence))
      return failure();
    choice.alternatives.push_back(std::move(*sequence));
    end = std::max(end, nested.slots);
    for (const std::string &name : names)
      if (nested.mayBeAbsent.contains(name))
        mayBeAbsent.insert(name);
  }
  slots = end;
  steps.push_back(choice);
  for (auto [name, slot] : zip(names, choice.outs))
    bound[name] = slot;
  runWaitingTests();
  return success();
}

LogicalResult PatternBuilder::matchWith(const Node &node, Slot subject) {
  const std::string &name = node.children[0].name;
  if (bound.count(name)) {
    add(Step::Kind::CaseIs, {bound[name]}).text = node.children[1].text;
    return match(node.children[2], subject);
  }
  // The later the case is bound, the more steps rules have in common.
  Counts inside;
  countNames(node.children[2], inside);
  bool comesLast = !inside.count(name);
  if (comesLast && failed(match(node.children[2], subject)))
    return failure();
  Step &step = add(Step::Kind::Case, {});
  step.text = node.children[1].text;
  bind(name, fill(step, Sort::Case, sorts.at(name).enumeration));
  return comesLast ? success() : match(node.children[2], subject);
}

LogicalResult PatternBuilder::matchTogether(const Node &node, Slot subject) {
  if (!node.op)
    return origin.error(node, "'together' must be at the root of a pattern");
  add(Step::Kind::IsOp, {subject}).op = node.op;
  if (failed(match(node.children[0], fill(add(Step::Kind::Whole, {subject})))))
    return failure();
  for (const Node &sibling : drop_begin(node.children)) {
    auto shared = find_if(sibling.children, [&](const Node &operand) {
      return operand.is(Kind::Variable) && bound.count(operand.name) &&
             bound[operand.name].sort == Sort::Value;
    });
    if (!sibling.is(Kind::Op) || shared == sibling.children.end())
      return origin.error(sibling, "each further root must be an op, with an "
                                   "operand that an earlier root has named");
    if (failed(match(sibling, fill(add(Step::Kind::Sibling,
                                       {subject, bound[shared->name]})))))
      return failure();
  }
  return success();
}

LogicalResult PatternBuilder::match(const Node &node, Slot subject) {
  if (mayBeAbsent.contains(node.name))
    return absent(node);
  if (!node.name.empty())
    bind(node.name, subject);
  return success(succeeded(matchForm(node, subject)) &&
                 succeeded(runWaitingPatterns()));
}

LogicalResult PatternBuilder::matchForm(const Node &node, Slot subject) {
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
  case Kind::Constant:
    bind(children[0].name,
         fill(add(Step::Kind::Number, {subject}), Sort::Attribute));
    return success();
  case Kind::Splice:
    return matchSplice(node, subject);
  case Kind::Recurrence:
    return matchRecurrence(node, subject);
  case Kind::Together:
    return matchTogether(node, subject);
  case Kind::Without:
    if (failed(match(children[1], subject)))
      return failure();
    if (bound.count(children[0].name))
      return origin.error(
          node, children[0].str() +
                    " is bound already, so 'without' cannot leave it out");
    mayBeAbsent.insert(children[0].name);
    bind(children[0].name,
         fill(add(Step::Kind::Nothing, {}), sorts.at(children[0].name).sort));
    return success();
  case Kind::Element:
  case Kind::Regrouped:
    if (!node.op)
      return origin.error(node, "'" + node.text +
                                    "' must be at the root of a pattern");
    add(Step::Kind::IsOp, {subject}).op = node.op;
    return match(children[0], subject);
  case Kind::Product:
  case Kind::Sum:
  case Kind::Bitwise:
    return matchFlattened(node, subject);
  case Kind::OneOf:
    // The DAG is entered by the root's op, so that test cannot wait.
    if (node.op)
      add(Step::Kind::IsOp, {subject}).op = node.op;
    [[fallthrough]];
  case Kind::Half:
    waiting.insert(waiting.begin(), {&node, subject, needsOf(node)});
    return success();
  case Kind::With:
    return matchWith(node, subject);
  case Kind::Structured:
    return matchStructured(node, subject);
  case Kind::Then:
    if (failed(match(children[0], subject)))
      return failure();
    waiting.push_back({&node, subject, {children[1].name}});
    return success();
  case Kind::Where:
    if (failed(match(children[0], subject)))
      return failure();
    for (const Node &guard : drop_begin(children))
      waiting.push_back({&guard, subject, needsOf(guard)});
    break;
  case Kind::Count:
  case Kind::SignedMin:
  case Kind::SignedMax:
  case Kind::UnsignedMax:
    if (!children[0].is(Kind::Variable))
      return origin.error(node,
                          "'" + node.text + "' needs a $name in a pattern");
    waiting.push_back({&node, subject, needsOf(node)});
    break;
  default:
    return misplaced(node);
  }
  runWaitingTests();
  return success();
}

LogicalResult upraise::tblgen::normalizePattern(const Rule &rule,
                                                const Sorts &sorts,
                                                const RuleFile &file,
                                                NormalRule &normal) {
  if (const Node *inexact = rule.isExact && !rule.isMatchOnly
                                ? findInexact(rule.pattern)
                                : nullptr)
    return rule.origin.error(
        *inexact, inexact->str() + " matches only up to rounding, "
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
    PatternBuilder builder(rule.origin, sorts, inPattern, uses, rule.defines);
    if (failed(builder.match(variant, Slot{})))
      return failure();
    FailureOr<Sequence> sequence = builder.finish(
        results, rule.result,
        rule.isMatchOnly
            ? "is not bound by all alternatives"
            : "is used in the result, but not bound by the pattern");
    if (failed(sequence))
      return failure();
    // The DAG is entered by the root's op.
    auto entry =
        find_if(sequence->steps, [](const Step &step) { return step.op; });
    std::rotate(sequence->steps.begin(), entry, std::next(entry));
    // With the inputs that it has, only an op that lacks a name gains one.
    if (Step &root = sequence->steps.front(); rule.result.is(Kind::AsNamed) &&
                                              rule.result.isImplied &&
                                              root.op == &anyStructuredOp())
      root.op = &anyRenamableOp();
    normal.variants.push_back(std::move(*sequence));
  }
  return success();
}
