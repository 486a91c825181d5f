// Writes the DAG as nested ifs and loops. Slot N is the local variable xN,
// where x tells what it holds.

#include "Emit/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace upraise::tblgen;
using Kind = Step::Kind;

static std::string name(char prefix, Slot slot) {
  return prefix + std::to_string(slot.number);
}

static std::string name(Slot slot) {
  return name(slot.sort == Sort::Value ? 't' : 'a', slot);
}

static std::string names(ArrayRef<Slot> slots) {
  SmallVector<std::string> each;
  for (Slot slot : slots)
    each.push_back(name(slot));
  return join(each, ", ");
}

static std::string declaration(Slot slot) {
  switch (slot.sort) {
  case Sort::Value:
    return "const typename View::Term &" + name(slot);
  case Sort::Operands:
    return "OperandGroup " + name(slot);
  case Sort::Case:
    return slot.enumeration->cppType + " " + name(slot);
  case Sort::Axes:
    return "AxisSet " + name(slot);
  case Sort::Attribute:
    return "::mlir::Attribute " + name(slot);
  }
  llvm_unreachable("unknown sort");
}

namespace {

class MatcherEmitter {
public:
  MatcherEmitter(const std::vector<NormalRule> &rules, Code &code)
      : rules(rules), code(code) {}

  void emitRoot(const Branch &root);

private:
  void emitNode(const DagNode &node) { emitNode(node, giveUp); }
  void emitNode(const DagNode &node, StringRef leave);
  void emitRequirement(const Step &test);
  void emitExit(const Exit &exit);
  void emitBranches(ArrayRef<Branch> branches, bool needsScope);
  void emitLoad(const Step &step);
  void emitGenerator(const Branch &branch);
  void emitChoice(const Branch &branch);
  std::string condition(const Step &step);
  std::string getter(const Step &step, StringRef suffix = "");

  const std::vector<NormalRule> &rules;
  Code &code;
  /// The op that the tests so far have found in each slot.
  std::map<unsigned, const Op *> ops;
  /// Inside a choice's alternatives: the lambda that continues it.
  std::string continuation;
  unsigned continuations = 0;
  /// What gives up on the current path, if nothing else is left to try in its
  /// loop or function. Long patterns then nest no deeper than their loops.
  StringRef giveUp;
};

} // namespace

std::string MatcherEmitter::getter(const Step &step, StringRef suffix) {
  return formatv("::llvm::cast<{0}>({1}.op).{2}{3}()",
                 ops.at(step.ins[0].number)->cppClass, name(step.ins[0]),
                 step.argument->getter, suffix);
}

static std::string guardArgument(Guard::Takes takes,
                                 const GuardOperand &operand) {
  using Operand = GuardOperand::Kind;
  switch (operand.kind) {
  case Operand::Slot:
    return takes == Guard::Takes::Number
               ? "numberOf(view, " + name(operand.slot) + ")"
               : name(operand.slot);
  case Operand::Literal:
    return takes == Guard::Takes::Number
               ? cppLiteral(operand.literal) + ".number()"
               : operand.literal.text;
  case Operand::String:
    return cppString(operand.literal.text);
  case Operand::Rank:
    return "rankOf(" + name(operand.slot) + ".element())";
  case Operand::Dim:
    return "dimOf(" + name(operand.slot) + ".element(), " +
           operand.literal.text + ")";
  case Operand::BitWidth:
    return "bitWidthOf(" + name(operand.slot) + ".element())";
  }
  llvm_unreachable("unknown operand");
}

static std::string guardCall(const Step &step) {
  std::string call = (step.negated ? "!" : "") + step.guard->function + "(view";
  for (auto [takes, operand] : zip(step.guard->arguments, step.operands))
    call += ", " + guardArgument(takes, operand);
  return call + ")";
}

std::string MatcherEmitter::condition(const Step &step) {
  const std::vector<Slot> &ins = step.ins;
  switch (step.kind) {
  case Kind::IsOp:
    ops[ins[0].number] = step.op;
    if (!step.op->members.empty())
      return formatv("::llvm::isa_and_present<{0}>({1}.op)", step.op->cppClass,
                     name(ins[0]));
    return formatv("{0}.template is<{1}>()", name(ins[0]), step.op->cppClass);
  case Kind::IsResult:
    return formatv("isResult({0}, {1})", name(ins[0]), step.number);
  case Kind::HasOperands:
    return formatv("{0}.size == {1}", name(ins[0]), step.number);
  case Kind::AttributeHolds:
    return formatv("holdsNumbers({0}, {1}, /*isList=*/{2})",
                   getter(step, "Attr"), cppLiterals(step.literals),
                   step.number != 0);
  case Kind::AttributeDefault:
    return formatv("hasDefault({0}.op, {1})", name(ins[0]),
                   cppString(step.argument->name));
  case Kind::AttributeIs:
    return getter(step) + " == " +
           (step.argument->enumeration
                ? step.argument->enumeration->find(step.text)->cppName
                : cppString(step.text));
  case Kind::AttributeAbsent:
    return (step.negated ? "" : "!") + getter(step, "Attr");
  case Kind::CaseIs:
    return name(ins[0]) + " == " + ins[0].enumeration->find(step.text)->cppName;
  case Kind::Same:
    return ins[0].sort == Sort::Value ? "view.same(" + names(ins) + ")"
                                      : name(ins[0]) + " == " + name(ins[1]);
  case Kind::IsLiteral:
    return formatv("isLiteral(view, {0}, {1})", name(ins[0]),
                   cppLiteral(step.literal));
  case Kind::IsLimit:
    return formatv("isLimit(view, {0}, {1}, {2})", name(ins[0]),
                   cppLimit(step.text), name(ins[1]));
  case Kind::IsCount:
    return "view.isCount(" + names(ins) + ")";
  case Kind::Guard:
    return guardCall(step);
  case Kind::RestIs:
    return formatv("{0}.restIs({1}, {2}{3})", name('f', ins[0]),
                   name('p', ins[1]), cppLiteral(step.literal),
                   ins.size() > 2 ? ", " + name(ins[2]) : "");
  case Kind::Reduction:
    return formatv("AxisSet {0}; view.template reduces<{1}>({2}, {0})",
                   name(step.outs[0]), step.op->cppClass, name(ins[0]));
  case Kind::Index:
    return formatv("AxisSet {0}; view.isIndex({1}, {0})", name(step.outs[0]),
                   name(ins[0]));
  case Kind::Rest:
    return formatv("::mlir::Attribute {0}; {1}.restIsNumber({2}, {0})",
                   name(step.outs[0]), name('f', ins[0]), name('p', ins[1]));
  case Kind::Indexing: {
    SmallVector<std::string> elements;
    for (Slot slot : drop_begin(ins))
      elements.push_back(name(slot) + ".element().value");
    return formatv("::mlir::Attribute {0}; ({0} = matchIndexing({1}, {2}.op, "
                   "{{{3}}, {4}))",
                   name(step.outs[0]), cppString(step.text), name(ins[0]),
                   join(elements, ", "), step.number != 0);
  }
  default:
    return "true";
  }
}

/// The function for a load that takes one term to another, if `kind` is one.
static StringRef termLoader(Kind kind) {
  return kind == Kind::FirstResult   ? "firstResult"
         : kind == Kind::Whole       ? "wholeOf"
         : kind == Kind::Yielded     ? "yieldedBy"
         : kind == Kind::Accumulator ? "accumulatorOf"
                                     : "";
}

void MatcherEmitter::emitLoad(const Step &step) {
  Slot out = step.outs[0];
  if (step.kind == Kind::Operand) {
    std::string index = std::to_string(step.number);
    if (step.ins.size() > 1 && step.ins[1].sort == Sort::Operands)
      index = name(step.ins[1]) + ".begin + " + index;
    else if (step.ins.size() > 1)
      index = (step.number ? "1 - " : "") + name('s', step.ins[1]);
    code.line(formatv("const auto {0} = view.operand({1}, {2});", name(out),
                      name(step.ins[0]), index));
  } else if (step.kind == Kind::OperandGroup) {
    code.line(
        formatv("const auto {0} = OperandGroup::of({1}.op, {2}, {3}, {4:x});",
                name(out), name(step.ins[0]), step.argument->group,
                step.op->numOperandGroups, step.op->variadicGroups));
  } else if (StringRef function = termLoader(step.kind); !function.empty()) {
    code.line(formatv("[[maybe_unused]] const auto {0} = {1}(view, {2});",
                      name(out), function, name(step.ins[0])));
  } else if (step.kind == Kind::Flatten) {
    code.line(formatv("const Flat{0}<View> {1}(view, {2});",
                      step.text == "sum" ? "Sum" : "Product", name('f', out),
                      name(step.ins[0])));
  } else {
    std::string value =
        step.kind == Kind::Case ? out.enumeration->find(step.text)->cppName
        : out.sort == Sort::Axes
            ? "view.axesAt(" + name(step.ins[0]) + ", dimensionsIn(present(" +
                  getter(step) + ")))"
        : out.sort == Sort::Case ? "present(" + getter(step) + ")"
                                 : getter(step, "Attr");
    code.line("const " + declaration(out) + " = " + value + ";");
  }
}

void MatcherEmitter::emitChoice(const Branch &branch) {
  SmallVector<std::string> parameters;
  for (Slot slot : branch.step->outs)
    parameters.push_back(declaration(slot));
  std::string lambda = "join" + std::to_string(++continuations);
  code.open("auto " + lambda + " = [&](" + join(parameters, ", ") + ")");
  emitNode(*branch.next, "return;");
  code.close(";");

  std::string outer = std::exchange(continuation, lambda);
  emitNode(*branch.alternatives);
  continuation = outer;
}

void MatcherEmitter::emitGenerator(const Branch &branch) {
  const Step &step = *branch.step;
  if (step.kind == Kind::Swap) {
    code.open(formatv("for (unsigned {0} = 0; {0} < 2; ++{0})",
                      name('s', step.outs[0])));
  } else if (step.kind == Kind::AnyOperand) {
    std::string index = name('i', step.outs[0]), op = name(step.ins[0]);
    code.open(formatv("for (unsigned {0} = 0; {0} < {1}.op->getNumOperands(); "
                      "++{0})",
                      index, op));
    code.line(formatv("const auto {0} = view.operand({1}, {2});",
                      name(step.outs[0]), op, index));
  } else if (step.kind == Kind::AnyInput) {
    std::string index = name('i', step.outs[0]), op = name(step.ins[0]);
    code.open(formatv("for (unsigned {0} = 0; {0} < numInputsOf({1}); ++{0})",
                      index, op));
    code.line(formatv("const auto {0} = argumentOf(view, {1}, {2});",
                      name(step.outs[0]), op, index));
  } else {
    std::string pick = name('p', step.outs[0]), flat = name('f', step.ins[0]);
    code.open(formatv("for (Pick {0} = {1}; {2}.{3}({0});)", pick,
                      step.ins.size() > 1 ? name('p', step.ins[1]) + ".then()"
                                          : "Pick()",
                      flat, step.negated ? "nextInverse" : "next"));
    code.line(
        formatv("const auto &{0} = {1}[{2}];", name(step.outs[1]), flat, pick));
  }
  emitNode(*branch.next, "continue;");
  if (continuation.empty()) {
    code.line(formatv("if (match.hasFound({0}, {1}))", branch.best.rule,
                      branch.best.variant));
    code.line("  break;");
  }
  code.close();
}

/// Whether at most one of two tests can pass.
static bool exclude(const Step &a, const Step &b) {
  return a.kind == b.kind && a.ins == b.ins && a.argument == b.argument &&
         (a.kind == Kind::AttributeIs ||
          (a.kind == Kind::IsOp && a.op->members.empty() &&
           b.op->members.empty())) &&
         !(a == b);
}

void MatcherEmitter::emitRequirement(const Step &test) {
  std::string text = condition(test);
  StringRef holds = text;
  if (!test.outs.empty()) {
    code.line(holds.split("; ").first + ";");
    holds = holds.split("; ").second;
  }
  code.line(holds.contains(" == ") || holds.starts_with("!")
                ? "if (!(" + holds + "))"
                : "if (!" + holds + ")");
  code.line("  " + giveUp);
}

/// Writes one branch, or a chain of tests that exclude each other.
void MatcherEmitter::emitBranches(ArrayRef<Branch> branches, bool needsScope) {
  const Branch &first = branches.front();
  Kind kind = first.step->kind;
  if (first.step->isTest() && branches.size() == 1 && !giveUp.empty()) {
    std::map<unsigned, const Op *> outerOps = ops;
    emitRequirement(*first.step);
    emitNode(*first.next);
    ops = std::move(outerOps);
  } else if (first.step->isTest()) {
    for (const Branch &branch : branches) {
      std::map<unsigned, const Op *> outerOps = ops;
      std::string test = "if (" + condition(*branch.step) + ")";
      if (&branch == &first)
        code.open(test);
      else
        code.reopen("else " + test);
      emitNode(*branch.next);
      ops = std::move(outerOps);
    }
    code.close();
  } else if (kind == Kind::Choice) {
    emitChoice(first);
  } else if (first.step->isGenerator()) {
    emitGenerator(first);
  } else {
    if (needsScope)
      code.open(Twine());
    emitLoad(*first.step);
    emitNode(*first.next);
    if (needsScope)
      code.close();
  }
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

void MatcherEmitter::emitNode(const DagNode &node, StringRef leave) {
  for (const Exit &exit : node.exits)
    emitExit(exit);
  for (ArrayRef<Branch> rest = node.branches; !rest.empty();) {
    size_t chain = 1;
    while (chain < rest.size() && all_of(
                                      rest.take_front(chain),
                                      [&](const Branch &earlier) {
                                        return exclude(*earlier.step,
                                                       *rest[chain].step);
                                      }))
      ++chain;
    SaveAndRestore outer(giveUp, chain == rest.size() ? leave : "");
    emitBranches(rest.take_front(chain), node.branches.size() > 1);
    rest = rest.drop_front(chain);
  }
}

static std::string functionFor(const Branch &root) {
  return "match_" + cppIdentifier(root.step->op->name);
}

void MatcherEmitter::emitRoot(const Branch &root) {
  code.blank();
  code.line("template <typename View>");
  code.open(formatv("static void {0}(View &view, const typename View::Term "
                    "&t0, Match &match)",
                    functionFor(root)));
  ops = {{0, root.step->op}};
  emitNode(*root.next, "return;");
  code.close();
}

void upraise::tblgen::emitMatcher(const std::vector<NormalRule> &rules,
                                  const DagNode &dag, Code &code) {
  code.comment("Offers `match` the rules that fit with `op` at their root.");
  code.line("template <typename View>");
  code.open("static void match(View &view, ::mlir::Operation *op, "
            "Match &match)");
  auto enter = [&](const Twine &test, const Branch &root) {
    code.line(test);
    code.line(formatv("  {0}(view, view.root(op), match);", functionFor(root)));
  };
  StringRef otherwise;
  for (const Branch &root : dag.branches)
    if (const Op *op = root.step->op;
        op != &elementRoot() && op != &anyStructuredOp() && op->members.empty())
      enter(std::exchange(otherwise, "else ") + "if (::llvm::isa<" +
                op->cppClass + ">(op))",
            root);
  // These can hold besides one of the above.
  for (const Branch &root : dag.branches) {
    if (!root.step->op->members.empty() || root.step->op == &anyStructuredOp())
      enter("if (::llvm::isa<" + root.step->op->cppClass + ">(op))", root);
    if (root.step->op->name == "arith.select")
      enter("if (View::seesBranches && detail::isBranchingSelect(op))", root);
  }
  for (const Branch &root : dag.branches)
    if (root.step->op == &elementRoot())
      code.line(formatv("matchElements(view, op, match, {0}<View>);",
                        functionFor(root)));
  code.close();
  MatcherEmitter emitter(rules, code);
  for (const Branch &root : dag.branches)
    emitter.emitRoot(root);
}
