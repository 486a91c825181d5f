// Writes the DAG as nested switches, ifs and loops.

#include "Emit/Steps.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Step::Kind;

/// From this many ops on, a hash and a jump beat a chain of compares.
constexpr unsigned minSwitch = 8;
/// In steps: a choice that gets a function, which its uses share; a function
/// that is split; and the least that is split off.
constexpr unsigned minShared = 12, maxFunction = 3000, minPart = 300;
/// So many nested loops of two trips are too few to be worth watching.
constexpr unsigned unwatchedSwaps = 8;

namespace {

class MatcherEmitter {
public:
  MatcherEmitter(const std::vector<NormalRule> &rules, Code &code)
      : rules(rules), code(code) {}

  void emitEntry(const DagNode &dag);
  void emitRoot(const Branch &root);
  /// What the code so far has referred to.
  void emitChoices();
  void emitTables();

private:
  /// `leave` gives up on the node, if nothing else follows it in its loop or
  /// function. Long patterns then nest no deeper than their loops.
  void emitNode(const DagNode &node, StringRef leave);
  void emitPart(const DagNode &node, StringRef leave);
  void emitExit(const Exit &exit);
  void emitAlike(ArrayRef<Branch> branches, StringRef leave);
  void emitBranch(const Branch &branch, StringRef leave, bool needsScope);
  void emitRequirement(const Branch &branch, StringRef leave);
  void emitSwitch(ArrayRef<Branch> branches, StringRef leave);
  void emitLoop(const Branch &branch);
  void emitChoice(const Branch &branch, StringRef leave);
  std::string kindOf(const Op *op);
  std::string goalOf(const Branch &branch) const;
  std::string conditionOf(const Branch &branch);

  const std::vector<NormalRule> &rules;
  Code &code;
  StepText text;
  /// Inside a choice's alternatives: the function that continues it.
  std::string continuation;
  unsigned continuations = 0;
  /// There too: the Match::Goal of what follows the outermost choice.
  std::string goal;
  /// Whether the node whose branches are being written is too large.
  bool isSplitting = false;
  /// The loops over operand orders that are open.
  unsigned swaps = 0;
  SetVector<const Op *> kinds;
  std::deque<LocalChoice> choices;
  std::map<unsigned, SmallVector<unsigned>> choicesByWeight;
};

} // namespace

std::string MatcherEmitter::kindOf(const Op *op) {
  kinds.insert(op);
  return "op_" + cppIdentifier(op->name);
}

std::string MatcherEmitter::goalOf(const Branch &branch) const {
  if (!continuation.empty())
    return goal;
  return formatv("match.goal({0}, {1})", branch.best.rule, branch.best.variant);
}

std::string MatcherEmitter::conditionOf(const Branch &branch) {
  std::string condition = text.condition(*branch.step);
  // An op's maps meet dozens of spellings, most of them for weaker rules.
  if (branch.step->kind == Kind::Indexing && continuation.empty())
    condition.insert(
        condition.find("; ") + 2,
        formatv("match.wants({0}, {1}) && ", branch.best.rule, branch.worst));
  return condition;
}

void MatcherEmitter::emitChoice(const Branch &branch, StringRef leave) {
  const Step &step = *branch.step;
  std::string lambda = "join" + std::to_string(++continuations);
  code.open("auto " + lambda + " = [&](" + declarations(step.outs) + ")");
  code.line("if (" + goalOf(branch) + ".isReachedOrGivenUp())");
  code.line("  return;");
  emitNode(*branch.next, "return;");
  code.close(";");
  if (branch.alternatives->weight < minShared) {
    SaveAndRestore outerGoal(goal, goalOf(branch));
    SaveAndRestore outer(continuation, lambda);
    return emitNode(*branch.alternatives, leave);
  }

  LocalChoice local = makeLocal(step);
  SmallVector<unsigned> &alike = choicesByWeight[branch.alternatives->weight];
  const unsigned *known = find_if(
      alike, [&](unsigned i) { return choices[i].choice == local.choice; });
  unsigned number = known != alike.end() ? *known : choices.size();
  code.line(formatv("choose{0}(view, {1}{2}{3}, {4});", number,
                    names(local.inputs), local.inputs.empty() ? "" : ", ",
                    goalOf(branch), lambda));
  if (number == choices.size()) {
    alike.push_back(number);
    choices.push_back(std::move(local));
  }
}

void MatcherEmitter::emitChoices() {
  // Writing one may add more.
  for (unsigned number = 0; number < choices.size(); ++number) {
    std::vector<Slot> inputs = choices[number].inputs;
    for (auto [position, input] : enumerate(inputs))
      input.number = position;
    const Step &choice = choices[number].choice;
    code.blank();
    code.line("template <typename View>");
    code.open(formatv(
        "LLVM_ATTRIBUTE_NOINLINE static void choose{0}(View &view, {1}{2}"
        "Match::Goal goal, Next<void({3})> next)",
        number, declarations(inputs), inputs.empty() ? "" : ", ",
        declarations(choice.outs)));
    text.ops.clear();
    continuation = "next";
    goal = "goal";
    emitNode(*mergeAlternatives(choice), "return;");
    code.close();
  }
}

void MatcherEmitter::emitLoop(const Branch &branch) {
  const Step &step = *branch.step;
  bool isSwap = step.kind == Kind::Swap;
  SaveAndRestore outerSwaps(swaps, swaps + isSwap);
  std::string isDone = goalOf(branch) + (isSwap && swaps <= unwatchedSwaps
                                             ? ".isReached()"
                                             : ".isReachedOrGivenUp()");
  if (isSwap && swaps > unwatchedSwaps)
    isDone += " || hasTwinOperands(" + name(step.ins[0]) + ".op)";
  StepText::openLoop(step, code);
  emitPart(*branch.next, "continue;");
  code.line("if (" + isDone + ")");
  code.line("  break;");
  code.close();
}

void MatcherEmitter::emitRequirement(const Branch &branch, StringRef leave) {
  const Step &test = *branch.step;
  if (test.kind == Kind::Always)
    return;
  std::string condition = conditionOf(branch);
  StringRef holds = condition;
  if (!test.outs.empty()) {
    code.line(holds.split("; ").first + ";");
    holds = holds.split("; ").second;
  }
  code.line(holds.contains(" == ") || holds.contains(" && ") ||
                    holds.starts_with("!")
                ? "if (!(" + holds + "))"
                : "if (!" + holds + ")");
  code.line("  " + leave);
}

void MatcherEmitter::emitSwitch(ArrayRef<Branch> branches, StringRef leave) {
  Slot subject = branches.front().step->ins[0];
  code.open("switch (kinds.of(" + name(subject) + ".op))");
  for (const Branch &branch : branches) {
    text.ops[subject.number] = branch.step->op;
    code.open("case " + kindOf(branch.step->op) + ":");
    emitPart(*branch.next, leave.empty() ? "break;" : leave);
    code.line("break;");
    code.close();
  }
  code.close();
}

/// Writes tests that ask alike. Only one can pass, unless they are of literals.
void MatcherEmitter::emitAlike(ArrayRef<Branch> branches, StringRef leave) {
  const Step &first = *branches.front().step;
  if (first.kind == Kind::IsOp && branches.size() >= minSwitch)
    return emitSwitch(branches, leave);
  if (first.kind == Kind::IsLiteral && branches.size() > 1) {
    std::string folded = name('c', first.ins[0]), term = name(first.ins[0]);
    code.open(
        formatv("if (const Folded {0} = foldedOf(view, {1}))", folded, term));
    for (const Branch &branch : branches) {
      code.open(formatv("if ({0}.matches({1}))",
                        text.constant(branch.step->literal), folded));
      emitPart(*branch.next, "");
      code.close();
    }
    return code.close();
  }
  for (const Branch &branch : branches) {
    std::string test = "if (" + conditionOf(branch) + ")";
    if (branch.step == &first)
      code.open(test);
    else
      code.reopen("else " + test);
    emitPart(*branch.next, leave);
  }
  code.close();
}

void MatcherEmitter::emitBranch(const Branch &branch, StringRef leave,
                                bool needsScope) {
  const Step &step = *branch.step;
  if (step.isTest() && leave.empty())
    return emitAlike(branch, leave);
  if (step.kind == Kind::Choice)
    return emitChoice(branch, leave);
  if (step.isGenerator())
    return emitLoop(branch);
  if (needsScope)
    code.open(Twine());
  if (step.isTest())
    emitRequirement(branch, leave);
  else
    text.emitLoad(step, code);
  emitNode(*branch.next, leave);
  if (needsScope)
    code.close();
}

void MatcherEmitter::emitExit(const Exit &exit) {
  std::string yields = names(*exit.yields);
  if (!continuation.empty()) {
    code.line(continuation + "(" + yields + ");");
    return;
  }
  const Origin &origin = rules[exit.rule].source->origin;
  code.comment(origin.name + ", " + origin.fileAndLine());
  code.line(formatv("match.offer({0}, {1}{2});", exit.rule, exit.variant,
                    yields.empty() ? "" : ", " + yields));
}

/// Collects the terms whose operands `node` loads, and the slots that it fills.
static void findTerms(const DagNode &node, std::set<unsigned> &read,
                      std::set<unsigned> &filled) {
  for (const Branch &branch : node.branches) {
    if (branch.step->kind == Kind::Operand)
      read.insert(branch.step->ins[0].number);
    for (Slot slot : branch.step->outs)
      filled.insert(slot.number);
    findTerms(*branch.next, read, filled);
  }
}

/// Keeps a part of a large matcher out of line: a compiler's time grows faster
/// than the size of a function. What the part uses most arrives in registers.
void MatcherEmitter::emitPart(const DagNode &node, StringRef leave) {
  if (!isSplitting || node.weight < minPart || node.weight > maxFunction)
    return emitNode(node, leave);
  std::string parameters = "View &view", arguments = "view";
  auto pass = [&](StringRef type, StringRef variable) {
    parameters += formatv(", {0}{1}", type, variable);
    arguments += formatv(", {0}", variable);
  };
  if (continuation.empty())
    pass("Match &", "match");
  std::set<unsigned> read, filled;
  findTerms(node, read, filled);
  for (unsigned number : read)
    if (filled.count(number) == 0)
      pass("typename View::Term ", name(Slot{number}));
  code.open("[&](" + parameters + ") LLVM_ATTRIBUTE_NOINLINE");
  emitNode(node, "return;");
  code.close("(" + arguments + ");");
}

void MatcherEmitter::emitNode(const DagNode &node, StringRef leave) {
  for (const Exit &exit : node.exits)
    emitExit(exit);
  for (ArrayRef<Branch> rest = node.branches; !rest.empty();) {
    // Alternatives keep their order, so one op may come up again among them.
    size_t count = 1;
    while (count < rest.size() && askAlike(*rest[0].step, *rest[count].step) &&
           none_of(
               rest.take_front(count),
               [&](const Branch &earlier) {
                 return *earlier.step == *rest[count].step;
               }))
      ++count;
    SaveAndRestore outerOps(text.ops);
    SaveAndRestore outerSplit(isSplitting, node.weight > maxFunction);
    StringRef own = count == rest.size() ? leave : "";
    if (count > 1)
      emitAlike(rest.take_front(count), own);
    else
      emitBranch(rest[0], own, node.branches.size() > 1);
    rest = rest.drop_front(count);
  }
}

static std::string functionFor(const Branch &root) {
  return "match_" + cppIdentifier(root.step->op->name);
}

void MatcherEmitter::emitRoot(const Branch &root) {
  bool isElement = isAboutElements(root.step->op);
  code.blank();
  code.line("template <typename View>");
  code.open(formatv(
      "LLVM_ATTRIBUTE_NOINLINE static void {0}(View &view, {1}, Match &match)",
      functionFor(root),
      isElement ? declarations(Slot()) : "::mlir::Operation *op"));
  if (!isElement)
    code.line("const auto t0 = view.root(op);");
  text.ops = {{0, root.step->op}};
  emitNode(*root.next, "return;");
  code.close();
}

void MatcherEmitter::emitEntry(const DagNode &dag) {
  code.comment("Offers `match` the rules that fit with `op` at their root.");
  code.line("template <typename View>");
  code.open(
      "static void match(View &view, ::mlir::Operation *op, Match &match)");
  auto enter = [&](const Branch &root, StringRef indent = "  ") {
    code.line(formatv("{0}{1}(view, op, match);", indent, functionFor(root)));
  };
  auto isWanted = [](const Branch &root) {
    return formatv("match.wants({0}, {1})", root.best.rule, root.worst).str();
  };
  // Rules with priorities below zero may be a last resort, tried on their own.
  bool hasPhases = !rules.empty() && rules.back().source->priority < 0;
  code.open("switch (kinds.of(op->getName()))");
  for (const Branch &root : dag.branches) {
    if (!root.step->op->isExclusive())
      continue;
    code.line("case " + kindOf(root.step->op) + ":");
    if (hasPhases)
      code.line("  if (" + isWanted(root) + ")");
    enter(root, hasPhases ? "    " : "  ");
    code.line("  break;");
  }
  code.line("default:");
  code.line("  break;");
  code.close();

  // These can hold besides one of the above.
  for (const Branch &root : dag.branches) {
    const Op *op = root.step->op;
    if (op->isExclusive() || isAboutElements(op))
      continue;
    code.line(op->name == "arith.select"
                  ? "if (" + isWanted(root) + " && View::template shows<" +
                        op->cppClass + ">(op))"
                  : "if (" + isWanted(root) + " && ::llvm::isa<" +
                        op->cppClass + ">(op))");
    enter(root);
  }
  bool isFirst = true;
  for (const Branch &root : dag.branches) {
    if (!isAboutElements(root.step->op))
      continue;
    if (std::exchange(isFirst, false))
      code.line("ElementMatcher<View> elements(view, op, match);");
    code.line("if (" + isWanted(root) + ")");
    code.line(formatv("  elements.template run<{0}>({1}<View>);",
                      root.step->op == &regroupedRoot(), functionFor(root)));
  }
  code.close();
}

void MatcherEmitter::emitTables() {
  code.blank();
  text.emitConstants(code);
  code.open("enum : unsigned");
  for (const Op *op : kinds)
    code.line(kindOf(op) + ",");
  code.line("numKinds");
  code.close(";");
  code.line("using Kinds = OpKinds<");
  for (const Op *op : kinds)
    code.line("    " + op->cppClass + (op == kinds.back() ? "" : ","));
  code.line("    >;");
  code.line("static inline const Kinds kinds;");
}

void upraise::tblgen::emitMatcher(const std::vector<NormalRule> &rules,
                                  const DagNode &dag, Code &code) {
  MatcherEmitter emitter(rules, code);
  emitter.emitEntry(dag);
  for (const Branch &root : dag.branches)
    emitter.emitRoot(root);
  emitter.emitChoices();
  emitter.emitTables();
}
