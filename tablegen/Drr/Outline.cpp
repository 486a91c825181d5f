// The tests that patterns can share, as the steps of a DAG.
//
// A user's predicate may rely on the tests before it, and even on a better
// pattern having taken the cases that it cannot handle. So an outline has only
// tests that are safe on any IR, and a pattern that passes it then matches by
// itself, in DRR's order.

#include "Drr/Pattern.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Step::Kind;

/// Whether `test` only asks MLIR what kind of type $_self is.
static bool isPlainTypeTest(const Expression &test) {
  if (test.calls("&&") || test.calls("||") || test.calls("!"))
    return all_of(test.operands, isPlainTypeTest);
  static const Regex family("^isa<(Float|Integer|Vector|MemRef|Complex|"
                            "(Ranked|Unranked)?Tensor)Type>$");
  return test.is(Expression::Kind::Call) && !test.operands.empty() &&
         test.operands[0].isSelf() &&
         (family.match(test.text) || !testedType(test).empty());
}

namespace {

class Outliner {
public:
  explicit Outliner(PatternSet &set) : set(set) {}

  Sequence outline(const Pattern &pattern);

private:
  Slot load(Step step, Sort sort = Sort::Value) {
    step.outs = {{numSlots++, sort}};
    steps.push_back(step);
    return step.outs[0];
  }
  Slot operand(std::vector<Slot> from, unsigned number) {
    Step step{Kind::Operand, std::move(from)};
    step.number = number;
    return load(step);
  }
  void addGuard(const std::string &name, const std::string &code,
                std::vector<Slot> ins);
  void leaveOut(const Term &term);
  void addValue(const Term &term, Slot slot);
  void addAttribute(const Term &term, const Term &op, Slot slot);
  void addGroup(const Term &term, const Term &op, Slot slot);
  void addOp(const Term &op, Slot slot);

  PatternSet &set;
  /// Two records may describe one op.
  StringMap<const Op *> opsByName;
  std::map<std::pair<std::string, std::string>, const Guard *> guards;

  /// Of the pattern at hand.
  std::vector<Step> steps;
  unsigned numSlots = 1;
  std::map<std::string, Slot> values;
  SmallVector<std::string> leftOut;
};

} // namespace

/// Without `code`, the guard only shows in pictures what is left to do.
void Outliner::addGuard(const std::string &name, const std::string &code,
                        std::vector<Slot> ins) {
  const Guard *&guard = guards[{name, code}];
  if (!guard)
    guard = &set.guards.emplace_back(Guard{name, code, "", {}, !code.empty()});
  steps.push_back({Kind::Guard, std::move(ins), {}, nullptr, nullptr, guard});
}

void Outliner::leaveOut(const Term &term) {
  term.walk([&](const Term &each) {
    if (each.op || each.native || each.constraint)
      leftOut.push_back(each.text);
  });
}

void Outliner::addValue(const Term &term, Slot slot) {
  if (term.op)
    return addOp(term, slot);
  if (!term.symbol.empty())
    values[term.symbol] = slot;
  if (term.constraint && isPlainTypeTest(term.constraint->expression))
    addGuard(term.text, term.constraint->code, {slot});
  else
    leaveOut(term);
}

void Outliner::addAttribute(const Term &term, const Term &op, Slot slot) {
  const Argument &argument = *term.argument;
  const Expression *constant =
      term.constraint ? requiredConstant(term.constraint->expression) : nullptr;
  if (!constant || !constant->bits || constant->bits->getBitWidth() > 64 ||
      argument.isProperty || !argument.defaultCode.empty() ||
      !op.op->keepsAttributesInProperties)
    return leaveOut(term);
  Step step{Kind::AttributeIs, {slot}, {}, op.op->op, &argument};
  step.text = constant->text;
  step.literal.text = toString(*constant->bits, 10, /*Signed=*/false);
  steps.push_back(step);
}

/// For an op whose operands have no fixed positions.
void Outliner::addGroup(const Term &term, const Term &op, Slot slot) {
  bool isVariadic = term.is(Term::Kind::Variadic);
  if (!isVariadic && term.argument->arity != Arity::One)
    return;
  Slot group = load({Kind::OperandGroup, {slot}, {}, op.op->op, term.argument},
                    Sort::Operands);
  if (!isVariadic)
    return addValue(term, operand({slot, group}, 0));
  Step size{Kind::HasOperands, {group}};
  size.number = term.children.size();
  size.text = term.argument->name;
  steps.push_back(size);
  for (auto [index, element] : enumerate(term.children))
    addValue(element, operand({slot, group}, index));
}

void Outliner::addOp(const Term &op, Slot slot) {
  const Op *kind = opsByName.insert({op.op->op->name, op.op->op}).first->second;
  steps.push_back({Kind::IsOp, {slot}, {}, kind});
  bool hasGroups = any_of(op.op->arguments, [](const Argument &argument) {
    return !argument.isAttribute() && argument.arity != Arity::One;
  });
  for (const Term &child : op.children) {
    bool isEither = child.is(Term::Kind::Either);
    if (isEither && (hasGroups || child.children[0].argument->group != 0)) {
      leaveOut(child);
    } else if (isEither) {
      Slot swap = load({Kind::Swap, {slot}}, Sort::Case);
      for (auto [index, side] : enumerate(child.children))
        addValue(side, operand({slot, swap}, index));
    } else if (child.argument->isAttribute()) {
      addAttribute(child, op, slot);
    } else if (hasGroups) {
      addGroup(child, op, slot);
    } else {
      addValue(child, operand({slot}, child.argument->group));
    }
  }
}

Sequence Outliner::outline(const Pattern &pattern) {
  numSlots = 1;
  values.clear();
  leftOut.clear();
  addOp(pattern.source, {});
  for (const auto &[first, later] : pattern.repeats)
    if (values.count(first) && values.count(later))
      steps.push_back({Kind::Same, {values[first], values[later]}});
  for (const Condition &condition : pattern.conditions)
    leftOut.push_back(condition.constraint->name);
  if (!leftOut.empty())
    addGuard("by itself: " + join(leftOut, ", "), "", {});
  return {std::exchange(steps, {}), {}};
}

void drr::merge(PatternSet &set) {
  for (const Pattern &pattern : set.patterns)
    set.ranked.push_back(&pattern);
  // MLIR keeps 16 bits of a benefit.
  llvm::stable_sort(set.ranked, [](const Pattern *a, const Pattern *b) {
    return uint16_t(a->benefit) > uint16_t(b->benefit);
  });
  Outliner outliner(set);
  for (const Pattern *pattern : set.ranked) {
    Rule &source = set.outlineSources.emplace_back();
    source.origin = pattern->origin;
    NormalRule &outline = set.outlines.emplace_back(NormalRule{&source, {}});
    outline.variants = {outliner.outline(*pattern)};
    outline.numOps = pattern->numOps;
  }
  set.dag = buildDag(set.outlines);
}
