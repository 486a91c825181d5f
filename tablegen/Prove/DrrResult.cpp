// The results of a DRR pattern as terms, with the types that its C++ gives
// them.

#include "Prove/DrrInstance.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using drr::Expression;
using Kind = drr::Term::Kind;

static std::string spell(Type type, const std::string &shape) {
  return shape + type.str() + (shape.empty() ? "" : ">");
}

bool DrrTerms::block(const drr::Snippet &snippet) {
  findings.unread.insert(&snippet);
  findings.needsUnread = true;
  return false;
}

bool DrrTerms::giveUp(const Twine &why) {
  findings.gap = why.str();
  return false;
}

/// Unlike a rule, a pattern builds even a result that does not verify.
bool DrrTerms::reject(const Twine &why) {
  SmallVector<std::string> inputs;
  for (auto [place, all] : enumerate(source.written))
    if (all[0]->is(Kind::Leaf) && !all[0]->name.empty())
      inputs.push_back("$" + all[0]->name + ": " +
                       spell(typing[place], shapes[place]));
  inputs.push_back("a root of " + spell(typing[0], shapes[0]));
  instance.sources.clear();
  instance.targets.clear();
  if (unreadConditions.empty() && !hasUnknowns)
    instance.invalid = ("with " + join(inputs, ", ") + ", " + why).str();
  else
    findings.needsUnread = true;
  return false;
}

/// Stands for whatever attribute `call` builds. The pattern then has no proof,
/// but may be false whatever that is.
const Term *DrrTerms::unknown(const drr::Term &call, Type type) {
  const drr::Snippet *snippet = call.native;
  if (!snippet && call.constraint)
    snippet = call.constraint;
  if (!snippet)
    return builder.fail(Obstacle::Kind::Unknown,
                        call.str() + " as an attribute");
  block(*snippet);
  hasUnknowns = true;
  return terms.get({Term::Kind::Opaque, type, call.str()});
}

/// What C++ is given for `written`, unless that has ops in it.
Expression DrrTerms::evaluate(const drr::Term &written) const {
  if (written.constraint && written.constraint->constant)
    return written.constraint->constant->expression;
  if (written.is(Kind::Leaf))
    return written.native ? drr::fold(written.native->expression,
                                      expressionFor(written.name))
                          : expressionFor(written.name);
  if (!written.native)
    return {};
  auto arguments = map_to_vector(written.children, [&](const drr::Term &child) {
    return evaluate(child);
  });
  // What it is given is built even if it makes no use of that.
  if (any_of(arguments, [](const Expression &each) {
        return each.is(Expression::Kind::Unknown);
      }))
    return {};
  return drr::fold(written.native->expression, {}, arguments);
}

bool DrrTerms::valuesOf(StringRef name, Values &found) {
  drr::Reference reference(name);
  if (auto known = built.find(reference.name); known != built.end()) {
    append_range(found, reference.index
                            ? ArrayRef(known->second).slice(*reference.index, 1)
                            : ArrayRef(known->second));
    return true;
  }
  auto known = source.variant.places.find(reference.name);
  if (known == source.variant.places.end() || known->second == 0)
    return giveUp("its result uses $" + name + ", which is no operand of it");
  found.push_back({valueAt(known->second), shapes[known->second]});
  if (found.back().term->is(Term::Kind::Op))
    instance.reused.push_back(found.back().term);
  return true;
}

bool DrrTerms::buildConstant(const drr::Term &op, const Value *sibling,
                             Value &made) {
  const drr::Term &written = op.children[0];
  Expression given = evaluate(written);
  made = {number(given), drr::typeOf(given).shape};
  if (made.term)
    return true;
  // Any other type than its sibling's would not verify.
  made = {unknown(written, sibling ? sibling->term->type : Type::integer(1)),
          sibling ? sibling->shape : ""};
  return made.term ? sibling != nullptr
                   : giveUp("it uses " + builder.obstacle.what);
}

bool DrrTerms::buildArguments(const drr::Term &op, Meanings &arguments,
                              std::map<std::string, Value> &operands) {
  // A constant may need the type of another operand, so it comes last.
  auto children = to_vector(make_pointer_range(op.children));
  std::stable_partition(
      children.begin(), children.end(), [](const drr::Term *child) {
        return !child->op || child->op->op->name != "arith.constant";
      });
  for (const drr::Term *child : children) {
    const std::string &name = child->argument->name;
    if (!child->argument->isAttribute()) {
      const Value *sibling = nullptr;
      for (const Tie &tie : builder.library.tiesOf(*op.op->op))
        for (const auto &[other, value] : operands)
          if (is_contained(tie, name) && is_contained(tie, other))
            sibling = &value;
      Values made;
      if (!build(*child, made, sibling))
        return false;
      if (made.size() != 1)
        return giveUp(child->str() + " is not one value");
      operands[name] = made[0];
      arguments[name].terms = {made[0].term};
      continue;
    }
    std::optional<Meaning> meaning =
        attribute(*child->argument, evaluate(*child));
    if (!meaning) {
      meaning = Meaning{{unknown(*child, Type::integer(8))}};
      if (!meaning->terms[0])
        return giveUp("it uses " + builder.obstacle.what);
      if (!flagsIn(name))
        return false;
    }
    if (!meaning->isAbsent)
      arguments[name] = *meaning;
  }
  return true;
}

bool DrrTerms::buildOp(const drr::Term &written, const Value *sibling,
                       Values &made) {
  const Op &op = *written.op->op;
  Meanings arguments;
  std::map<std::string, Value> operands;
  Value constant{};
  bool isConstant = op.name == "arith.constant";
  if (isConstant ? !buildConstant(written, sibling, constant)
                 : !buildArguments(written, arguments, operands))
    return false;

  std::optional<Type> type;
  std::string shape =
      isConstant ? constant.shape : operands.rbegin()->second.shape;
  if (isConstant)
    type = constant.term->type;
  if (op.isComparison)
    type = Type::integer(1);
  for (const Tie &tie : builder.library.tiesOf(op))
    for (const auto &[name, value] : operands)
      if (is_contained(tie, "") && is_contained(tie, name))
        std::tie(type, shape) = std::pair(value.term->type, value.shape);
  std::string ownShape = shape;
  if (written.types == drr::Term::Types::Root) {
    type = roots[written.firstResult].term->type;
    shape = roots[written.firstResult].shape;
  } else if (written.returnTypes) {
    if (written.returnTypes->size() != 1 || written.op->results.size() != 1)
      return giveUp("it gives the types of several results");
    const drr::Term &given = written.returnTypes->front();
    Expression asked = given.is(Kind::Text)   ? drr::parseCpp(given.text, {})
                       : given.is(Kind::Leaf) ? drr::typeOf(evaluate(given))
                                              : evaluate(given);
    type = asked.is(Expression::Kind::Type) ? typeCalled(asked.text)
                                            : std::nullopt;
    shape = asked.shape;
    if (!type && given.native)
      return block(*given.native);
  }
  if (!type)
    return giveUp("the type of its new '" + op.name + "' is not known");

  bool fits =
      shape == ownShape && all_of(operands, [&](const auto &operand) {
        return operand.second.shape == shape ||
               (operand.first == "condition" && operand.second.shape.empty());
      });
  if (isConstant)
    fits &= drr::isStatic(shape);
  if (op.isCast)
    fits &= canCast(op.name, operands.begin()->second.term->type, *type);
  builder.obstacle.kind = Obstacle::Kind::Invalid;
  const Term *term =
      !fits        ? nullptr
      : isConstant ? (constant.term->type == *type ? constant.term : nullptr)
                   : builder.apply(op, arguments, *type);
  if (!term)
    return builder.obstacle.kind == Obstacle::Kind::Unknown
               ? giveUp("it uses " + builder.obstacle.what)
               : reject("the '" + op.name + "' in the result is not valid");
  if (!type->isFloat() && (StringRef(op.name).contains("div") ||
                           StringRef(op.name).contains("rem")))
    divisions.push_back(term);
  Values &all = built[written.symbol];
  for (unsigned i = 0; i < written.op->results.size(); ++i)
    all.push_back({builder.otherResult(term, i), shape});
  return valuesOf(written.reference(), made);
}

bool DrrTerms::build(const drr::Term &written, Values &made,
                     const Value *sibling) {
  if (written.op)
    return buildOp(written, sibling, made);
  if (written.native)
    return block(*written.native);
  if (written.is(Kind::Variadic))
    return giveUp("its result has a 'variadic'");
  return valuesOf(written.reference(), made);
}

bool DrrTerms::buildResults() {
  Values replacements;
  for (auto [index, result] : enumerate(pattern.results)) {
    Values helpers;
    bool replaces = index >= pattern.firstReplacement;
    if (!build(result, replaces ? replacements : helpers,
               replaces && replacements.size() < roots.size()
                   ? &roots[replacements.size()]
                   : nullptr))
      return false;
  }
  for (const drr::Term &supplement : pattern.supplements)
    if (Values unused; !build(supplement, unused))
      return false;
  for (auto [index, root, replacement] : enumerate(roots, replacements)) {
    if (unusedResults.count(index))
      continue;
    if (replacement.term->type != root.term->type ||
        replacement.shape != root.shape)
      return reject("a value of " +
                    spell(replacement.term->type, replacement.shape) +
                    " replaces one of " + spell(root.term->type, root.shape));
    instance.sources.push_back(root.term);
    instance.targets.push_back(replacement.term);
  }
  if (instance.sources.empty())
    return giveUp("it matches only an op that has no uses");
  std::vector<const Term *> used = termsBelow(instance.targets);
  return all_of(divisions,
                [&](const Term *each) { return is_contained(used, each); }) ||
         giveUp("its result has a division whose value is not used");
}

std::optional<DrrInstance> proof::instantiate(const DrrSource &source,
                                              const Typing &typing,
                                              Odometer &picks, Builder &builder,
                                              DrrFindings &findings) {
  DrrTerms terms(source, typing, builder, findings);
  if (!terms.pickShapesAndCases(picks) || !terms.assumeConstraints() ||
      !terms.buildSource() ||
      (!terms.buildResults() && terms.instance.invalid.empty()))
    return std::nullopt;
  terms.instance.typing = typing;
  terms.instance.spelling = terms.spellSource(/*showsTypes=*/true);
  terms.instance.untyped = terms.spellSource(false);
  return terms.instance;
}
