#include "Prove/Variant.h"

#include "Normalize/Passes.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

#include <random>

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Node::Kind;

const Part *Variant::partAt(unsigned place) const {
  auto found =
      find_if(parts, [&](const Part &part) { return part.place == place; });
  return found == parts.end() ? nullptr : &*found;
}

std::string Variant::nameOf(unsigned place) const {
  std::string shortest;
  auto cost = [](StringRef name) {
    return std::pair(name.contains('.'), name.size());
  };
  for (const auto &[name, its] : places)
    if (its == place && (shortest.empty() || cost(name) < cost(shortest)))
      shortest = name;
  return shortest;
}

std::string proof::findUnknownForm(const Node &node) {
  static constexpr Kind known[] = {
      Kind::Variable,    Kind::Literal,    Kind::String,     Kind::Op,
      Kind::Guard,       Kind::Then,       Kind::OneOf,      Kind::Where,
      Kind::Not,         Kind::With,       Kind::Product,    Kind::Over,
      Kind::Sum,         Kind::Minus,      Kind::Attr,       Kind::Absent,
      Kind::Variadic,    Kind::Result,     Kind::Results,    Kind::Rank,
      Kind::Dim,         Kind::BitWidth,   Kind::Constant,   Kind::ValueOf,
      Kind::Reduce,      Kind::Count,      Kind::SignedMin,  Kind::SignedMax,
      Kind::UnsignedMax, Kind::Same,       Kind::Along,      Kind::TypeOf,
      Kind::TwiceAsWide, Kind::AtLeastF32, Kind::Index,      Kind::Rest,
      Kind::Element,     Kind::Etc,        Kind::AnyOperand, Kind::Type,
      Kind::Splice,      Kind::Half,       Kind::Without,    Kind::Regrouped,
      Kind::Recurrence,  Kind::Carry};
  if (node.is(Kind::Hook))
    return "the C++ hook '" + node.text + "'";
  if (!is_contained(known, node.kind))
    return "the form '" + node.text + "'";
  for (const Node &child : node.children)
    if (std::string found = findUnknownForm(child); !found.empty())
      return found;
  return "";
}

namespace {

/// Counts through all sequences of choices. Later choices may depend on earlier
/// ones.
class Odometer {
public:
  unsigned choose(unsigned options) {
    if (position == wheels.size())
      wheels.push_back({0, options});
    return wheels[position++].chosen;
  }

  bool advance() {
    position = 0;
    while (!wheels.empty() && ++wheels.back().chosen == wheels.back().options)
      wheels.pop_back();
    return !wheels.empty();
  }

private:
  struct Wheel {
    unsigned chosen, options;
  };
  std::vector<Wheel> wheels;
  size_t position = 0;
};

class VariantBuilder {
public:
  explicit VariantBuilder(function_ref<unsigned(unsigned)> choose)
      : choose(choose) {}

  /// Nothing if the choices contradict each other.
  std::optional<Variant> build(const Node &pattern);

private:
  unsigned newPlace() {
    equal.grow(variant.numPlaces + 1);
    return variant.numPlaces++;
  }
  unsigned placeOf(const std::string &name) {
    auto known = variant.places.find(name);
    return known != variant.places.end() ? known->second
                                         : variant.places[name] = newPlace();
  }
  unsigned visitOperand(const Node &node) {
    unsigned place = newPlace();
    visit(node, place);
    return place;
  }
  void addUnlisted(const Op &op, OpArguments &arguments);
  void visitArguments(Part &part);
  void visit(const Node &node, unsigned place);
  bool mergeTwoOps();
  void mergePlaces();

  /// Picks one of so many options.
  function_ref<unsigned(unsigned)> choose;
  Variant variant;
  IntEqClasses equal;
  std::map<std::string, const Enum *> enums;
  /// Pairs of nodes that must give one enum case.
  std::vector<std::pair<const Node *, const Node *>> equalCases;
  bool isPossible = true;
};

} // namespace

void VariantBuilder::addUnlisted(const Op &op, OpArguments &arguments) {
  for (const OpArgument &argument :
       concat<const OpArgument>(op.arguments, op.namedAttributes)) {
    bool matters = argument.presence == OpArgument::Presence::Required ||
                   argument.sort == Sort::Case;
    if (!matters || arguments.given(argument))
      continue;
    variant.unlisted.push_back(std::make_shared<Node>(
        variable("_.etc" + std::to_string(variant.unlisted.size()))));
    arguments.matched.push_back({variant.unlisted.back().get(), &argument});
  }
}

void VariantBuilder::visitArguments(Part &part) {
  OpArguments arguments = pairArguments(*part.node);
  if (arguments.rest)
    addUnlisted(*part.node->op, arguments);
  for (auto [node, argument] : arguments.matched) {
    Use use{argument, node};
    if (argument->sort == Sort::Value)
      use.places = {visitOperand(*node)};
    else if (argument->sort == Sort::Operands)
      for (const Node &child : node->children)
        use.places.push_back(visitOperand(child));
    else if (argument->sort == Sort::Case && node->is(Kind::Variable))
      enums[node->name] = argument->enumeration;
    append_range(part.operands, use.places);
    part.uses.push_back(use);
  }
  if (arguments.rest && arguments.rest->is(Kind::AnyOperand) &&
      !part.operands.empty())
    visit(arguments.rest->children[0],
          part.operands[choose(part.operands.size())]);
}

void VariantBuilder::visit(const Node &node, unsigned place) {
  if (!node.name.empty())
    equal.join(placeOf(node.name), place);
  const std::vector<Node> &children = node.children;
  Part part{&node, place};
  switch (node.kind) {
  case Kind::Element:
  case Kind::Regrouped:
    return visit(children[0], place);
  case Kind::Without:
    variant.absent.push_back(children[0].name);
    return visit(children[1], place);
  case Kind::Rest:
  case Kind::Constant:
  case Kind::Half:
    part.operands = {visitOperand(children[0])};
    break;
  case Kind::Splice:
    part.operands = {visitOperand(children[1]), visitOperand(children[2])};
    break;
  case Kind::Recurrence:
    for (const Node &carry : drop_begin(children))
      for (const Node &side : carry.children)
        part.operands.push_back(visitOperand(side));
    break;
  case Kind::Variable:
    return;
  case Kind::OneOf:
    return visit(children[choose(children.size())], place);
  case Kind::Then:
    visit(children[0], place);
    return visit(children[2], placeOf(children[1].name));
  case Kind::Where:
    append_range(variant.guards, make_pointer_range(drop_begin(children)));
    return visit(children[0], place);
  case Kind::With:
    isPossible &= variant.cases.try_emplace(children[0].name, children[1].text)
                      .first->second == children[1].text;
    return visit(children[2], place);
  case Kind::Op:
    visitArguments(part);
    break;
  case Kind::Result:
    part.operands = {visitOperand(children[1])};
    break;
  case Kind::Reduce:
    part.operands = {visitOperand(children[0]), visitOperand(children[2])};
    break;
  case Kind::Product:
  case Kind::Sum:
  case Kind::Over:
  case Kind::Minus:
    for (const Node &child : children)
      part.operands.push_back(visitOperand(child));
    break;
  default:
    break;
  }
  variant.parts.push_back(std::move(part));
}

static bool isBlank(const Part &part) {
  return all_of(part.uses, [](const Use &use) {
    return use.node->is(Kind::Variable) && use.node->name[0] == '_';
  });
}

/// A compare may match mirrored and a select negated, so that the operands of
/// two of them need not pair up.
static bool hasOtherSpellings(const Part &part) {
  return !isBlank(part) &&
         is_contained({"arith.select", "arith.cmpi", "arith.cmpf"},
                      StringRef(part.node->op->name));
}

/// Two ops at one place are one op, with the same operands and cases. Returns
/// whether there was such a pair.
bool VariantBuilder::mergeTwoOps() {
  auto useOf = [](const Part &part, const OpArgument *argument) {
    auto found = find_if(
        part.uses, [&](const Use &use) { return use.argument == argument; });
    return found == part.uses.end() ? nullptr : &*found;
  };
  for (const Part &extra : variant.parts) {
    for (const Part &kept : variant.parts) {
      if (&kept == &extra || !kept.node->is(Kind::Op) ||
          !extra.node->is(Kind::Op) ||
          equal.findLeader(kept.place) != equal.findLeader(extra.place))
        continue;
      if (kept.node->op != extra.node->op ||
          kept.operands.size() != extra.operands.size())
        return isPossible = false;
      if (hasOtherSpellings(extra) ||
          (hasOtherSpellings(kept) && !isBlank(extra)))
        continue;
      if (any_of(extra.uses, [&](const Use &use) {
            return use.argument->isAttribute() &&
                   (use.argument->sort != Sort::Case ||
                    use.node->is(Kind::Absent) || !useOf(kept, use.argument));
          }))
        continue;
      for (const Use &use : extra.uses)
        if (use.argument->isAttribute())
          equalCases.emplace_back(use.node, useOf(kept, use.argument)->node);
      unsigned swaps = kept.node->op->isCommutative ? choose(2) : 0;
      for (auto [i, operand] : enumerate(extra.operands))
        equal.join(operand, kept.operands[i ^ swaps]);
      variant.parts.erase(variant.parts.begin() +
                          (&extra - variant.parts.data()));
      return true;
    }
  }
  return false;
}

void VariantBuilder::mergePlaces() {
  equal.compress();
  variant.numPlaces = equal.getNumClasses();
  for (auto &[name, place] : variant.places)
    place = equal[place];
  for (Part &part : variant.parts) {
    part.place = equal[part.place];
    for (unsigned &place : part.operands)
      place = equal[place];
    for (Use &use : part.uses)
      for (unsigned &place : use.places)
        place = equal[place];
  }
}

std::optional<Variant> VariantBuilder::build(const Node &pattern) {
  visitOperand(pattern);
  while (mergeTwoOps()) {
  }
  if (!isPossible)
    return std::nullopt;
  for (const auto &[name, enumeration] : enums)
    if (!variant.cases.count(name))
      variant.cases[name] =
          enumeration->cases[choose(enumeration->cases.size())].keyword;
  auto caseOf = [&](const Node *node) {
    return node->is(Kind::Variable) ? variant.cases.at(node->name) : node->text;
  };
  for (auto [a, b] : equalCases)
    if (caseOf(a) != caseOf(b))
      return std::nullopt;
  mergePlaces();
  return std::move(variant);
}

std::optional<std::vector<Variant>> proof::variantsOf(const Node &pattern,
                                                      unsigned limit) {
  std::vector<Variant> variants;
  Odometer choices;
  auto choose = [&](unsigned options) { return choices.choose(options); };
  unsigned tried = 0;
  do {
    // A contradiction costs time too, but no memory.
    if (variants.size() == limit || ++tried > 16 * limit)
      return std::nullopt;
    if (std::optional<Variant> variant = VariantBuilder(choose).build(pattern))
      variants.push_back(std::move(*variant));
  } while (choices.advance());
  return variants;
}

std::vector<Variant> proof::someVariantsOf(const Node &pattern,
                                           unsigned tries) {
  std::vector<Variant> variants;
  std::mt19937 random;
  auto choose = [&](unsigned options) { return unsigned(random() % options); };
  for (unsigned i = 0; i < tries; ++i)
    if (std::optional<Variant> variant = VariantBuilder(choose).build(pattern))
      variants.push_back(std::move(*variant));
  return variants;
}
