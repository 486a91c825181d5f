#include "Program.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::Branch;
using tblgen::Exit;
using tblgen::Step;
using Term = Machine::Term;

/// Works backwards: each function takes the action that comes `after` a part of
/// the DAG, and returns the one with which that part starts.
class Program::Builder {
public:
  explicit Builder(Program &program) : program(program) {}

  const Action *addNode(const tblgen::DagNode &node, const Action *after);

private:
  using Kind = Action::Kind;

  Action *add(Kind kind, const Exit &best, const Action *after);
  const Action *addExit(const Exit &exit, const Action *after);
  const Action *addSwitch(ArrayRef<Branch> branches, const Action *after);
  const Action *addLiterals(ArrayRef<Branch> branches, const Action *after);
  const Action *addChoice(const Branch &branch, const Action *after);
  const Action *addBranch(const Branch &branch, const Action *after);

  /// The choice whose alternatives are being added.
  struct Choice {
    const ReadyStep *ready;
    const Action *next;
    /// Alternatives have no ranks, and take that of the outermost choice.
    Exit best;
  };

  Program &program;
  std::optional<Choice> choice;
};

Program::Action *Program::Builder::add(Kind kind, const Exit &best,
                                       const Action *after) {
  auto *action = new (program.actions.Allocate()) Action();
  action->kind = kind;
  action->rule = (choice ? choice->best : best).rule;
  action->variant = (choice ? choice->best : best).variant;
  action->otherwise = after;
  return action;
}

const Program::Action *Program::Builder::addExit(const Exit &exit,
                                                 const Action *after) {
  Action *action = add(choice ? Kind::Join : Kind::Offer, exit, after);
  action->exit = &exit;
  if (choice) {
    action->ready = choice->ready;
    action->pass = choice->next;
  }
  return action;
}

const Program::Action *Program::Builder::addSwitch(ArrayRef<Branch> branches,
                                                   const Action *after) {
  Cases &cases = program.switches.emplace_back(branches.size());
  // Among alternatives, one op may come up again.
  for (const Branch &branch : llvm::reverse(branches)) {
    auto known = cases.try_emplace(branch.step->op->name, after).first;
    known->second = addNode(*branch.next, known->second);
  }
  Action *action = add(Kind::Switch, branches[0].best, after);
  action->in = branches[0].step->ins[0].number;
  action->cases = &cases;
  return action;
}

const Program::Action *Program::Builder::addLiterals(ArrayRef<Branch> branches,
                                                     const Action *after) {
  const Action *tests = after;
  for (const Branch &branch : llvm::reverse(branches))
    tests = addBranch(branch, tests);
  Action *action = add(Kind::IsConstant, branches[0].best, after);
  action->in = branches[0].step->ins[0].number;
  action->pass = tests;
  return action;
}

const Program::Action *Program::Builder::addChoice(const Branch &branch,
                                                   const Action *after) {
  Choice own{&program.steps.emplace_back(*branch.step),
             addNode(*branch.next, nullptr),
             choice ? choice->best : branch.best};
  llvm::SaveAndRestore outer(choice, std::optional(own));
  return addNode(*branch.alternatives, after);
}

const Program::Action *Program::Builder::addBranch(const Branch &branch,
                                                   const Action *after) {
  const Step &step = *branch.step;
  if (step.kind == Step::Kind::Choice)
    return addChoice(branch, after);
  bool needsRun = Machine::needsRun(step);
  const Action *pass = addNode(*branch.next, needsRun ? nullptr : after);
  Action *action = add(needsRun ? Kind::Run : Kind::Take, branch.best, after);
  action->pass = pass;
  if (step.kind == Step::Kind::Operand && step.ins.size() == 1) {
    action->kind = Kind::Operand;
    action->in = step.ins[0].number;
    action->other = step.outs[0].number;
    action->number = step.number;
  } else if (step.kind == Step::Kind::Same &&
             step.ins[0].sort == tblgen::Sort::Value) {
    action->kind = Kind::Same;
    action->in = step.ins[0].number;
    action->other = step.ins[1].number;
  } else {
    action->ready = &program.steps.emplace_back(step);
  }
  return action;
}

const Program::Action *Program::Builder::addNode(const tblgen::DagNode &node,
                                                 const Action *after) {
  for (ArrayRef<Branch> rest = node.branches; !rest.empty();) {
    const Step &last = *rest.back().step;
    size_t count = 1;
    while (count < rest.size() &&
           tblgen::askAlike(last, *rest.drop_back(count).back().step))
      ++count;
    if (last.kind == Step::Kind::IsOp && last.op->isExclusive())
      after = addSwitch(rest.take_back(count), after);
    else if (last.kind == Step::Kind::IsLiteral && count > 1)
      after = addLiterals(rest.take_back(count), after);
    else
      for (const Branch &branch : llvm::reverse(rest.take_back(count)))
        after = addBranch(branch, after);
    rest = rest.drop_back(count);
  }
  for (const Exit &exit : llvm::reverse(node.exits))
    after = addExit(exit, after);
  return after;
}

Program::Program(const tblgen::DagNode &dag) {
  for (const Branch &branch : dag.branches) {
    Root root{branch.step->op, branch.best.rule, branch.worst,
              Builder(*this).addNode(*branch.next, nullptr)};
    if (root.op->isExclusive())
      namedRoots.try_emplace(root.op->name, root);
    else if (tblgen::isAboutElements(root.op))
      elementRoots.push_back(root);
    else
      otherRoots.push_back(root);
  }
}

void Program::walk(const Action *action, Machine &machine, Match &match) {
  ElementView &view = machine.view;
  auto term = [&](unsigned slot) { return machine.get<Term>({slot}); };
  while (action) {
    const Action &at = *std::exchange(action, action->otherwise);
    if (match.hasFound(at.rule, at.variant))
      continue;
    switch (at.kind) {
    case Action::Kind::Operand:
      machine.set({at.other}, view.operand(term(at.in), at.number));
      action = at.pass;
      break;
    case Action::Kind::Switch:
      if (Operation *op = term(at.in).op)
        if (auto found = at.cases->find(op->getName().getStringRef());
            found != at.cases->end())
          action = found->second;
      break;
    case Action::Kind::Same:
      if (view.same(term(at.in), term(at.other)))
        action = at.pass;
      break;
    case Action::Kind::IsConstant:
      if (foldedOf(view, term(at.in)))
        action = at.pass;
      break;
    case Action::Kind::Take:
      if (machine.take(*at.ready))
        action = at.pass;
      break;
    case Action::Kind::Run:
      machine.run(*at.ready, [&at, &machine, &match] {
        if (!at.ready->step.isGenerator() || match.countTry())
          walk(at.pass, machine, match);
      });
      break;
    case Action::Kind::Join:
      machine.join(at.ready->step, *at.exit->yields);
      if (match.countTry())
        walk(at.pass, machine, match);
      break;
    case Action::Kind::Offer:
      if (match.accept(at.rule, at.variant))
        for (tblgen::Slot slot : *at.exit->yields)
          machine.bind(slot, match);
      break;
    }
  }
}

void Program::match(ElementView &view, Operation *op, Match &match,
                    ArrayRef<HostGuard> guards) const {
  auto isWanted = [&](const Root &root) {
    return match.wants(root.firstRule, root.lastRule);
  };
  auto enter = [&](const Root &root, Term first) {
    Machine machine(view, op, first, guards);
    walk(root.start, machine, match);
  };
  auto named = namedRoots.find(op->getName().getStringRef());
  if (named != namedRoots.end() && isWanted(named->second))
    enter(named->second, view.root(op));
  for (const Root &root : otherRoots)
    if (isWanted(root) && isOp(op, *root.op))
      enter(root, view.root(op));

  ElementMatcher elements(view, op, match);
  for (const Root &root : elementRoots) {
    if (!isWanted(root))
      continue;
    auto rules = [&](ElementView &, Term first, Match &) {
      enter(root, first);
    };
    if (root.op == &tblgen::regroupedRoot())
      elements.run</*isRegrouped=*/true>(rules);
    else
      elements.run</*isRegrouped=*/false>(rules);
  }
}
