// Orders the parts of a pattern by the names that they need.

#include "Normalize/PatternBuilder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Node::Kind;

void PatternBuilder::bind(const std::string &name, Slot slot) {
  auto [entry, isNew] = bound.try_emplace(name, slot);
  if (!isNew && entry->second.number != slot.number)
    add(Step::Kind::Same, {entry->second, slot});
  runWaitingTests();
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

static bool onlyTests(const Node &node) {
  return node.is(Kind::Guard) || node.is(Kind::Not) || node.isLimit() ||
         node.is(Kind::Count);
}

/// The names that each match of `node` binds.
static std::set<std::string> bindingsOf(const Node &node) {
  std::set<std::string> names;
  for (auto [index, child] : enumerate(node.children)) {
    if (onlyTests(node) ||
        (index == 1 && (node.is(Kind::Then) || node.is(Kind::Half))))
      continue;
    std::set<std::string> own = bindingsOf(child);
    if (node.is(Kind::OneOf) && index > 0)
      set_intersect(names, own);
    else
      names.merge(own);
  }
  names.insert(node.name);
  return names;
}

std::vector<std::string> PatternBuilder::needsOf(const Node &node) const {
  if (node.is(Kind::Half))
    return {node.children[1].name};
  Counts inside;
  for (const Node &child : node.children)
    countNames(child, inside);
  std::set<std::string> own = bindingsOf(node);
  std::vector<std::string> needs;
  for (const auto &[name, count] : inside)
    if (onlyTests(node) || (!own.count(name) && count < uses.at(name)))
      needs.push_back(name);
  return needs;
}

bool PatternBuilder::arePresent(ArrayRef<std::string> names) const {
  return all_of(names, [&](const std::string &name) {
    return bound.count(name) && !mayBeAbsent.contains(name);
  });
}

void PatternBuilder::runWaitingTests() {
  for (Waiting &each : std::exchange(waiting, {})) {
    const Node &node = *each.node;
    if (!onlyTests(node) || !arePresent(each.needs))
      waiting.push_back(std::move(each));
    else if (node.is(Kind::Guard) || node.is(Kind::Not))
      addGuard(node);
    else
      add(node.isLimit() ? Step::Kind::IsLimit : Step::Kind::IsCount,
          {each.subject, bound.at(node.children[0].name)})
          .text = node.text;
  }
}

LogicalResult PatternBuilder::resume(const Node &node, Slot subject) {
  if (node.is(Kind::Then))
    return match(node.children[2], bound.at(node.children[1].name));
  return node.is(Kind::Half) ? matchHalf(node, subject)
                             : matchChoice(node, subject);
}

LogicalResult PatternBuilder::runWaitingPatterns() {
  for (;;) {
    auto ready = find_if(waiting, [&](const Waiting &each) {
      return !onlyTests(*each.node) && arePresent(each.needs);
    });
    if (ready == waiting.end())
      return success();
    Waiting next = std::move(*ready);
    waiting.erase(ready);
    if (failed(resume(*next.node, next.subject)))
      return failure();
  }
}

static const Node *findName(const Node &node, StringRef name) {
  for (const Node &child : node.children)
    if (const Node *found = findName(child, name))
      return found;
  return node.name == name ? &node : nullptr;
}

FailureOr<Sequence> PatternBuilder::finish(ArrayRef<std::string> names,
                                           const Node &asker,
                                           const Twine &user) {
  // A choice that still waits can say which alternative lacks which name.
  auto choice = find_if(
      waiting, [](const Waiting &each) { return each.node->is(Kind::OneOf); });
  if (choice != waiting.end() &&
      failed(matchChoice(*choice->node, choice->subject)))
    return failure();
  if (!waiting.empty()) {
    const Node &node = *waiting[0].node;
    const std::string &name =
        *find_if(waiting[0].needs, [&](const std::string &each) {
          return !arePresent(each) || &each == &waiting[0].needs.back();
        });
    if (mayBeAbsent.contains(name))
      return absent(*findName(node, name));
    if (node.is(Kind::Then))
      return origin.error(node, "a fragment never binds its parameter " +
                                    displayName(name));
    return origin.error(*findName(node, name), displayName(name) + " in " +
                                                   node.str() +
                                                   " is not bound");
  }
  Sequence sequence{std::move(steps), {}};
  for (const std::string &name : names) {
    const Node *use = findName(asker, name);
    if (!bound.count(name))
      return origin.error(use ? *use : asker, displayName(name) + " " + user);
    sequence.yields.push_back(bound[name]);
  }
  return sequence;
}
