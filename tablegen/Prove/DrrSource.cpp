// The source of a DRR pattern as terms, and its constraints as assumptions.

#include "Prove/DrrInstance.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using drr::Expression;
using Kind = Expression::Kind;

/// A constraint that is decided on one of these holds for all of its kind.
constexpr std::array<StringLiteral, 5> allShapes = {
    "", "vector<4x", "tensor<4x", "tensor<?x", "tensor<*x"};

static bool askTheSame(const drr::Term &a, const drr::Term &b) {
  return a.kind == b.kind && a.op == b.op && a.native == b.native &&
         a.constraint == b.constraint &&
         llvm::equal(a.children, b.children, askTheSame);
}

unsigned DrrSource::add(const drr::Term &term, Odometer &orders) {
  unsigned place = written.size();
  if (term.is(drr::Term::Kind::Leaf) && !term.name.empty())
    place = variant.places.try_emplace(term.name, place).first->second;
  written.resize(variant.numPlaces =
                     std::max<size_t>(written.size(), place + 1));
  written[place].push_back(&term);
  if (!term.op)
    return place;
  variant.places[term.symbol] = place;
  Node &node = *variant.unlisted.emplace_back(std::make_shared<Node>());
  node.kind = Node::Kind::Op;
  node.op = term.op->op;
  Part part{&node, place};
  auto addOperand = [&](const drr::Term &operand, const drr::Term &standsFor) {
    part.operands.push_back(add(operand, orders));
    part.uses.push_back({standsFor.argument, &node, {part.operands.back()}});
    for (const OpArgument &argument : node.op->arguments)
      if (argument.name == standsFor.argument->name)
        part.uses.back().argument = &argument;
  };
  for (const drr::Term &child : term.children) {
    if (child.is(drr::Term::Kind::Either)) {
      // DRR keeps the first order that fits.
      unsigned swap =
          orders.pick(askTheSame(child.children[0], child.children[1]) ? 1 : 2);
      for (unsigned side : {0, 1})
        addOperand(child.children[side ^ swap], child.children[side]);
      if (swap && all_of(child.children, [](const drr::Term &side) {
            return side.is(drr::Term::Kind::Leaf);
          }))
        swaps.push_back(
            {&child, {part.operands.end()[-2], part.operands.back()}});
    } else if (!child.argument->isAttribute()) {
      addOperand(child, child);
    }
  }
  variant.parts.push_back(std::move(part));
  return place;
}

DrrSource::DrrSource(const drr::Pattern &pattern, Odometer &orders)
    : pattern(pattern) {
  add(pattern.source, orders);
  for (const drr::Term &result : pattern.results)
    result.walk([&](const drr::Term &term) {
      mentioned.insert(drr::Reference(term.name).name);
    });
  for (const drr::Condition &condition : pattern.conditions) {
    mentioned.insert(condition.self);
    mentioned.insert(condition.names.begin(), condition.names.end());
  }
  mentioned.erase("");
}

Expression DrrTerms::pickAttribute(const drr::Term &written, Odometer &picks) {
  const drr::Argument &argument = *written.argument;
  const Enum *enumeration = argument.enumeration;
  bool areFlags = enumeration && flagsIn(argument.name);
  if (argument.arity == drr::Arity::Optional && picks.pick(2) == 0)
    return {Kind::Name, "nullptr"};
  if (argument.name == "isExact")
    return {Kind::Attribute, "", {}, "unit"};
  if (areFlags)
    return {Kind::Variable,
            written.name.empty()
                ? argument.name + " " + utostr(attributes.size())
                : "$" + written.name,
            {},
            "",
            enumeration};
  if (!enumeration)
    return {};
  return drr::caseOf(
      *enumeration,
      enumeration->cases[picks.pick(enumeration->cases.size())].value);
}

bool DrrTerms::pickShapesAndCases(Odometer &picks) {
  std::vector<std::optional<std::string>> picked(typing.size());
  picked[0] = allShapes[picks.pick(allShapes.size())].str();
  // Users come after their operands.
  for (const Part &part : reverse(source.variant.parts)) {
    for (const Use &use : part.uses) {
      std::string shape = picked[part.place].value_or("");
      if (use.argument->name == "condition" && !shape.empty() && picks.pick(2))
        shape = "";
      if (std::exchange(picked[use.places[0]], shape).value_or(shape) != shape)
        return false;
    }
  }
  for (auto [place, all] : enumerate(source.written)) {
    shapes.push_back(picked[place].value_or(""));
    const drr::Term &term = *all[0];
    Expression value{
        Kind::Value, "#" + utostr(place), {}, typing[place].name()};
    value.shape = shapes.back();
    for (const drr::Term *each : all)
      symbols[each->symbol] = value;
    for (const drr::Term &child : term.children) {
      bool isConstant = term.native || term.op->op->name == "arith.constant";
      if (!isConstant && (!child.argument || !child.argument->isAttribute()))
        continue;
      if (isConstant && !drr::isStatic(value.shape))
        return false;
      value.kind = Kind::Variable;
      Expression attribute = isConstant ? value : pickAttribute(child, picks);
      symbols[child.symbol] = attributes[&child] = attribute;
    }
  }
  values.resize(typing.size());
  return true;
}

bool DrrTerms::assumeConstraints() {
  auto holds = [&](const drr::Constraint *constraint, const Expression &self,
                   ArrayRef<Expression> arguments = {}) {
    return !constraint ||
           assume(drr::fold(constraint->expression, self, arguments),
                  *constraint);
  };
  auto typeAt = [&](unsigned place) {
    Expression type{Kind::Type, typing[place].name()};
    type.shape = shapes[place];
    return type;
  };
  auto fits = [&](const drr::Term &leaf, unsigned place) {
    return !leaf.constraint ||
           drr::truthOf(
               drr::fold(leaf.constraint->expression, typeAt(place))) == true;
  };
  // The second order is tried only if the first does not fit.
  for (const auto &[either, places] : source.swaps)
    if (fits(either->children[0], places[0]) &&
        fits(either->children[1], places[1]))
      return false;
  for (auto [place, all] : enumerate(source.written)) {
    for (const drr::Term *term : all) {
      if (!holds(term->constraint, typeAt(place)))
        return false;
      for (const drr::Term &child : term->children) {
        auto found = attributes.find(&child);
        if (found != attributes.end() &&
            ((term->op && found->second.isNull() && child.needsAttribute()) ||
             !holds(child.constraint, found->second)))
          return false;
      }
    }
  }
  return all_of(pattern.conditions, [&](const drr::Condition &condition) {
    auto arguments =
        map_to_vector(condition.names, [&](const std::string &name) {
          return expressionFor(name);
        });
    return holds(condition.constraint,
                 condition.constraint->on == drr::Constraint::On::Type
                     ? drr::typeOf(arguments[0])
                     : expressionFor(condition.self),
                 arguments);
  });
}

/// Nothing if `given` cannot be read, and no terms or keyword if it is absent.
std::optional<Meaning> DrrTerms::attribute(const drr::Argument &argument,
                                           const Expression &given) {
  const Enum *enumeration = argument.enumeration;
  if (given.isNull() && argument.name != "predicate")
    return Meaning{{}, "", 0, /*isAbsent=*/true};
  if (argument.name == "isExact" && given.type == "unit")
    return Meaning{{terms.integer(APInt(8, Exact), Type::integer(8))}};
  if (enumeration && flagsIn(argument.name)) {
    const Term *set = flags(given, argument);
    return set ? std::optional(Meaning{{set}}) : std::nullopt;
  }
  if (!enumeration || !given.enumeration ||
      given.enumeration->cppType != enumeration->cppType)
    return std::nullopt;
  for (const EnumCase &each : enumeration->cases)
    if (each.value ==
        (given.is(Kind::Case) ? given.number : drr::integerIn(given)))
      return Meaning{{}, each.keyword};
  return std::nullopt;
}

/// Null if it has no meaning.
const Term *DrrTerms::valueAt(unsigned place) {
  if (values[place])
    return values[place];
  const drr::Term &written = *source.written[place][0];
  if (!written.op || written.op->op->name == "arith.constant") {
    bool isInput = written.children.empty();
    const std::string &name = isInput ? written.name : written.children[0].name;
    return values[place] =
               terms.get({isInput ? Term::Kind::Input : Term::Kind::Attribute,
                          typing[place],
                          "$" + (name.empty() ? "_" + utostr(place) : name)});
  }
  Meanings arguments;
  for (const Use &use : source.variant.partAt(place)->uses) {
    const Term *operand = valueAt(use.places[0]);
    if (!operand)
      return nullptr;
    arguments[use.argument->name].terms = {operand};
  }
  // A flag that nothing reads only makes the source less defined, unless the op
  // lives on in the result.
  bool mayLiveOn = any_of(source.variant.places, [&](const auto &named) {
    return named.second != 0 && source.written[named.second][0]->op &&
           source.mentioned.count(named.first);
  });
  for (const drr::Term &child : written.children) {
    auto found = attributes.find(&child);
    if (found == attributes.end())
      continue;
    const Expression &given = found->second;
    if (given.is(Kind::Variable) && !mayLiveOn && !leaves.count(given.text) &&
        !source.mentioned.count(child.name))
      continue;
    std::optional<Meaning> meaning = attribute(*child.argument, given);
    if (!meaning)
      return builder.fail(Obstacle::Kind::Unknown,
                          "'" + child.argument->name + "' of '" +
                              written.op->op->name + "'");
    if (!meaning->isAbsent)
      arguments[child.argument->name] = *meaning;
  }
  return values[place] =
             builder.apply(*written.op->op, arguments, typing[place]);
}

bool DrrTerms::buildSource() {
  const Term *root = valueAt(0);
  if (!root)
    return builder.obstacle.kind == Obstacle::Kind::Unknown &&
           giveUp("it uses " + builder.obstacle.what);
  for (unsigned i = 0; i < pattern.source.op->results.size(); ++i)
    roots.push_back({builder.otherResult(root, i), shapes[0]});
  for (const drr::Snippet *snippet : unreadConditions)
    findings.unread.insert(snippet);
  return true;
}

std::string DrrTerms::spellSource(bool showsTypes) const {
  std::function<std::string(unsigned)> spell = [&](unsigned place) {
    const drr::Term &written = *source.written[place][0];
    const Part *part = source.variant.partAt(place);
    if (!part || part->operands.empty())
      return written.str();
    SmallVector<std::string> arguments;
    for (const drr::Term &child : written.children)
      if (auto found = attributes.find(&child);
          found != attributes.end() && found->second.is(Kind::Case))
        arguments.push_back('"' + found->second.text + '"');
    for (unsigned operand : part->operands)
      arguments.push_back(spell(operand));
    return "(" + written.text + " " + join(arguments, ", ") +
           (written.op->op->isCast && showsTypes ? " to " + typing[place].str()
                                                 : "") +
           ")";
  };
  return spell(0);
}
