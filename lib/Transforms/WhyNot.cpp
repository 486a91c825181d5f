#include "WhyNot.h"
#include "upraise/Match/Driver.h"
#include "upraise/Match/Linalg.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::Step;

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
    Attribute attribute = attributeNamed(term.op, step.argument->name);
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
    os << '"' << spellIndexing(op) << '"';
    SmallVector<unsigned> reductions;
    op.getReductionDims(reductions);
    for (unsigned loop : reductions)
      os << (loop == reductions[0] ? ", which reduces " : "") << letterOf(loop);
  } else if (std::optional<Constant> constant =
                 term.element().value ? constantOf(view, term) : std::nullopt) {
    os << "the constant " << asAttribute(*constant, term.type());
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
  /// Whether it failed at a reduction or a splice, but of another sort.
  bool hasMetKin = false;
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
            !tblgen::isAboutElements(step.op)) ||
           llvm::is_contained({Step::Kind::Reduction, Step::Kind::Splice,
                               Step::Kind::Recurrence},
                              step.kind);
  Operation *top = machine.subjectOf(step).value().op;
  if (step.number != 0)
    return top && top != op &&
           top->getName().stripDialect() == (step.text == "sum" ? "addi"
                                             : step.text == "product"
                                                 ? "muli"
                                                 : step.text + "i");
  return top != op &&
         (step.text == "sum"
              ? isa_and_present<arith::AddFOp, arith::SubFOp>(top)
              : isa_and_present<arith::MulFOp, arith::DivFOp>(top));
}

void Attempt::fail(const Step &step, unsigned ops, unsigned tests) {
  // The other polarity of a choice has its own attempt.
  if (step.kind == Step::Kind::CaseIs &&
      step.ins[0].enumeration == &tblgen::polarity())
    return;
  std::optional<ElementView::Term> subject = machine.subjectOf(step);
  hasMetKin |=
      subject &&
      ((step.kind == Step::Kind::Reduction && view.isReduction(*subject)) ||
       (step.kind == Step::Kind::Splice && view.isSplice(*subject)));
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
                      ? distanceBetween(step.text, spellIndexing(whole))
                      : 0;
  miss.reason = "expected " + step.describe();
  Value value = subject ? subject->source().value : Value();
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
                               Operation *op, const RuleFilter &filter,
                               Operation *scope) {
  const RuleInfo &info = file.infos()[rank];
  if (!filter.allows(info))
    return info.fidelity > filter.fidelity
               ? "it is a rounding rule, and fp=exact"
               : "it is disabled";
  const char *why = whyDeclined(file.ruleSet(), rank, op, filter, scope);
  return why ? why : "code on stored entries is not raised";
}

std::vector<Miss>
interpreter::findMisses(ArrayRef<std::shared_ptr<LoadedRules>> files,
                        Operation *op, const RuleFilter &filter,
                        Operation *scope, StringRef only) {
  std::vector<Miss> misses;
  for (const auto &file : files) {
    addMissesOfDrr(*file, op, only, misses);
    for (auto [rank, rule] : llvm::enumerate(file->rules())) {
      if (rule.source->isMatchOnly ||
          (!only.empty() && rule.source->origin.name != only))
        continue;
      Attempt attempt{op, {&rule.source->origin, rule.numOps, op}};
      Miss &miss = attempt.miss;
      for (const tblgen::Sequence &variant : rule.variants) {
        attempt.machine.restart();
        attempt.run(variant.steps, 0, 0, [&](unsigned ops, unsigned tests) {
          miss = {miss.origin, miss.numOps, op,           ops,
                  tests,       "",          op->getLoc(), true};
        });
      }
      if (miss.isWhole)
        miss.reason = whyNotFired(*file, rank, op, filter, scope);
      // Most bodies end in an op that has a name, without meaning that name.
      miss.isIdle =
          rule.result.back().kind == tblgen::Instruction::Kind::Named &&
          (!isUnnamed(op) || (!miss.isWhole && miss.ops < 3));
      if (miss.ops > 0 || (attempt.hasMetKin && !miss.reason.empty()))
        misses.push_back(miss);
    }
  }
  sortByCloseness(misses);
  return misses;
}

void interpreter::sortByCloseness(std::vector<Miss> &misses) {
  llvm::stable_sort(misses, [](const Miss &a, const Miss &b) {
    return std::tuple(!a.isIdle, a.isWhole, a.ops, a.tests, b.distance) >
           std::tuple(!b.isIdle, b.isWhole, b.ops, b.tests, a.distance);
  });
}

void interpreter::explain(const Miss &miss) {
  Operation *op = miss.root;
  const tblgen::Origin &origin = *miss.origin;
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
