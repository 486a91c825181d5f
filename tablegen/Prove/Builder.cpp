#include "Prove/Builder.h"

#include "Prove/Typing.h"
#include "Rule/Forms.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Why = Obstacle::Kind;

static std::string withoutDialect(const Op &op) {
  return StringRef(op.name).split('.').second.str();
}

Type proof::typeOfAttribute(const OpArgument &argument, Type type) {
  return Type::parse(argument.numberFormat).value_or(type);
}

std::optional<Meaning> Builder::attribute(const OpArgument &argument, Type type,
                                          const std::string &text,
                                          const Literal *literal) {
  const Term *number = nullptr;
  if (literal)
    number = terms.literal(*literal, typeOfAttribute(argument, type));
  else if (flagsIn(argument.name))
    number = terms.integer(APInt(8, parseFlags(text)), Type::integer(8));
  else
    return Meaning{{}, text};
  if (number)
    return Meaning{{number}};
  fail(Why::Declined);
  return std::nullopt;
}

bool Builder::isWellTyped(const Op &op, const Meanings &arguments,
                          Type type) const {
  auto termsOf = [&](const std::string &name) {
    auto given = arguments.find(name);
    return given == arguments.end() ? ArrayRef<const Term *>()
                                    : ArrayRef(given->second.terms);
  };
  auto fits = [&](Type given, unsigned classes, const std::string &name) {
    return given.isIn(classes) &&
           !(given.isIndex && library.refusesIndex(op, name));
  };
  for (const OpArgument &argument : op.arguments)
    for (const Term *term : termsOf(argument.name))
      if (!fits(term->type, argument.types, argument.name))
        return false;
  for (const Tie &tie : library.tiesOf(op)) {
    SmallVector<Type> types(is_contained(tie, "") ? 1 : 0, type);
    for (const std::string &name : tie)
      for (const Term *term : termsOf(name))
        types.push_back(term->type);
    if (!all_equal(types))
      return false;
  }
  Type boolean = Type::integer(1);
  return fits(type, op.resultTypes[0], "") &&
         (!op.isComparison || type == boolean) &&
         (op.name != "arith.select" ||
          termsOf("condition")[0]->type == boolean);
}

const Term *Builder::primitive(const Op &op, const Meanings &arguments,
                               Type type) {
  Term term{Term::Kind::Op, type, withoutDialect(op)};
  for (const OpArgument &argument : op.arguments) {
    const Meaning &given = arguments.at(argument.name);
    if (op.name == "arith.constant")
      return given.terms[0];
    if (argument.name == "predicate")
      term.predicate = given.keyword;
    else if (argument.isAttribute())
      return fail(Why::Unknown, "'" + argument.name + "' of '" + op.name + "'");
    append_range(term.operands, given.terms);
  }
  for (const OpArgument &argument : op.namedAttributes) {
    auto given = arguments.find(argument.name);
    if (given == arguments.end())
      continue;
    if (flagsIn(argument.name))
      term.flags = given->second.terms[0];
    else if (argument.name == "roundingmode")
      term.predicate = given->second.keyword;
    else
      return fail(Why::Unknown, "'" + argument.name + "' of '" + op.name + "'");
  }
  return terms.get(std::move(term));
}

/// What the names of `definition` stand for, if it is the one for this op.
std::optional<Meanings> Builder::match(const Definition &definition,
                                       const Meanings &arguments, Type type) {
  const Variant &variant = definition.variant;
  Meanings names;
  std::vector<const Term *> values(variant.numPlaces);
  values[0] = terms.get({Term::Kind::Input, type});
  const Part &root = variant.parts[0];
  std::set<std::string> matched;
  for (const Use &use : root.uses) {
    const Node &node = *use.node;
    auto entry = arguments.find(use.argument->name);
    if ((entry == arguments.end()) != node.is(Node::Kind::Absent))
      return std::nullopt;
    if (entry == arguments.end())
      continue;
    matched.insert(entry->first);
    const Meaning &given = entry->second;
    bool isName = node.is(Node::Kind::Variable);
    bool fits = true;
    if (isName && use.argument->sort != Sort::Value) {
      names[node.name] = given;
      fits = use.argument->sort != Sort::Case ||
             variant.cases.at(node.name) == given.keyword;
    } else if (node.is(Node::Kind::Literal)) {
      fits =
          given.terms[0] == terms.literal(node.literal, given.terms[0]->type);
    } else {
      fits = use.places.size() == given.terms.size() &&
             (!node.is(Node::Kind::String) || node.text == given.keyword);
    }
    for (auto [place, term] : zip(use.places, given.terms))
      fits &= is_contained<const Term *>({nullptr, term},
                                         std::exchange(values[place], term));
    if (!fits)
      return std::nullopt;
  }
  const Op &op = *root.node->op;
  for (const OpArgument &attribute : op.namedAttributes) {
    auto given = arguments.find(attribute.name);
    if (given == arguments.end() || matched.count(attribute.name))
      continue;
    if (!attribute.enumeration ||
        given->second.keyword != library.defaultOf(op, attribute))
      return std::nullopt;
  }
  for (const auto &[name, place] : variant.places)
    names[name].terms = {values[place]};
  for (const auto &[name, keyword] : variant.cases)
    names[name].keyword = keyword;
  for (const std::string &name : variant.absent)
    names[name].isAbsent = true;
  auto typeOf = [&](const std::string &name) -> std::optional<Type> {
    auto place = variant.places.find(name);
    if (place == variant.places.end())
      return std::nullopt;
    return values[place->second]->type;
  };
  for (const Node *guard : variant.guards) {
    std::optional<bool> holds = decideByTypes(*guard, typeOf);
    if (!holds)
      fail(Why::Unknown, "a definition's guard " + guard->str());
    if (!holds.value_or(false))
      return std::nullopt;
  }
  return names;
}

/// An `up` op is valid for just the types in which a definition can be built.
const Term *Builder::expand(const Op &op, Meanings arguments, Type type) {
  for (const OpArgument &attribute : op.namedAttributes)
    if (std::string keyword = library.defaultOf(op, attribute);
        !keyword.empty())
      arguments.try_emplace(attribute.name, Meaning{{}, keyword});
  if (library.definitionsOf(op).empty())
    return fail(Why::Unknown, "the op '" + op.name + "'");
  std::optional<Obstacle> unknown;
  Keywords keywords;
  for (const auto &[name, meaning] : arguments)
    keywords[name] = meaning.keyword;
  for (const Definition *definition : library.definitionsOf(op, keywords)) {
    obstacle.kind = Why::Declined;
    if (std::optional<Meanings> names = match(*definition, arguments, type)) {
      auto values =
          result(*definition->rule, *names, type, library.converts(op));
      if (!values.empty())
        return values[0];
    }
    if (obstacle.kind == Why::Unknown)
      unknown = obstacle;
  }
  return unknown ? fail(Why::Unknown, unknown->what)
                 : fail(Why::Invalid, op.name);
}

const Term *Builder::expandOnce(const Op &op, const Meanings &arguments,
                                Type type) {
  std::string words;
  std::vector<const Term *> operands;
  for (const auto &[name, meaning] : arguments) {
    words +=
        name + ' ' + meaning.keyword + ' ' + std::to_string(meaning.axes) + ';';
    append_range(operands, meaning.terms);
    operands.push_back(nullptr);
  }
  std::tuple key(&op, type, std::move(words), std::move(operands));
  if (auto known = expansions.find(key); known != expansions.end()) {
    obstacle = known->second.second;
    return known->second.first;
  }
  size_t numAssumptions = assumptions.size();
  const Term *term = expand(op, arguments, type);
  if (assumptions.size() == numAssumptions && op.resultTypes.size() == 1)
    expansions.try_emplace(std::move(key), term, obstacle);
  return term;
}

const Term *Builder::apply(const Op &op, const Meanings &arguments, Type type) {
  if (!isWellTyped(op, arguments, type))
    return fail(Why::Invalid, op.name);
  return isUpOp(op) ? expandOnce(op, arguments, type)
                    : primitive(op, arguments, type);
}

const Term *Builder::otherResult(const Term *first, unsigned number) {
  if (number == 0)
    return first;
  if (number < recurring.size() && first == recurring[0])
    return recurring[number];
  if (!first->is(Term::Kind::Op))
    return fail(Why::Unknown, "'resultOf' on a value of any op");
  Term term = *first;
  term.number = number;
  if (term.isOp("addui_extended"))
    term.type = Type::integer(1);
  return terms.get(std::move(term));
}

const Term *Builder::reduce(const Op &combiner, const Term *value,
                            const Term *init, unsigned axes) {
  Term term{
      Term::Kind::Reduce, value->type, withoutDialect(combiner), {value, init}};
  term.axes = axes;
  return terms.get(std::move(term));
}

const Term *Builder::alongAxes(Term::Kind kind, unsigned axes, Type type) {
  Term term{kind, type};
  term.axes = axes;
  return terms.get(std::move(term));
}

const Term *Builder::spliced(StringRef form, unsigned axes, const Term *first,
                             const Term *second) {
  std::string place = arrangementOf(form) == "Concat" ? "in the first piece"
                                                      : "at an even place";
  const Term *isFirst = terms.get(
      {Term::Kind::Input, Type::integer(1), place + std::string(axes, '\'')});
  return terms.op("select", first->type, {isFirst, first, second});
}

const Term *Builder::halfOf(StringRef form, unsigned axes, const Term *whole) {
  if (whole->isOp("select") &&
      whole == spliced(form, axes, whole->operands[1], whole->operands[2]))
    return whole->operands[1 + numberOfHalf(form)];
  if (whole->is(Term::Kind::Reduce) || whole->is(Term::Kind::Index))
    return fail(Why::Unknown, "'" + form + "' of a value along axes");
  Term half = *whole;
  if (half.is(Term::Kind::Input))
    half.name += "[" + std::to_string(numberOfHalf(form)) + "]";
  for (const Term *&operand : half.operands)
    if (operand = halfOf(form, axes, operand); !operand)
      return nullptr;
  return terms.get(std::move(half));
}

const Term *Builder::position(Type type) {
  Term term{Term::Kind::Input, type, "the position"};
  term.number = 1;
  return terms.get(term);
}

const Term *Builder::recurrence(ArrayRef<const Term *> sides) {
  Type boolean = Type::integer(1);
  auto choice = [&](const char *name, const Term *yes, const Term *no) {
    Term test{Term::Kind::Input, boolean, name};
    test.number = 1;
    return terms.op("select", yes->type, {terms.get(test), yes, no});
  };
  recurring.clear();
  for (; !sides.empty(); sides = sides.drop_front(3)) {
    const Term *sofar = sides[0], *start = sides[1], *next = sides[2];
    recurring.push_back(
        choice("at the start", start, choice("before a step", sofar, next)));
    // What starts at 0, and only ever moves to the position, is not past that.
    const Term *here = position(sofar->type);
    if (!sofar->type.isInteger() || !next->isOp("select") ||
        start != terms.integer(APInt(start->type.width, 0), start->type) ||
        !is_contained(next->operands, sofar) ||
        !is_contained(next->operands, here))
      continue;
    for (auto [low, high] : {std::pair(start, sofar), {sofar, here}})
      assumptions.push_back(terms.get(
          {Term::Kind::Same,
           boolean,
           "",
           {terms.get({Term::Kind::Op, boolean, "cmpi", {low, high}, "sle"}),
            terms.integer(APInt(1, 1), boolean)}}));
  }
  return recurring[0];
}
