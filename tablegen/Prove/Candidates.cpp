#include "Prove/Candidates.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Node::Kind;

/// No larger number is taken for a width.
constexpr int64_t maxWidth = 1024;

static void addWidthsAround(int64_t middle, std::set<Type> &types) {
  if (middle < 0 || middle > maxWidth)
    return;
  for (int64_t width = std::max<int64_t>(middle - 1, 1); width <= middle + 1;
       ++width)
    types.insert(Type::integer(width));
}

/// A rule for i24 only is checked in i24, and one for fewer than 12 bits in
/// i11.
static void addTypesNamedBy(const Node &guard, std::set<Type> &types) {
  bool isAboutWidth = any_of(
      guard.children, [](const Node &each) { return each.is(Kind::BitWidth); });
  for (const Node &child : guard.children) {
    if (guard.is(Kind::Not))
      addTypesNamedBy(child, types);
    if (child.is(Kind::String))
      if (std::optional<Type> type = Type::parse(child.text))
        types.insert(*type);
    if (isAboutWidth && child.literal.isInteger)
      addWidthsAround(std::stoll(child.literal.text), types);
  }
}

std::set<Type> proof::usualTypesOf(const Variant &variant) {
  std::set<Type> types = {Type::f16(), Type::bf16(), Type::f32(), Type::f64()};
  // i7 and i9 are next to i8, where a guard on spare bits is tight.
  for (unsigned width : {1, 7, 8, 9, 16, 32, 64})
    types.insert(Type::integer(width));
  for (const Part &part : variant.parts)
    if (part.node->is(Kind::Index) ||
        (part.node->op &&
         StringRef(part.node->op->name).starts_with("arith.index_cast")))
      types.insert(Type::index());
  for (const Node *guard : variant.guards)
    addTypesNamedBy(*guard, types);
  return types;
}

namespace {

/// What in a rule can tell one width from the next.
struct Hints {
  std::set<std::string> ops;
  std::set<double> numbers;
  std::set<int64_t> spareBits;
  bool readsWidths = false;

  void addFrom(const Node &node) {
    if (node.op)
      ops.insert(node.op->name);
    readsWidths |= node.is(Kind::BitWidth);
    if (node.is(Kind::Guard) && node.text == "isWiderBy" &&
        node.guard->isBuiltin)
      spareBits.insert(std::stoll(node.children[0].literal.text));
    if (node.is(Kind::Literal))
      if (double number = std::strtod(node.literal.text.c_str(), nullptr);
          std::isnormal(number) && number == std::trunc(number))
        numbers.insert(std::abs(number));
    for (const Node &child : node.children)
      addFrom(child);
  }

  bool hasAny(ArrayRef<const char *> names) const {
    return any_of(names, [&](const char *name) { return ops.count(name); });
  }
};

} // namespace

std::set<Type> proof::rareTypesOf(const Rule &rule) {
  std::vector<Type> floats = Type::floats();
  std::set<Type> types(floats.begin(), floats.end());
  types.insert({Type::index(32), Type::index(64)});
  for (unsigned width : {2, 3, 4, 24, 33, 65, 128})
    types.insert(Type::integer(width));

  Hints hints;
  hints.addFrom(rule.pattern);
  hints.addFrom(rule.result);
  // No solver gets through the rounding of 113 digits.
  if (hints.hasAny({"arith.addf", "arith.subf", "arith.mulf", "arith.divf",
                    "math.sqrt", "math.fma"}))
    types.erase(*Type::parse("f128"));
  bool countsBits = hints.hasAny({"math.ctlz", "math.cttz", "math.ctpop"});
  bool hasPositions =
      countsBits || hints.readsWidths ||
      hints.hasAny({"arith.shli", "arith.shrsi", "arith.shrui"});
  for (double number : hints.numbers) {
    // Where it begins to fit as an unsigned number, and as a signed one.
    addWidthsAround(std::ilogb(number) + 1, types);
    if (hasPositions && number < maxWidth) {
      addWidthsAround(int64_t(number) + 1, types);
      types.insert(Type::integer(2 * unsigned(number)));
    }
  }
  for (int64_t bits : hints.spareBits)
    addWidthsAround(8 + std::min(bits, maxWidth), types);
  // Its count of bits no longer fits in a byte.
  if (countsBits)
    types.insert(Type::integer(256));
  if (hints.hasAny({"arith.sitofp", "arith.uitofp", "arith.fptosi",
                    "arith.fptoui", "up.cast_sat"}))
    for (Type type : floats)
      if (type.width <= 32)
        types.insert(
            {Type::integer(type.precision), Type::integer(type.precision + 1)});
  if (hints.hasAny({"arith.bitcast"}))
    for (Type type : floats)
      types.insert(Type::integer(type.width));
  return types;
}
