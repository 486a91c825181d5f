// Finds what each name of a pattern stands for, and checks each use.

#include "Drr/Pattern.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::drr;
using Kind = Term::Kind;
using On = Constraint::On;

namespace {

class Binder {
public:
  explicit Binder(Pattern &pattern) : pattern(pattern) {}

  LogicalResult bindSource(Term &term);
  LogicalResult checkCondition(const Condition &condition) const;
  LogicalResult bindResults();

  bool isInSource = true;

private:
  LogicalResult error(const Twine &message) const {
    return pattern.origin.error(message);
  }
  std::string freshName() {
    return "tblgen_" + std::to_string(pattern.symbols.size());
  }
  LogicalResult define(Term &term, Symbol symbol);
  LogicalResult checkUse(StringRef written) const;
  LogicalResult checkValues(const Term &term) const;
  LogicalResult assignArguments(Term &op) const;
  LogicalResult bindMatchingCall(Term &call);
  LogicalResult bindArgument(Term &term, Arity arity);
  LogicalResult bindDirectives(Term &term);
  LogicalResult bindNewOp(Term &op, std::optional<unsigned> replaces);
  LogicalResult bindResult(Term &term,
                           std::optional<unsigned> replaces = std::nullopt);

  Pattern &pattern;
};

} // namespace

/// A result's term gets a symbol even if it has no name.
LogicalResult Binder::define(Term &term, Symbol symbol) {
  if (term.name.empty() && isInSource)
    return success();
  Reference written(term.name);
  if (written.index && isInSource)
    return error("$" + term.name + " has an index, so it cannot be bound here");
  term.symbol = term.name.empty() ? freshName() : written.name;
  if (auto known = pattern.symbols.find(term.symbol);
      known != pattern.symbols.end()) {
    if (symbol.kind != Symbol::Kind::Operand ||
        known->second.kind != Symbol::Kind::Operand)
      return error("$" + term.symbol +
                   " is bound twice, which only an operand's name may be");
    term.symbol = freshName();
    pattern.repeats.emplace_back(written.name, term.symbol);
  }
  symbol.isInSource = isInSource;
  pattern.symbols.insert({term.symbol, std::move(symbol)});
  return term.name.empty() ? success() : checkUse(term.name);
}

LogicalResult Binder::checkUse(StringRef written) const {
  Reference reference(written);
  if (written.empty())
    return error("an argument in a result needs a $name");
  if (!pattern.symbols.count(reference.name))
    return error("$" + reference.name + " is not bound before it is used");
  const Symbol &symbol = pattern.symbolOf(reference);
  if (reference.index && *reference.index >= symbol.numValues)
    return error("$" + reference.name + " has " + Twine(symbol.numValues) +
                 " value(s), so there is no $" + written);
  return success();
}

LogicalResult Binder::checkValues(const Term &term) const {
  if (term.is(Kind::Call) && term.native->numReturns == 0)
    return error("'" + term.text + "' returns nothing, but a value is needed");
  if (term.constraint && term.constraint->constant)
    return error("'" + term.text +
                 "' is no value; build a constant op that holds it");
  if (!term.native && pattern.symbolOf(Reference(term.reference())).kind ==
                          Symbol::Kind::Attribute)
    return error("$" + term.reference() +
                 " is an attribute or a property, but a value is needed");
  return success();
}

LogicalResult Binder::assignArguments(Term &op) const {
  SmallVector<Term *> listed;
  for (Term &child : op.children) {
    if (!child.is(Kind::Either)) {
      listed.push_back(&child);
      continue;
    }
    if (!isInSource || child.children.size() != 2 || !child.name.empty())
      return error("'either' takes two operands of a source op, and no name");
    listed.append({&child.children[0], &child.children[1]});
  }
  const std::vector<Argument> &arguments = op.op->arguments;
  if (listed.size() != arguments.size()) {
    std::string names;
    for (const Argument &argument : arguments)
      names += (names.empty() ? ": " : ", ") + argument.name;
    return error("'" + op.op->op->name + "' is given " + Twine(listed.size()) +
                 " argument(s), but takes " + Twine(arguments.size()) + names);
  }
  for (auto [term, argument] : zip(listed, arguments))
    term->argument = &argument;
  return success();
}

LogicalResult Binder::bindMatchingCall(Term &call) {
  if (!call.name.empty())
    return error("a NativeCodeCall in the source cannot have a name");
  if (!StringRef(call.native->code).contains("$_self"))
    return error("'" + call.text + "' must use $_self, the op that it tests");
  for (Term &output : call.children) {
    if (!output.is(Kind::Leaf) || output.native)
      return error("'" + call.text +
                   "' is in the source, so it takes only names and "
                   "constraints");
    On on = output.constraint ? output.constraint->on : On::Type;
    if (on == On::Anything ||
        (on == On::Property && output.constraint->cppType.empty()))
      return error("'" + output.text + "' does not say what type '" +
                   call.text + "' fills in");
    if (failed(define(output, on == On::Type
                                  ? Symbol{Symbol::Kind::Value, "::mlir::Value"}
                                  : Symbol{Symbol::Kind::Attribute,
                                           on == On::Property
                                               ? output.constraint->cppType
                                               : "::mlir::Attribute"})))
      return failure();
  }
  return success();
}

LogicalResult Binder::bindArgument(Term &term, Arity arity) {
  const Argument &argument = *term.argument;
  On on = argument.isProperty      ? On::Property
          : argument.isAttribute() ? On::Attribute
                                   : On::Type;
  bool isLeaf = term.is(Kind::Leaf) && !term.native;
  bool isDag =
      term.is(Kind::Op) || term.is(Kind::Call) || term.is(Kind::Variadic);
  if (!(isLeaf || (isDag && on == On::Type)) ||
      (term.constraint && term.constraint->on != on))
    return error("'" + argument.name + "' is " +
                 (on == On::Property    ? "a property"
                  : on == On::Attribute ? "an attribute"
                                        : "an operand") +
                 ", which " + term.str() + " cannot match");
  if (on != On::Type)
    return define(term, {Symbol::Kind::Attribute, argument.cppType});
  if (term.is(Kind::Variadic) && arity != Arity::Variadic)
    return error("'" + argument.name + "' is not variadic");
  if (!isLeaf && !term.is(Kind::Variadic))
    return arity == Arity::One
               ? bindSource(term)
               : error("'" + argument.name +
                       "' is not always one operand; match it with a $name or "
                       "(variadic ...)");
  if (failed(define(term, {Symbol::Kind::Operand,
                           "::mlir::Operation::operand_range", arity})))
    return failure();
  for (Term &element : term.children) {
    element.argument = &argument;
    if (failed(bindArgument(element, Arity::One)))
      return failure();
  }
  return success();
}

static Symbol symbolFor(const OpInfo &op) {
  return {Symbol::Kind::Op, op.op->cppClass, Arity::One, &op,
          unsigned(op.results.size())};
}

LogicalResult Binder::bindSource(Term &term) {
  if (term.is(Kind::Call) && &term != &pattern.source)
    return bindMatchingCall(term);
  if (!term.is(Kind::Op))
    return error("the source must start with an op, not '" + term.text + "'");
  ++pattern.numOps;
  if (failed(assignArguments(term)) ||
      failed(define(term, symbolFor(*term.op))))
    return failure();
  for (Term &child : term.children) {
    if (!child.is(Kind::Either)) {
      if (failed(bindArgument(child, child.argument->arity)))
        return failure();
      continue;
    }
    for (Term &side : child.children) {
      if (side.argument->isAttribute() || side.is(Kind::Variadic))
        return error("'either' takes only single operands, which '" +
                     side.argument->name + "' is not");
      if (failed(bindArgument(side, side.argument->arity)))
        return failure();
    }
  }
  return success();
}

LogicalResult Binder::checkCondition(const Condition &condition) const {
  const Constraint &constraint = *condition.constraint;
  if (constraint.on == On::Attribute)
    return error("'" + constraint.name +
                 "' constrains an attribute, so it belongs in the source");
  if (constraint.on == On::Type && condition.names.size() != 1)
    return error("'" + constraint.name +
                 "' constrains a type, so it takes one argument");
  return success(
      (condition.self.empty() || succeeded(checkUse(condition.self))) &&
      all_of(condition.names,
             [&](StringRef name) { return succeeded(checkUse(name)); }));
}

LogicalResult Binder::bindDirectives(Term &term) {
  if (count_if(term.location,
               [](const Term &each) { return each.is(Kind::Text); }) > 1)
    return error("'location' takes at most one string");
  for (const Term &place : term.location)
    if (!place.is(Kind::Text) && failed(checkUse(place.name)))
      return failure();
  if (!term.returnTypes)
    return success();
  if (!term.op)
    return error("a NativeCodeCall cannot have a 'returnType'");
  for (Term &type : *term.returnTypes) {
    if (!type.is(Kind::Text) && !type.is(Kind::Leaf) && !type.is(Kind::Call))
      return error("'returnType' takes names, strings and NativeCodeCalls");
    if (!type.is(Kind::Text) && failed(bindResult(type)))
      return failure();
  }
  return success();
}

LogicalResult Binder::bindNewOp(Term &op, std::optional<unsigned> replaces) {
  for (const Term &child : op.children) {
    const Argument &argument = *child.argument;
    if (argument.isAttribute() && !child.is(Kind::Leaf) && !child.native)
      return error("only a NativeCodeCall can compute '" + argument.name +
                   "', which is no operand");
    if (!argument.isAttribute() && failed(checkValues(child)))
      return failure();
    if (!argument.isAttribute() && child.op &&
        argument.arity == Arity::Variadic)
      return error("'" + argument.name + "' is variadic, so write (variadic " +
                   child.str() + ")");
  }
  if (replaces && op.returnTypes)
    return error("'" + op.text +
                 "' replaces the root, so it has the root's types and takes no "
                 "'returnType'");
  op.firstResult = replaces.value_or(0);
  op.types = op.returnTypes                          ? Term::Types::Given
             : op.op->hasTypeOfArgument              ? Term::Types::Arguments
             : replaces && !Reference(op.name).index ? Term::Types::Root
                                                     : Term::Types::Builder;
  return define(op, symbolFor(*op.op));
}

LogicalResult Binder::bindResult(Term &term, std::optional<unsigned> replaces) {
  if (term.is(Kind::Text))
    return error("the string " + term.str() +
                 " cannot be an argument; use a ConstantAttr");
  if (term.is(Kind::Leaf))
    return term.constraint && term.constraint->constant ? success()
                                                        : checkUse(term.name);
  // DRR passes over this name, even if the source has it too.
  if (term.is(Kind::Variadic))
    term.name.clear();
  if (term.is(Kind::Either) || (!term.op && !term.native && !term.name.empty()))
    return error("'" + term.text + "' cannot " +
                 (term.is(Kind::Either) ? "be in" : "have a name in") +
                 " a result");
  if (term.is(Kind::Replace))
    return term.children.size() == 1 && term.children[0].is(Kind::Leaf)
               ? checkUse(term.children[0].name)
               : error("'replaceWithValue' takes one $name");
  if (term.op && failed(assignArguments(term)))
    return failure();
  for (Term &child : term.children)
    if (failed(bindResult(child)) ||
        (term.is(Kind::Variadic) && failed(checkValues(child))))
      return failure();
  if (failed(bindDirectives(term)))
    return failure();
  if (term.op)
    return bindNewOp(term, replaces);
  unsigned count = term.native ? term.native->numReturns : 1;
  if (count == 0)
    return success();
  return define(term, {count > 1 ? Symbol::Kind::Values : Symbol::Kind::Value,
                       "", Arity::One, nullptr, count});
}

/// How many of the root's results, as ODS counts them, `result` stands for.
static int countValues(const Term &result) {
  if (result.op)
    return Reference(result.name).index ? 1 : result.op->results.size();
  return result.native ? result.native->numReturns : 1;
}

/// The last values replace the root, and those before them only help.
LogicalResult Binder::bindResults() {
  std::vector<Term> &results = pattern.results;
  int needed = pattern.source.op->results.size(), position = needed;
  pattern.firstReplacement = results.size();
  for (int i = results.size(); position > 0;) {
    if (i == 0)
      return error("its results give " + Twine(needed - position) +
                   " value(s), but '" + pattern.root().name + "' has " +
                   Twine(needed));
    pattern.firstReplacement = --i;
    position -= countValues(results[i]);
    if (position < 0)
      return error("only some results of '" + results[i].text +
                   "' would replace the root; name each, as in $name__0");
  }
  position = needed;
  for (const Term &result : results)
    position -= countValues(result);
  for (auto [index, result] : enumerate(results)) {
    if (failed(bindResult(result, position >= 0 ? std::optional(position)
                                                : std::nullopt)))
      return failure();
    if (index >= pattern.firstReplacement && countValues(result) > 0 &&
        failed(checkValues(result)))
      return failure();
    position += countValues(result);
  }
  return success(all_of(pattern.supplements, [&](Term &supplement) {
    return succeeded(bindResult(supplement));
  }));
}

LogicalResult drr::bind(Pattern &pattern) {
  Binder binder(pattern);
  if (failed(binder.bindSource(pattern.source)))
    return failure();
  for (const Condition &condition : pattern.conditions)
    if (failed(binder.checkCondition(condition)))
      return failure();
  binder.isInSource = false;
  return binder.bindResults();
}
