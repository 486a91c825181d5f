#include "Prove/Query.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Term::Kind;
using z3::expr;

/// The query has a copy of the source for each way to make its choices.
constexpr unsigned maxChoicesOfSource = 8;

expr Query::variable(const Term &term, const char *role, const z3::sort &sort) {
  expr made = context.constant((role + std::to_string(term.id)).c_str(), sort);
  variables.push_back(made);
  return made;
}

SymbolicValue Query::encodeLeaf(const Term &term) {
  expr no = context.bool_val(false);
  if (term.is(Kind::Constant))
    return {numeral(context, term.bits), no};
  if (term.is(Kind::Opaque)) {
    unknowns.push_back(context.bv_const(
        ("cpp" + std::to_string(term.id)).c_str(), term.type.width));
    return {unknowns.back(), no};
  }
  inputs.push_back(&term);
  expr bits = variable(term, "bits", context.bv_sort(term.type.width));
  if (term.is(Kind::Input) && term.number == 0)
    return {bits, variable(term, "poison", context.bool_sort())};
  return {term.is(Kind::Flags)
              ? (bits & int(term.number)) | numeral(context, term.bits)
          : term.is(Kind::Extent) ? lshr(bits, 1)
                                  : bits,
          no};
}

SymbolicValue Query::encodeOp(const Term &term, Side &side) {
  auto operand = [&](unsigned index) -> const SymbolicValue & {
    return side.values.at(term.operands[index]);
  };
  if (term.isOp("select")) {
    expr condition = operand(0).bits == 1;
    return {ite(condition, operand(1).bits, operand(2).bits),
            operand(0).isPoison ||
                ite(condition, operand(1).isPoison, operand(2).isPoison)};
  }
  expr no = context.bool_val(false), nan = no;
  if (term.type.isFloat()) {
    expr any = variable(term, "nan", context.bv_sort(term.type.width));
    nan = SymbolicFloat{any, term.type}.constant(NAN);
    if (term.type.hasMinusZero())
      nan = any | nan;
  }
  auto choose = [&] {
    expr choice(context,
                Z3_mk_fresh_const(context, "choice", context.bool_sort()));
    side.choices.push_back(choice);
    variables.push_back(choice);
    return choice;
  };
  SymbolicOp op{term, {}, std::nullopt, nan, choose, no, no};
  for (unsigned i = 0; i < term.operands.size(); ++i) {
    op.operands.push_back(operand(i).bits);
    op.poisonIf(operand(i).isPoison);
  }
  if (term.flags)
    op.flags = side.values.at(term.flags).bits;

  bool hasFloats = term.type.isFloat() || term.operands[0]->type.isFloat();
  std::optional<expr> bits = hasFloats && !term.isOp("bitcast")
                                 ? encodeFloatOp(op)
                                 : encodeIntegerOp(op);
  if (!bits)
    gap = "it uses the op '" + term.name + "'";
  // A poison divisor might be zero, and a poison dividend the lowest integer.
  if (!op.isUndefined.is_false()) {
    side.isUndefined =
        side.isUndefined || op.isUndefined || operand(1).isPoison;
    if (StringRef(term.name).ends_with("si"))
      side.isUndefined =
          side.isUndefined || (operand(0).isPoison && ~operand(1).bits == 0);
  }
  return {bits.value_or(context.bv_val(0, term.type.width)), op.isPoison};
}

void Query::encode(ArrayRef<const Term *> roots, Side &side) {
  for (const Term *term : termsBelow(roots))
    if (!side.values.count(term))
      side.values.emplace(term, term->is(Kind::Op) ? encodeOp(*term, side)
                                                   : encodeLeaf(*term));
}

expr proof::isSame(Type type, const expr &a, const expr &b) {
  if (!type.isFloat())
    return a == b;
  return a == b ||
         (SymbolicFloat{a, type}.isNan() && SymbolicFloat{b, type}.isNan());
}

expr Query::holds(const Term &condition) {
  if (condition.is(Kind::Opaque))
    return context.bool_const(("guard" + std::to_string(condition.id)).c_str());
  if (condition.operands.empty() || condition.isAboutAxes())
    return context.bool_val(true);
  encode(condition.operands, source);
  if (condition.is(Kind::Never))
    return source.values.at(condition.operands[0]).bits == 0;
  if (condition.is(Kind::Same)) {
    const SymbolicValue &a = source.values.at(condition.operands[0]),
                        &b = source.values.at(condition.operands[1]);
    return a.bits == b.bits && a.isPoison == b.isPoison;
  }
  expr areConstants = context.bool_val(true);
  std::vector<expr> operands;
  for (const Term *term : condition.operands) {
    const SymbolicValue &value = source.values.at(term);
    operands.push_back(value.bits);
    if (term->is(Kind::Input) || term->is(Kind::Op))
      areConstants = areConstants && !value.isPoison &&
                     variable(*term, "constant", context.bool_sort());
  }
  expr isMet = areConstants && encodeGuard(condition, operands);
  // A range is known for each constant, and for some other values.
  if (StringRef(condition.name).starts_with("never"))
    isMet = isMet || (!areConstants && encodeGuard(condition, operands) &&
                      variable(condition, "known", context.bool_sort()));
  return condition.isNegated ? !isMet : isMet;
}

expr Query::differs() {
  expr isDifferent = target.isUndefined;
  for (auto [from, to] : zip(instance.sources, instance.targets)) {
    const SymbolicValue &a = source.values.at(from), &b = target.values.at(to);
    isDifferent =
        isDifferent ||
        (!a.isPoison && (b.isPoison || !isSame(from->type, a.bits, b.bits)));
  }
  return !shared.isUndefined && !source.isUndefined && isDifferent;
}

static Query::Side emptySide(z3::context &context) {
  return {{}, context.bool_val(false), z3::expr_vector(context)};
}

Query::Query(z3::context &context, const Instance &instance)
    : context(context), instance(instance), shared(emptySide(context)),
      source(emptySide(context)), target(emptySide(context)),
      isAssumed(context.bool_val(true)), isWrong(isAssumed), variables(context),
      unknowns(context) {
  for (const Term *term : instance.allTerms())
    if (term->operands.empty() && !term->is(Kind::Opaque) &&
        !term->is(Kind::Guard))
      encode(term, shared);
  encode(instance.reused, shared);
  source.values = target.values = shared.values;
  encode(instance.sources, source);
  encode(instance.targets, target);
  for (const Term *condition : instance.conditions)
    isAssumed = isAssumed && holds(*condition);
  isWrong = isAssumed;

  unsigned numChoices = source.choices.size();
  if (numChoices > maxChoicesOfSource) {
    gap = "its pattern leaves the sign of too many zeros open";
    return;
  }
  expr isDifferent = differs();
  for (unsigned way = 0; way < 1U << numChoices; ++way) {
    z3::expr_vector made(context);
    for (unsigned i = 0; i < numChoices; ++i)
      made.push_back(context.bool_val(way >> i & 1));
    isWrong = isWrong && isDifferent.substitute(source.choices, made);
  }
}
