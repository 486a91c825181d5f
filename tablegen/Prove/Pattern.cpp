// Makes terms of a pattern and its guards.

#include "Prove/Instance.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Node::Kind;
using Why = Obstacle::Kind;

namespace {

class PatternTerms {
public:
  PatternTerms(const NormalRule &rule, const Variant &variant,
               const Typing &typing, Builder &builder)
      : rule(rule), variant(variant), typing(typing), builder(builder),
        terms(builder.terms), values(variant.numPlaces),
        isStarted(variant.numPlaces), isReused(variant.numPlaces) {}

  std::optional<Instance> build();

private:
  std::vector<unsigned> reusedPlaces() const;
  void markReused(unsigned place);
  unsigned axesOf(const Node &name);
  const Term *input(unsigned place);
  std::optional<Meaning> attribute(const Use &use, Type type);
  unsigned requiredFlags(unsigned place) const;
  unsigned forbiddenFlags(unsigned place) const;
  const Term *op(const Part &part);
  const Term *flattened(const Part &part);
  const Term *literal(const Literal &literal, Type type);
  const Term *termOf(const Part &part);
  const Term *valueAt(unsigned place);
  const Term *number(const Node &node);
  void addGuard(const Node &node, bool isNegated);

  const NormalRule &rule;
  const Variant &variant;
  const Typing &typing;
  Builder &builder;
  Terms &terms;

  Instance instance;
  Meanings names;
  std::vector<const Term *> values;
  std::vector<bool> isStarted, isReused;
  std::set<std::string> inputNames;
  unsigned numAxisSets = 0;
};

} // namespace

/// Those of which the result takes the value, and not just the type.
std::vector<unsigned> PatternTerms::reusedPlaces() const {
  std::set<unsigned> used = {unsigned(rule.result.size() - 1)};
  for (const Instruction &instruction : rule.result)
    if (instruction.kind != Instruction::Kind::Limit)
      used.insert(instruction.operands.begin(), instruction.operands.end());
  std::vector<unsigned> places;
  for (unsigned index : used)
    if (rule.result[index].kind == Instruction::Kind::Bound)
      if (auto known = variant.places.find(
              rule.bindings[rule.result[index].binding].name);
          known != variant.places.end())
        places.push_back(known->second);
  return places;
}

void PatternTerms::markReused(unsigned place) {
  if (isReused[place])
    return;
  isReused[place] = true;
  for (const Part &part : variant.parts)
    if (part.place == place)
      for (unsigned operand : part.operands)
        markReused(operand);
}

unsigned PatternTerms::axesOf(const Node &name) {
  auto [entry, isNew] = names.try_emplace(name.name);
  if (isNew)
    entry->second.axes = numAxisSets++;
  return entry->second.axes;
}

const Term *PatternTerms::input(unsigned place) {
  // Fragments can have private names that are spelled alike.
  std::string name = displayName(variant.nameOf(place));
  while (!inputNames.insert(name).second)
    name += '\'';
  auto named = [&](const std::string &text) {
    return terms.get({Term::Kind::Input, typing[place], text});
  };
  // A tensor that is taken in halves is one of them, by the position.
  for (const Part &part : variant.parts)
    if (part.node->is(Kind::Half) && part.operands[0] == place)
      return builder.spliced(part.node->text, axesOf(part.node->children[1]),
                             named(name + "[0]"), named(name + "[1]"));
  return named(name);
}

std::optional<Meaning> PatternTerms::attribute(const Use &use, Type type) {
  const Node &node = *use.node;
  const OpArgument &argument = *use.argument;
  if (!node.is(Kind::Variable))
    return builder.attribute(argument, type, node.text,
                             node.is(Kind::Literal) ? &node.literal : nullptr);
  if (argument.sort == Sort::Axes)
    axesOf(node);
  if (!names.count(node.name)) {
    Term term{Term::Kind::Attribute, typeOfAttribute(argument, type),
              displayName(node.name)};
    while (!inputNames.insert(term.name).second)
      term.name += '\'';
    term.number = flagsIn(argument.name);
    if (term.number) {
      term.kind = Term::Kind::Flags;
      term.type = Type::integer(8);
    }
    names[node.name].terms = {terms.get(term)};
  }
  return names[node.name];
}

unsigned PatternTerms::requiredFlags(unsigned place) const {
  unsigned flags = 0;
  for (const Node *guard : variant.guards)
    if (guard->text == "hasFastMath" && guard->guard->isBuiltin &&
        variant.places.at(guard->children[0].name) == place)
      flags |= parseFlags(guard->children[1].text);
  return flags;
}

unsigned PatternTerms::forbiddenFlags(unsigned place) const {
  unsigned flags = 0;
  for (const Node *guard : variant.guards) {
    if (!guard->is(Kind::Not))
      continue;
    const Node &test = guard->children[0];
    if (test.text == "hasFastMath" && test.guard->isBuiltin &&
        variant.places.at(test.children[0].name) == place &&
        is_contained({"nnan", "ninf"}, StringRef(test.children[1].text)))
      flags |= parseFlags(test.children[1].text);
  }
  return flags;
}

const Term *PatternTerms::op(const Part &part) {
  const Op &op = *part.node->op;
  Type type = typing[part.place];
  Meanings arguments;
  std::set<std::string> named;
  for (const Use &use : part.uses) {
    const std::string &name = use.argument->name;
    named.insert(name);
    if (use.argument->sort == Sort::Operands && use.node->is(Kind::Variable))
      return builder.fail(Why::Unknown,
                          "the variadic group " + use.node->str());
    if (!use.argument->isAttribute()) {
      Meaning &operands = arguments[name];
      for (unsigned place : use.places)
        operands.terms.push_back(values[place]);
    } else if (!use.node->is(Kind::Absent)) {
      std::optional<Meaning> meaning = attribute(use, type);
      if (!meaning)
        return nullptr;
      arguments[name] = *meaning;
    }
  }
  unsigned required = requiredFlags(part.place);
  for (const OpArgument &argument : op.namedAttributes) {
    unsigned possible = flagsIn(argument.name);
    Term flags{Term::Kind::Flags, Type::integer(8), "flags of " + op.name};
    flags.bits = required & possible;
    required &= ~possible;
    // A flag that the pattern ignores only makes the source less defined,
    // unless the op lives on in the result.
    flags.number = isReused[part.place]
                       ? possible & ~Nsz & ~forbiddenFlags(part.place)
                       : 0;
    if ((!flags.number && flags.bits.isZero()) || !rule.source->isExact)
      continue;
    if (named.count(argument.name)) {
      if (!flags.bits.isZero())
        return builder.fail(Why::Unknown, "flags that are named and guarded");
      continue;
    }
    while (!inputNames.insert(flags.name).second)
      flags.name += '\'';
    arguments[argument.name].terms = {terms.get(flags)};
  }
  if (required)
    return builder.fail(Why::Declined);
  return builder.apply(op, arguments, type);
}

/// From left to right, except that divisors and subtracted terms come last.
const Term *PatternTerms::flattened(const Part &part) {
  bool isProduct = part.node->is(Kind::Product);
  Type type = typing[part.place];
  const Term *whole = nullptr;
  for (bool inverts : {false, true}) {
    for (auto [child, place] : zip(part.node->children, part.operands)) {
      if ((child.is(Kind::Over) || child.is(Kind::Minus)) != inverts)
        continue;
      if (inverts && !whole)
        whole = terms.real(isProduct ? 1 : -0.0, type);
      StringRef name =
          isProduct ? (inverts ? "divf" : "mulf") : (inverts ? "subf" : "addf");
      whole =
          whole ? terms.op(name, type, {whole, values[place]}) : values[place];
    }
  }
  return whole;
}

const Term *PatternTerms::literal(const Literal &literal, Type type) {
  if (!type.isFloat()) {
    const Term *term = terms.literal(literal, type);
    return term ? term : builder.fail(Why::Declined);
  }
  // No rounding may change a sign or make a NaN, and an integer allows none.
  const Term *term =
      terms.real(std::strtod(literal.text.c_str(), nullptr), type);
  double wanted = term->real, held = type.toDouble(term->bits);
  bool matches = std::isnan(wanted) || std::isnan(held)
                     ? std::isnan(wanted) == std::isnan(held)
                 : literal.isInteger || std::isinf(wanted)
                     ? held == wanted
                     : std::signbit(held) == std::signbit(wanted);
  return matches ? term : builder.fail(Why::Declined);
}

const Term *PatternTerms::termOf(const Part &part) {
  for (unsigned operand : part.operands)
    if (!valueAt(operand))
      return nullptr;
  const Node &node = *part.node;
  Type type = typing[part.place];
  if (node.isLimit()) {
    Type of = typing[variant.places.at(node.children[0].name)];
    const Term *limit = terms.limit(node.text, of, type);
    return limit ? limit : builder.fail(Why::Declined);
  }
  if (node.is(Kind::Index) && rule.source->isExact)
    return builder.position(type);
  if (node.is(Kind::Index))
    return builder.alongAxes(Term::Kind::Index, axesOf(node.children[0]), type);
  if (node.is(Kind::Rest) || node.is(Kind::Constant)) {
    const Term *rest = values[part.operands[0]];
    instance.conditions.push_back(
        terms.get({Term::Kind::Guard, Type::integer(1), "isConstant", {rest}}));
    return rest;
  }
  switch (node.kind) {
  case Kind::Literal:
    return literal(node.literal, type);
  case Kind::Op:
    return op(part);
  case Kind::Result:
    return builder.otherResult(values[part.operands[0]],
                               std::stoul(node.children[0].literal.text));
  case Kind::Reduce:
    return builder.reduce(*node.op, values[part.operands[0]],
                          values[part.operands[1]], axesOf(node.children[1]));
  case Kind::Recurrence:
    axesOf(node.children[0]);
    for (auto [i, carry] : enumerate(drop_begin(node.children)))
      builder.carried[displayName(carry.children[0].name)] =
          values[part.operands[3 * i]];
    return builder.recurrence(map_to_vector(
        part.operands, [&](unsigned place) { return values[place]; }));
  case Kind::Splice:
    return builder.spliced(node.text, axesOf(node.children[0]),
                           values[part.operands[0]], values[part.operands[1]]);
  case Kind::Half:
    return builder.halfOf(node.text, axesOf(node.children[1]),
                          values[part.operands[0]]);
  case Kind::Count:
    return builder.alongAxes(Term::Kind::Count, axesOf(node.children[0]), type);
  case Kind::Product:
  case Kind::Sum:
    return flattened(part);
  case Kind::Over:
  case Kind::Minus:
    return values[part.operands[0]];
  default:
    return builder.fail(Why::Unknown, "the form '" + node.text + "'");
  }
}

const Term *PatternTerms::valueAt(unsigned place) {
  // No value is its own operand.
  if (isStarted[place])
    return values[place] ? values[place] : builder.fail(Why::Declined);
  isStarted[place] = true;
  const Term *value = nullptr;
  for (const Part &part : variant.parts) {
    if (part.place != place)
      continue;
    const Term *term = termOf(part);
    if (!term)
      return nullptr;
    if (!value)
      value = term;
    if (term != value)
      instance.conditions.push_back(
          terms.get({Term::Kind::Same, Type::integer(1), "", {value, term}}));
  }
  return values[place] = value ? value : input(place);
}

const Term *PatternTerms::number(const Node &node) {
  Type wide = Type::integer(64);
  if (node.is(Kind::Literal))
    return terms.literal(node.literal,
                         node.literal.isInteger ? wide : Type::f64());
  if (node.is(Kind::Variable))
    return names.at(node.name).terms[0];
  if (!node.is(Kind::BitWidth))
    return terms.get({Term::Kind::Extent, wide, node.str()});
  Type type = names.at(node.children[0].name).terms[0]->type;
  return type.isIndex ? terms.real(NAN, Type::f64())
                      : terms.integer(APInt(64, type.width), wide);
}

static bool isSmallPower(const Term &exponent) {
  return exponent.is(Term::Kind::Constant) && exponent.type.isInteger() &&
         exponent.bits.ule(128);
}

void PatternTerms::addGuard(const Node &node, bool isNegated) {
  if (node.is(Kind::Not))
    return addGuard(node.children[0], !isNegated);
  StringRef name = node.guard->isBuiltin ? StringRef(node.text) : "";
  // These say nothing about the value of an element.
  if (is_contained({"hasStaticShape", "sameShape", "isOnlyUsedBy", "isSparse",
                    "isFilled", "isUsedOnce", "isResultUnused", "variesWithin"},
                   name))
    return;
  Term term{Term::Kind::Guard, Type::integer(1), node.text};
  term.isNegated = isNegated;
  if (name == "hasFastMath" &&
      (isNegated || variant.partAt(variant.places.at(node.children[0].name)))) {
    // The op has the flag by now. This tells the samples.
    term.number = isNegated ? 0 : parseFlags(node.children[1].text);
  } else if (name == "neverUnderflows" || name == "neverOverflows") {
    Type narrow = number(node.children[2])->type;
    term.operands = {number(node.children[1])};
    term.predicate = node.children[0].text;
    term.number = narrow.isInteger() ? narrow.width : 0;
  } else if (name == "variesOnlyAlong" || name == "isUniformAlong") {
    term.operands = {number(node.children[0])};
    term.axes = axesOf(node.children[1]);
  } else if (is_contained({"isConstant", "isNonzeroNumber", "equal", "less",
                           "lessOrEqual", "isPowerOfTwo", "isSum", "roundsTo"},
                          name) ||
             (name == "isScaledSum" &&
              isSmallPower(*number(node.children[1])))) {
    for (const Node &child : node.children)
      term.operands.push_back(number(child));
  } else {
    term.kind = Term::Kind::Opaque;
    term.number = instance.conditions.size();
  }
  instance.conditions.push_back(terms.get(term));
}

std::optional<Instance> PatternTerms::build() {
  builder.carried.clear();
  builder.recurring.clear();
  std::vector<unsigned> reused = reusedPlaces();
  for (unsigned place : reused)
    markReused(place);
  for (const auto &[name, keyword] : variant.cases)
    names[name].keyword = keyword;
  for (const std::string &name : variant.absent)
    names[name].isAbsent = true;
  for (unsigned place = 0; place < variant.numPlaces; ++place) {
    if (valueAt(place))
      continue;
    // What does not verify is never matched.
    if (builder.obstacle.kind == Why::Invalid)
      builder.fail(Why::Declined);
    return std::nullopt;
  }
  for (const auto &[name, place] : variant.places)
    names[name].terms = {values[place]};
  auto typeOf = [&](const std::string &name) -> std::optional<Type> {
    if (!variant.places.count(name))
      return std::nullopt;
    return typing[variant.places.at(name)];
  };
  for (const Node *guard : variant.guards)
    if (!decideByTypes(*guard, typeOf).has_value())
      addGuard(*guard, false);

  instance.sources = {values[0]};
  if (const Part *root = variant.partAt(0);
      root && root->node->is(Kind::Recurrence))
    instance.sources.assign(builder.recurring.begin(), builder.recurring.end());
  if (const Part *root = variant.partAt(0); root && root->node->is(Kind::Op))
    for (unsigned i = 1; i < root->node->op->resultTypes.size(); ++i)
      instance.sources.push_back(builder.otherResult(values[0], i));
  for (unsigned place : reused)
    instance.reused.push_back(values[place]);
  builder.assumptions.clear();
  instance.targets = builder.result(rule, names, typing[0]);
  append_range(instance.conditions, builder.assumptions);
  if (instance.targets.empty())
    return std::nullopt;
  if (isReused[0] || !llvm::equal(instance.sources, instance.targets,
                                  [](const Term *a, const Term *b) {
                                    return a->type == b->type;
                                  })) {
    builder.fail(Why::Declined);
    return std::nullopt;
  }
  return std::move(instance);
}

std::optional<Instance> proof::instantiate(const NormalRule &rule,
                                           const Variant &variant,
                                           const Typing &typing,
                                           Builder &builder) {
  return PatternTerms(rule, variant, typing, builder).build();
}
