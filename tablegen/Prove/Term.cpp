#include "Prove/Term.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Term::Kind;

constexpr std::pair<StringLiteral, unsigned> flagNames[] = {
    {"nsw", Nsw},   {"nuw", Nuw},   {"exact", Exact},
    {"nnan", Nnan}, {"ninf", Ninf}, {"nsz", Nsz}};

unsigned proof::flagsIn(StringRef name) {
  return StringSwitch<unsigned>(name)
      .Case("overflowFlags", Nsw | Nuw)
      .Case("isExact", Exact)
      .Case("fastmath", Nnan | Ninf | Nsz)
      .Default(0);
}

unsigned proof::parseFlags(StringRef list) {
  unsigned flags = list.contains("fast") ? flagsIn("fastmath") : 0;
  for (auto [name, flag] : flagNames)
    if (list.contains(name))
      flags |= flag;
  return flags;
}

std::string proof::spellFlags(unsigned flags) {
  SmallVector<StringRef> names;
  for (auto [name, flag] : flagNames)
    if (flags & flag)
      names.push_back(name);
  return names.empty() ? "none" : join(names, ",");
}

std::vector<const Term *> proof::termsBelow(ArrayRef<const Term *> roots) {
  std::vector<const Term *> found;
  SmallPtrSet<const Term *, 32> seen;
  SmallVector<const Term *> pending(roots);
  while (!pending.empty()) {
    const Term *term = pending.pop_back_val();
    if (!term || !seen.insert(term).second)
      continue;
    found.push_back(term);
    append_range(pending, term->operands);
    pending.push_back(term->flags);
  }
  llvm::sort(found, [](const Term *a, const Term *b) { return a->id < b->id; });
  return found;
}

size_t Terms::Hash::operator()(const Term &term) const {
  size_t hash = hash_value(StringRef(term.name));
  auto mix = [&](size_t more) { hash = (hash ^ more) * 0x9e3779b97f4a7c15; };
  mix(term.type.width);
  mix(term.type.precision + term.type.bias + unsigned(term.type.specials));
  mix(term.number);
  mix(bit_cast<uint64_t>(term.real) >> 32);
  for (char letter : term.predicate)
    mix(letter);
  for (const Term *operand : term.operands)
    mix(operand->id);
  return hash;
}

bool Terms::Equal::operator()(const Term &a, const Term &b) const {
  auto fields = [](const Term &t) {
    return std::tie(t.kind, t.type, t.operands, t.name, t.predicate, t.flags,
                    t.number, t.axes, t.isNegated);
  };
  return fields(a) == fields(b) && a.bits == b.bits &&
         bit_cast<uint64_t>(a.real) == bit_cast<uint64_t>(b.real);
}

static bool commutes(StringRef name) {
  return is_contained<StringRef>(
      {"addi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui",
       "minui", "addf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf"},
      name);
}

const Term *Terms::get(Term term) {
  auto &operands = term.operands;
  // LLVM folds this without any flag.
  if ((term.isOp("powf") || term.isOp("fpowi")) &&
      operands[1]->is(Kind::Constant) && operands[1]->real == 2) {
    term.name = "mulf";
    operands[1] = operands[0];
  }
  // An extension keeps the number that is converted.
  if ((term.isOp("sitofp") || term.isOp("uitofp")) && !term.flags &&
      !operands[0]->flags &&
      (operands[0]->isOp("extui") ||
       (operands[0]->isOp("extsi") && term.isOp("sitofp")))) {
    term.name = operands[0]->isOp("extui") ? "uitofp" : "sitofp";
    operands[0] = operands[0]->operands[0];
  }
  // a + -b = a - b, and a - -b = a + b
  for (unsigned side : {1, 0}) {
    if (!(term.isOp("addf") || (term.isOp("subf") && side == 1)) ||
        term.flags || !operands[side]->isOp("negf") || operands[side]->flags)
      continue;
    term.name = term.name == "addf" ? "subf" : "addf";
    operands = {operands[1 - side], operands[side]->operands[0]};
    break;
  }
  if (term.is(Kind::Op) && commutes(term.name) &&
      operands[0]->id > operands[1]->id)
    std::swap(operands[0], operands[1]);
  if (term.is(Kind::Op) && term.predicate.size() == 3 &&
      term.predicate[1] == 'g') {
    term.predicate[1] = 'l';
    std::swap(operands[0], operands[1]);
  }
  // a ult b is not (b ole a), and a ule b is not (b olt a).
  if (term.isOp("select") && operands[0]->isOp("cmpf") &&
      StringRef(operands[0]->predicate).starts_with("ul")) {
    Term opposite = *operands[0];
    opposite.predicate = opposite.predicate == "ult" ? "ole" : "olt";
    std::swap(opposite.operands[0], opposite.operands[1]);
    operands = {get(opposite), operands[2], operands[1]};
  }
  term.id = terms.size();
  return &*terms.insert(std::move(term)).first;
}

const Term *Terms::op(StringRef name, Type type,
                      ArrayRef<const Term *> operands) {
  return get({Kind::Op, type, name.str(), to_vector<3>(operands)});
}

const Term *Terms::integer(const APInt &value, Type type) {
  Term term{Kind::Constant, type};
  term.bits = value;
  term.real = type.toDouble(value);
  return get(term);
}

const Term *Terms::real(double value, Type type) {
  Term term{Kind::Constant, type};
  term.bits = type.nearest(value).bitcastToAPInt();
  term.real = value;
  return get(term);
}

const Term *Terms::literal(const Literal &literal, Type type) {
  if (type.isFloat()) {
    double value = std::strtod(literal.text.c_str(), nullptr);
    bool fits = std::isnan(value)
                    ? type.hasNan()
                    : type.hasInfinities() || std::abs(value) <= type.largest();
    return fits ? real(value, type) : nullptr;
  }
  if (!literal.isInteger)
    return nullptr;
  int64_t value = std::stoll(literal.text);
  if (!isIntN(type.width, value) && !isUIntN(type.width, value))
    return nullptr;
  return integer(APInt(64, value).sextOrTrunc(type.width), type);
}

const Term *Terms::limit(StringRef which, Type of, Type type) {
  if (!of.isInteger())
    return nullptr;
  bool isSigned = which != "unsignedMax";
  APInt value = !isSigned              ? APInt::getMaxValue(of.width)
                : which == "signedMin" ? APInt::getSignedMinValue(of.width)
                                       : APInt::getSignedMaxValue(of.width);
  if (type.isFloat()) {
    APFloat number(type.semantics());
    if (number.convertFromAPInt(value, isSigned,
                                APFloat::rmNearestTiesToEven) != APFloat::opOK)
      return nullptr;
    Term term{Kind::Constant, type};
    term.bits = number.bitcastToAPInt();
    term.real = type.toDouble(term.bits);
    return get(term);
  }
  if (!type.isInteger() || type.width < of.width)
    return nullptr;
  return integer(isSigned ? value.sext(type.width) : value.zext(type.width),
                 type);
}
