#include "Prove/Typing.h"

#include "Prove/Candidates.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Node::Kind;
using TypeOf = function_ref<std::optional<Type>(const std::string &)>;

static std::optional<bool> compareWidths(const Node &guard, TypeOf typeOf) {
  SmallVector<double, 2> numbers;
  for (const Node &child : guard.children) {
    std::optional<Type> type = child.is(Kind::BitWidth)
                                   ? typeOf(child.children[0].name)
                                   : std::nullopt;
    if (child.is(Kind::Literal))
      numbers.push_back(std::strtod(child.literal.text.c_str(), nullptr));
    else if (type)
      numbers.push_back(type->isIndex ? NAN : double(type->width));
    else
      return std::nullopt;
  }
  int exponent = 0;
  return guard.text == "isPowerOfTwo" ? std::frexp(numbers[0], &exponent) == 0.5
         : guard.text == "equal"      ? numbers[0] == numbers[1]
         : guard.text == "less"       ? numbers[0] < numbers[1]
                                      : numbers[0] <= numbers[1];
}

std::optional<bool> proof::decideByTypes(const Node &guard, TypeOf typeOf) {
  if (guard.is(Kind::Not)) {
    std::optional<bool> holds = decideByTypes(guard.children[0], typeOf);
    return holds ? std::optional(!*holds) : std::nullopt;
  }
  if (!guard.guard->isBuiltin)
    return std::nullopt;
  StringRef name = guard.text;
  if (is_contained({"equal", "less", "lessOrEqual", "isPowerOfTwo"}, name))
    return compareWidths(guard, typeOf);

  SmallVector<Type, 2> types;
  for (auto [takes, child] : zip(guard.guard->arguments, guard.children)) {
    if (takes != Guard::Takes::Value)
      continue;
    std::optional<Type> type = typeOf(child.name);
    if (!type)
      return std::nullopt;
    types.push_back(*type);
  }
  if (name == "hasType")
    return types[0].name() == guard.children[1].text;
  if (name == "isFloat")
    return types[0].isFloat();
  if (name == "isInteger")
    return types[0].isInteger();
  if (name == "sameType")
    return types[0] == types[1];
  if (name == "isWiderBy")
    return !types[0].isIndex && !types[1].isIndex &&
           types[0].width >=
               types[1].width + std::stoll(guard.children[0].literal.text);
  if (name == "holdsIntegersOf")
    return types[1].isInteger() && types[0].holds(types[1]);
  if (name == "holdsFloatsOf")
    return types[1].isFloat() && types[0].holds(types[1]);
  return std::nullopt;
}

namespace {

/// Places that must agree form a class. A search gives each class a type in
/// turn, and backs up as soon as a cast or a guard objects.
class Search {
public:
  Search(const Variant &variant, const Library &library);
  void requireOneOf(const std::set<Type> &rare);
  /// The first ones, in a random order if there is a `shuffler`.
  std::vector<Typing> find(size_t most, std::mt19937 *shuffler = nullptr);

private:
  void constrainOp(const Part &part);
  void constrain(const Part &part);
  bool isConsistent(unsigned newest) const;
  void extend();

  const Variant &variant;
  const Library &library;
  IntEqClasses classes;
  /// For each place, its TypeClasses, and its type if only one is possible.
  std::vector<unsigned> allowed;
  std::vector<std::optional<Type>> fixed;
  std::vector<bool> refusesIndex;
  std::set<Type> usual;
  std::vector<Type> candidates;
  bool needsRareType = false;

  size_t limit = 0;
  std::mt19937 *random = nullptr;
  std::vector<Type> chosen;
  std::vector<Typing> found;
};

} // namespace

Search::Search(const Variant &variant, const Library &library)
    : variant(variant), library(library), classes(variant.numPlaces),
      allowed(variant.numPlaces, AnyType), fixed(variant.numPlaces),
      refusesIndex(variant.numPlaces), usual(usualTypesOf(variant)),
      candidates(usual.begin(), usual.end()) {
  for (const Part &part : variant.parts)
    constrain(part);
  classes.compress();
}

void Search::constrainOp(const Part &part) {
  const Op &op = *part.node->op;
  allowed[part.place] &= op.resultTypes[0];
  if (op.isComparison)
    fixed[part.place] = Type::integer(1);
  if (op.name == "arith.select")
    fixed[part.operands[0]] = Type::integer(1);
  refusesIndex[part.place] =
      refusesIndex[part.place] || library.refusesIndex(op, "");
  for (const Use &use : part.uses)
    for (unsigned place : use.places) {
      allowed[place] &= use.argument->types;
      refusesIndex[place] =
          refusesIndex[place] || library.refusesIndex(op, use.argument->name);
    }
  for (const Tie &tie : library.tiesOf(op)) {
    SmallVector<unsigned> places;
    if (is_contained(tie, ""))
      places.push_back(part.place);
    for (const Use &use : part.uses)
      if (is_contained(tie, use.argument->name))
        append_range(places, use.places);
    for (unsigned place : places)
      classes.join(places[0], place);
  }
}

void Search::constrain(const Part &part) {
  const Node &node = *part.node;
  if (node.is(Kind::Op))
    return constrainOp(part);
  if (node.is(Kind::Index))
    fixed[part.place] =
        any_of(variant.parts,
               [](const Part &each) { return each.node->is(Kind::Recurrence); })
            ? Type::integer(32)
            : Type::index();
  if (node.is(Kind::Recurrence)) {
    classes.join(part.place, part.operands[0]);
    for (auto [i, operand] : enumerate(part.operands))
      classes.join(part.operands[i - i % 3], operand);
    return;
  }
  if (node.is(Kind::Reduce))
    allowed[part.place] &= node.op->resultTypes[0];
  if (node.is(Kind::Product) || node.is(Kind::Sum))
    allowed[part.place] &= Floats;
  if (node.is(Kind::Result) && node.children[0].literal.text == "1" &&
      node.children[1].text == "Arith_AddUIExtendedOp") {
    fixed[part.place] = Type::integer(1);
    return;
  }
  for (unsigned operand : part.operands)
    classes.join(part.place, operand);
}

bool Search::isConsistent(unsigned newest) const {
  Type type = chosen[newest];
  // A target has one width of index.
  if (type.isIndex && any_of(chosen, [&](Type other) {
        return other.isIndex && other != type;
      }))
    return false;
  for (unsigned place = 0; place < variant.numPlaces; ++place)
    if (classes[place] == newest &&
        (!type.isIn(allowed[place]) || (type.isIndex && refusesIndex[place]) ||
         fixed[place].value_or(type) != type))
      return false;
  for (const Part &part : variant.parts) {
    if (!part.node->is(Kind::Op) || !part.node->op->isCast)
      continue;
    unsigned from = classes[part.operands[0]], to = classes[part.place];
    if (std::max(from, to) == newest &&
        !canCast(part.node->op->name, chosen[from], chosen[to]))
      return false;
  }
  auto typeOf = [&](const std::string &name) -> std::optional<Type> {
    auto place = variant.places.find(name);
    if (place == variant.places.end() || classes[place->second] > newest)
      return std::nullopt;
    return chosen[classes[place->second]];
  };
  return all_of(variant.guards, [&](const Node *guard) {
    return decideByTypes(*guard, typeOf).value_or(true);
  });
}

void Search::extend() {
  if (chosen.size() == classes.getNumClasses()) {
    if (needsRareType &&
        all_of(chosen, [&](Type type) { return usual.count(type); }))
      return;
    Typing &typing = found.emplace_back();
    for (unsigned place = 0; place < variant.numPlaces; ++place)
      typing.push_back(chosen[classes[place]]);
    return;
  }
  std::vector<Type> order = candidates;
  if (random)
    llvm::shuffle(order.begin(), order.end(), *random);
  for (Type type : order) {
    if (found.size() == limit)
      return;
    chosen.push_back(type);
    if (isConsistent(chosen.size() - 1))
      extend();
    chosen.pop_back();
  }
}

void Search::requireOneOf(const std::set<Type> &rare) {
  needsRareType = true;
  for (Type type : rare)
    if (!usual.count(type))
      candidates.push_back(type);
}

std::vector<Typing> Search::find(size_t most, std::mt19937 *shuffler) {
  limit = most;
  random = shuffler;
  extend();
  return std::exchange(found, {});
}

std::vector<Typing> proof::typingsOf(const Variant &variant,
                                     const Library &library) {
  return Search(variant, library).find(SIZE_MAX);
}

std::vector<Typing> proof::rareTypingsOf(const Variant &variant,
                                         const Library &library,
                                         const std::set<Type> &rare,
                                         size_t limit, std::mt19937 *random) {
  Search search(variant, library);
  search.requireOneOf(rare);
  return search.find(limit, random);
}
