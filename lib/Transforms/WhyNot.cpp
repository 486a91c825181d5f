#include "WhyNot.h"
#include "upraise/Match/detail/Guards.h"
#include "upraise/Match/detail/Rewrite.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::Step;

static char letter(unsigned loop) { return char('a' + loop % 26); }

/// The op's maps in the rules' notation, with a letter for each loop.
static std::string indexingOf(linalg::LinalgOp op) {
  std::string text;
  for (auto [position, map] : llvm::enumerate(op.getIndexingMapsArray())) {
    bool isOutput = position + 1 == op->getNumOperands();
    text += isOutput ? "->" : position > 0 ? "," : "";
    for (AffineExpr index : map.getResults()) {
      upraise::detail::Subscript sum = upraise::detail::subscriptOf(index);
      if (sum.size() == 2)
        text += {'(', letter(sum[0].loop), '+', letter(sum[1].loop), ')'};
      else if (sum.size() == 1)
        text += letter(sum[0].loop);
      else
        text += upraise::detail::isZero(index) ? '0' : '?';
    }
  }
  return text;
}

/// How unlike two indexings are, whatever their letters.
static unsigned distanceBetween(std::string a, std::string b) {
  for (std::string *text : {&a, &b})
    std::replace_if(text->begin(), text->end(), llvm::isAlpha, 'x');
  return StringRef(a).edit_distance(b);
}

static std::string describe(const ElementView &view,
                            const ElementView::Term &term, const Step &step) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (step.argument && term.op) {
    Attribute attribute = term.op->getAttr(step.argument->name);
    const tblgen::Enum *enumeration = step.argument->enumeration;
    auto number = dyn_cast_if_present<IntegerAttr>(attribute);
    if (!attribute)
      return "none";
    if (enumeration && number)
      for (const tblgen::EnumCase &each : enumeration->cases)
        if (number.getValue() == each.value)
          return '"' + each.keyword + '"';
    os << attribute;
  } else if (step.kind == Step::Kind::Indexing &&
             isa_and_present<linalg::LinalgOp>(term.op)) {
    auto op = cast<linalg::LinalgOp>(term.op);
    os << '"' << indexingOf(op) << '"';
    SmallVector<unsigned> reductions;
    op.getReductionDims(reductions);
    for (unsigned loop : reductions)
      os << (loop == reductions[0] ? ", which reduces " : "") << letter(loop);
  } else if (std::optional<Constant> constant =
                 term.use.value ? constantOf(view, term) : std::nullopt) {
    os << "the constant "
       << upraise::detail::toAttribute(*constant, term.type());
  } else if (term.op) {
    os << "'" << term.op->getName() << "'";
  } else {
    os << (view.isReduction(term) ? "a reduction" : "a value") << " of type "
       << term.type();
  }
  return text;
}

namespace {

/// Tries one rule on its own, and keeps its furthest failure.
struct Attempt {
  Operation *op;
  Miss miss;
  ElementView view = {};
  Machine machine{view, op};
  bool wasTelling = false;
  unsigned tries = 0;

  using Done = function_ref<void(unsigned ops, unsigned tests)>;
  void run(ArrayRef<Step> steps, unsigned ops, unsigned tests, Done done);
  bool findsOp(const Step &step) const;
  void fail(const Step &step, unsigned ops, unsigned tests);
};

} // namespace

/// Anything is a sum or product of one part, so only a real one counts.
bool Attempt::findsOp(const Step &step) const {
  if (step.kind != Step::Kind::Flatten)
    return (step.kind == Step::Kind::IsOp &&
            step.op != &tblgen::elementRoot()) ||
           step.kind == Step::Kind::Reduction;
  Operation *top = machine.subjectOf(step).value().op;
  return top != op &&
         (step.text == "sum"
              ? isa_and_present<arith::AddFOp, arith::SubFOp>(top)
              : isa_and_present<arith::MulFOp, arith::DivFOp>(top));
}

void Attempt::fail(const Step &step, unsigned ops, unsigned tests) {
  std::optional<ElementView::Term> subject = machine.subjectOf(step);
  // Of the parts of a sum or product, the one that was meant is hardly a
  // constant or an inner node.
  bool isTelling = subject && subject->op &&
                   !isa<arith::ConstantOp, arith::AddFOp, arith::SubFOp,
                        arith::MulFOp, arith::DivFOp>(subject->op);
  if (miss.isWhole || std::tuple(ops, tests, isTelling) <=
                          std::tuple(miss.ops, miss.tests, wasTelling))
    return;
  miss.ops = ops;
  miss.tests = tests;
  wasTelling = isTelling;
  auto whole =
      dyn_cast_if_present<linalg::LinalgOp>(subject ? subject->op : nullptr);
  miss.distance = step.kind == Step::Kind::Indexing && whole
                      ? distanceBetween(step.text, indexingOf(whole))
                      : 0;
  miss.reason = "expected " + step.describe();
  Value value = subject ? subject->definition.value : Value();
  miss.place = value ? value.getLoc() : op->getLoc();
  if (!subject || step.kind == Step::Kind::RestIs ||
      step.kind == Step::Kind::Rest || step.kind == Step::Kind::Pick)
    return;
  miss.reason += ", but found " + describe(view, *subject, step);
}

void Attempt::run(ArrayRef<Step> steps, unsigned ops, unsigned tests,
                  Done done) {
  if (steps.empty())
    return done(ops, tests);
  const Step &step = steps.front();
  if (step.isGenerator() && ++tries > Match::maxTries)
    return;
  for (const tblgen::Sequence &alternative : step.alternatives)
    run(alternative.steps, ops, tests,
        [&](unsigned moreOps, unsigned moreTests) {
          machine.join(step, alternative.yields);
          run(steps.drop_front(), moreOps, moreTests, done);
        });
  if (step.kind == Step::Kind::Choice)
    return;
  bool isOp = findsOp(step), hasPassed = false;
  machine.run(step, [&] {
    hasPassed = true;
    if (!miss.isWhole)
      run(steps.drop_front(), ops + isOp, tests + step.isTest(), done);
  });
  if (!hasPassed)
    fail(step, ops, tests);
}

static std::string whyNotFired(const LoadedRules &file, unsigned rank,
                               Operation *op, const RuleFilter &filter) {
  const RuleInfo &info = file.infos()[rank];
  if (!filter.allows(info))
    return info.fidelity > filter.fidelity
               ? "it is a rounding rule, and fp=exact"
               : "it is disabled";
  ElementView view;
  Match match = Match::only(file.infos(), rank);
  RuleSet<> set = file.ruleSet();
  set.match(view, op, match);
  Replacement replacement(view, op);
  const Expr *result = set.build(match, replacement);
  std::optional<upraise::detail::Naming> naming;
  upraise::detail::Verdicts verdicts;
  const char *why = upraise::detail::objectionTo(
      result, view, op, replacement, info, filter, naming, verdicts);
  return why ? why : "the body of a named linalg op is not rewritten";
}

std::vector<Miss>
interpreter::findMisses(ArrayRef<std::shared_ptr<LoadedRules>> files,
                        Operation *op, const RuleFilter &filter) {
  std::vector<Miss> misses;
  for (const auto &file : files) {
    for (auto [rank, rule] : llvm::enumerate(file->rules())) {
      if (rule.source->isMatchOnly)
        continue;
      Attempt attempt{op, {&rule}};
      Miss &miss = attempt.miss;
      for (const tblgen::Sequence &variant : rule.variants) {
        attempt.machine.restart();
        attempt.run(variant.steps, 0, 0, [&](unsigned ops, unsigned tests) {
          miss = {miss.rule, ops, tests, "", op->getLoc(), true};
        });
      }
      if (miss.isWhole)
        miss.reason = whyNotFired(*file, rank, op, filter);
      // Most bodies end in an op that has a name, without meaning that name.
      miss.isIdle =
          rule.result.back().kind == tblgen::Instruction::Kind::Named &&
          (!upraise::detail::isUnnamed(op) || (!miss.isWhole && miss.ops < 3));
      if (miss.ops > 0)
        misses.push_back(miss);
    }
  }
  llvm::stable_sort(misses, [](const Miss &a, const Miss &b) {
    return std::tuple(!a.isIdle, a.isWhole, a.ops, a.tests, b.distance) >
           std::tuple(!b.isIdle, b.isWhole, b.ops, b.tests, a.distance);
  });
  return misses;
}

void interpreter::explain(const Miss &miss, Operation *op) {
  const tblgen::Origin &origin = miss.rule->source->origin;
  InFlightDiagnostic remark = emitRemark(op->getLoc(), "'")
                              << origin.name << "' ";
  if (miss.isWhole) {
    remark << "matches, but " << miss.reason;
  } else {
    remark << "does not match, after " << miss.ops << " op(s) that do";
    remark.attachNote(miss.place) << miss.reason;
  }
  remark.attachNote(locationOf(origin, op->getContext())) << "the rule is here";
}
