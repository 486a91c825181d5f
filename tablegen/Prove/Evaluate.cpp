#include "Prove/Evaluate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Term::Kind;

namespace {

enum Outcome : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

template <bool rounds>
struct QuickArithmetic {
  Elements &slots;

  Real get(unsigned slot) const { return slots[slot]; }
  void set(unsigned slot, Real value, Type type) {
    slots[slot] = rounds && type.isFloat() ? roundTo(value, type) : value;
  }
  void copy(unsigned to, unsigned from) { slots[to] = slots[from]; }
  void apply(Function function, Type type, unsigned to, unsigned a,
             unsigned b) {
    set(to, function.quick(slots[a], slots[b]), type);
  }
  void fma(Type type, unsigned to, unsigned a, unsigned b, unsigned c) {
    set(to, fmal(slots[a], slots[b], slots[c]), type);
  }
  Outcome compare(unsigned a, unsigned b) const {
    return slots[a] < slots[b]    ? Less
           : slots[a] > slots[b]  ? Greater
           : slots[a] == slots[b] ? Equal
                                  : Unordered;
  }
};

class PreciseArithmetic {
public:
  PreciseArithmetic(size_t size, unsigned precision) : slots(size) {
    for (auto &slot : slots)
      mpfr_init2(&slot, precision);
  }
  PreciseArithmetic(const PreciseArithmetic &) = delete;
  ~PreciseArithmetic() {
    for (auto &slot : slots)
      mpfr_clear(&slot);
  }

  Real get(unsigned slot) const { return mpfr_get_ld(&slots[slot], MPFR_RNDN); }
  void set(unsigned slot, Real value, Type) {
    mpfr_set_ld(&slots[slot], value, MPFR_RNDN);
  }
  void copy(unsigned to, unsigned from) {
    mpfr_set(&slots[to], &slots[from], MPFR_RNDN);
  }
  void apply(Function function, Type, unsigned to, unsigned a, unsigned b) {
    function.precise(&slots[to], &slots[a], &slots[b]);
  }
  void fma(Type, unsigned to, unsigned a, unsigned b, unsigned c) {
    mpfr_fma(&slots[to], &slots[a], &slots[b], &slots[c], MPFR_RNDN);
  }
  Outcome compare(unsigned a, unsigned b) const {
    if (mpfr_unordered_p(&slots[a], &slots[b]))
      return Unordered;
    int order = mpfr_cmp(&slots[a], &slots[b]);
    return order < 0 ? Less : order > 0 ? Greater : Equal;
  }

private:
  std::vector<std::remove_extent_t<mpfr_t>> slots;
};

} // namespace

/// Terms have only the predicates that say "less".
static unsigned outcomesOf(StringRef predicate) {
  unsigned outcomes = StringSwitch<unsigned>(predicate)
                          .Case("true", Less | Equal | Greater | Unordered)
                          .Case("ord", Less | Equal | Greater)
                          .Case("false", 0)
                          .Case("uno", 0)
                          .EndsWith("eq", Equal)
                          .EndsWith("ne", Less | Greater)
                          .EndsWith("lt", Less)
                          .Default(Less | Equal);
  return predicate.starts_with("u") ? outcomes | Unordered : outcomes;
}

Evaluator::Evaluator(const Term *root, Block block) : block(block) {
  using Action = Step::Action;
  std::vector<const Term *> terms = termsBelow(root);
  for (const Term *term : terms) {
    Action action = !term->is(Kind::Op)                        ? Action::Other
                    : term->isOp("select")                     ? Action::Select
                    : term->isOp("fma")                        ? Action::Fma
                    : term->isOp("cmpf") || term->isOp("cmpi") ? Action::Compare
                                                               : Action::Apply;
    Step step{term, action, functionOf(*term), outcomesOf(term->predicate), {}};
    if ((action == Action::Apply || term->is(Kind::Reduce)) &&
        !step.function.quick)
      unknownOp = term->name;
    for (const Term *operand : term->operands)
      step.operands.push_back((find(terms, operand) - terms.begin()) *
                              block.size());
    steps.push_back(step);
  }
  scratch.resize(steps.size() * block.size());
}

template <typename Arithmetic>
void Evaluator::run(Arithmetic &numbers, const Sample &sample,
                    Elements &result) const {
  using Action = Step::Action;
  unsigned size = block.size(), to = 0;
  for (const Step &step : steps) {
    const Term &term = *step.term;
    for (unsigned i = 0; i < size; ++i, ++to) {
      auto at = [&](unsigned operand) { return step.operands[operand] + i; };
      if (step.action == Action::Apply) {
        numbers.apply(step.function, term.type, to, at(0),
                      step.operands.back() + i);
      } else if (step.action == Action::Select) {
        numbers.copy(to, at(numbers.get(at(0)) != 0 ? 1 : 2));
      } else if (step.action == Action::Compare) {
        numbers.set(to, (numbers.compare(at(0), at(1)) & step.outcomes) != 0,
                    term.type);
      } else if (step.action == Action::Fma) {
        numbers.fma(term.type, to, at(0), at(1), at(2));
      } else if (term.is(Kind::Constant)) {
        numbers.set(to, term.type.width == 1 ? -term.real : term.real,
                    term.type);
      } else if (term.is(Kind::Count) || term.is(Kind::Index)) {
        numbers.set(to,
                    term.is(Kind::Count) ? block.extent
                                         : block.positionOf(i, term.axes),
                    term.type);
      } else if (!term.is(Kind::Reduce)) {
        numbers.set(to, sample.at(&term)[i], term.type);
      } else if (unsigned start = block.startOf(i, term.axes); start != i) {
        numbers.copy(to, to - i + start);
      } else {
        numbers.copy(to, at(1));
        for (unsigned k = 0; k < block.extent; ++k)
          numbers.apply(step.function, term.type, to, to,
                        at(0) + k * block.strideOf(term.axes));
      }
    }
  }
  result.resize(size);
  for (unsigned i = 0; i < size; ++i)
    result[i] = numbers.get(to - size + i);
}

void Evaluator::rounded(const Sample &sample, Elements &result) {
  QuickArithmetic<true> numbers{scratch};
  run(numbers, sample, result);
}

void Evaluator::quick(const Sample &sample, Elements &result) {
  QuickArithmetic<false> numbers{scratch};
  run(numbers, sample, result);
}

void Evaluator::precise(const Sample &sample, Elements &result) {
  // exp(x) - 1 needs as many more bits as x is small.
  int spread = 0;
  for (const auto &[input, elements] : sample)
    for (Real element : elements)
      if (std::isnormal(element))
        spread = std::max(spread, -std::ilogb(element));
  PreciseArithmetic numbers(scratch.size(), 128 + spread);
  run(numbers, sample, result);
}
