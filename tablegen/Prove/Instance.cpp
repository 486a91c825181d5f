#include "Prove/Instance.h"

#include "Normalize/Passes.h"
#include "Prove/Candidates.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;

constexpr unsigned maxVariants = 200000;
/// From so many pairs of a variant and a typing with a rare type, some are
/// drawn.
constexpr size_t maxRarePairs = 16384, numRareDraws = 1024;
/// A measurement takes samples anyway, so past these it draws.
constexpr unsigned maxMeasuredVariants = 1000, maxMeasuredTypings = 16,
                   maxMeasuredInstances = 400;

/// Keeps at most `size` elements, in their order. Returns whether any went.
template <typename T>
static bool thin(std::vector<T> &all, size_t size, std::mt19937 &random) {
  std::vector<T> kept;
  for (size_t i = 0; i < all.size(); ++i)
    if (random() % (all.size() - i) < size - kept.size())
      kept.push_back(std::move(all[i]));
  bool isThinned = kept.size() < all.size();
  all = std::move(kept);
  return isThinned;
}

std::vector<const Term *> Instance::allTerms() const {
  return termsBelow(
      to_vector(concat<const Term *const>(sources, targets, conditions)));
}

std::string Instance::types() const {
  SmallVector<std::string> inputs;
  for (const Term *term : termsBelow(sources))
    if (term->is(Term::Kind::Input) && !is_contained(inputs, term->type.str()))
      inputs.push_back(term->type.str());
  std::string from = join(inputs, " and "), to = sources[0]->type.str();
  return from == to || from.empty() ? to : from + " to " + to;
}

/// The variant as a pattern without choices. Each op has its type.
static std::string spell(const Variant &variant, const Typing &typing,
                         unsigned place, std::vector<bool> &isSpelled) {
  const Part *part = variant.partAt(place);
  std::string name = variant.nameOf(place);
  if (part && part->node->children.empty())
    return part->node->literal.text;
  if (!part || (isSpelled[place] && !name.empty()))
    return displayName(name);
  isSpelled[place] = true;
  const Node &node = *part->node;
  if (part->operands.empty())
    return node.str();
  SmallVector<std::string> arguments;
  if (node.is(Node::Kind::Reduce))
    arguments.push_back(node.op->name);
  for (const Use &use : part->uses)
    if (use.argument->sort == Sort::Case && use.node->is(Node::Kind::Variable))
      arguments.push_back('"' + variant.cases.at(use.node->name) + '"');
    else if (use.argument->isAttribute())
      arguments.push_back(use.node->str());
  for (unsigned operand : part->operands)
    arguments.push_back(spell(variant, typing, operand, isSpelled));
  bool converts = node.op && !node.op->isComparison &&
                  typing[part->operands.back()] != typing[place];
  return "(" + node.text + (name.empty() ? "" : ":" + displayName(name)) + " " +
         join(arguments, ", ") +
         (converts ? " to " + typing[place].str() : "") + ")";
}

static std::string spell(const Variant &variant, const Typing &typing) {
  std::vector<bool> isSpelled(variant.numPlaces);
  return spell(variant, typing, 0, isSpelled);
}

std::string Instance::pattern() const {
  return variant ? spell(*variant, typing) : spelling;
}

static std::string describeInvalid(const Variant &variant, const Typing &typing,
                                   StringRef op) {
  SmallVector<std::string> inputs;
  for (unsigned place = 0; place < variant.numPlaces; ++place)
    if (!variant.partAt(place))
      inputs.push_back(displayName(variant.nameOf(place)) + ": " +
                       typing[place].str());
  return "with " + join(inputs, ", ") + ", the '" + op.str() +
         "' in the result is not valid\n  variant: " + spell(variant, typing);
}

static unsigned widestOf(const Instance &instance) {
  unsigned widest = 0;
  for (const Term *term : termsBelow(instance.sources))
    if (!term->is(Term::Kind::Flags))
      widest = std::max(widest, term->type.width);
  // One bit makes a poor example.
  return widest == 1 ? 10 : widest;
}

static void sortByWidth(std::vector<Instance> &list) {
  std::multimap<unsigned, Instance> sorted;
  for (Instance &instance : list) {
    unsigned widest = widestOf(instance);
    sorted.emplace(widest, std::move(instance));
  }
  list.clear();
  for (auto &[widest, instance] : sorted)
    list.push_back(std::move(instance));
}

namespace {

class Collector {
public:
  Collector(const NormalRule &rule, const Library &library, Terms &terms,
            Instances &all)
      : rule(rule), builder(terms, library), all(all) {}

  void addUsualTypings();
  /// Adds all of them, if there are fewer than `limit`.
  bool addRareTypings(const std::set<Type> &rare, size_t limit);
  void drawRareTypings(const std::set<Type> &rare);
  void finish();

private:
  /// Whether the variant rewrites anything in these types.
  bool add(const Variant &variant, const Typing &typing);
  void endBatch();

  const NormalRule &rule;
  Builder builder;
  Instances &all;
  std::mt19937 random;
  std::vector<Instance> batch;
  std::set<std::array<std::vector<const Term *>, 3>> seen;
  std::set<const Variant *> used;
};

} // namespace

bool Collector::add(const Variant &variant, const Typing &typing) {
  std::optional<Instance> one = instantiate(rule, variant, typing, builder);
  const Obstacle &obstacle = builder.obstacle;
  if (!one && obstacle.kind == Obstacle::Kind::Unknown)
    all.gap = "it uses " + obstacle.what;
  if (!one && obstacle.kind == Obstacle::Kind::Invalid && all.invalid.empty())
    all.invalid = describeInvalid(variant, typing, obstacle.what);
  if (!one)
    return false;
  used.insert(&variant);
  if (seen.insert({one->sources, one->targets, one->conditions}).second) {
    one->variant = &variant;
    one->typing = typing;
    batch.push_back(std::move(*one));
  }
  return true;
}

void Collector::endBatch() {
  sortByWidth(batch);
  std::move(batch.begin(), batch.end(), std::back_inserter(all.list));
  batch.clear();
}

void Coverage::add(const Typing &typing) {
  std::vector<Type> distinct;
  for (Type type : typing)
    if (!is_contained(distinct, type))
      distinct.push_back(type);
  // Whether a variant has a condition makes no other typing of it.
  erase(distinct, Type::integer(1));
  types.insert(distinct.begin(), distinct.end());
  if (distinct.empty())
    types.insert(Type::integer(1));
  typings.insert(std::move(distinct));
}

void Coverage::addDraw(const Typing &typing) {
  ++numDraws;
  for (Type type : typing)
    if (!types.count(type) && type != Type::integer(1))
      drawnTypes.insert(type);
}

void Collector::addUsualTypings() {
  bool isMeasured = !rule.source->isExact;
  for (const Variant &variant : all.variants) {
    std::vector<Typing> possible = typingsOf(variant, builder.library);
    if (isMeasured)
      all.isDrawn |= thin(possible, maxMeasuredTypings, random);
    for (const Typing &typing : possible)
      if (add(variant, typing))
        all.coverage.add(typing);
  }
  if (isMeasured)
    all.isDrawn |= thin(batch, maxMeasuredInstances, random);
  endBatch();
}

bool Collector::addRareTypings(const std::set<Type> &rare, size_t limit) {
  std::vector<std::vector<Typing>> typings;
  for (const Variant &variant : all.variants) {
    typings.push_back(rareTypingsOf(variant, builder.library, rare, limit));
    if (typings.back().size() == limit)
      return false;
    limit -= typings.back().size();
  }
  for (auto [variant, its] : zip(all.variants, typings))
    for (const Typing &typing : its)
      if (add(variant, typing))
        all.coverage.add(typing);
  endBatch();
  return true;
}

/// With floats, a proof costs about the square of the widest type.
static unsigned costOf(const Typing &typing) {
  if (none_of(typing, [](Type type) { return type.isFloat(); }))
    return 1;
  unsigned words = 1;
  for (Type type : typing)
    words = std::max(words, type.width / 32);
  return words * words;
}

void Collector::drawRareTypings(const std::set<Type> &rare) {
  Coverage &coverage = all.coverage;
  std::set<std::pair<const Variant *, Typing>> drawn;
  for (size_t i = 0; i < maxRarePairs && coverage.numDraws < numRareDraws;
       ++i) {
    const Variant &variant = all.variants[random() % all.variants.size()];
    for (const Typing &typing :
         rareTypingsOf(variant, builder.library, rare, 1, &random)) {
      if (random() % costOf(typing) != 0 ||
          !drawn.emplace(&variant, typing).second || !add(variant, typing))
        continue;
      coverage.addDraw(typing);
    }
  }
  // Neighbours with the same types share their circuits.
  llvm::stable_sort(batch, [](const Instance &a, const Instance &b) {
    return std::set(a.typing.begin(), a.typing.end()) <
           std::set(b.typing.begin(), b.typing.end());
  });
  endBatch();
}

void Collector::finish() {
  all.numVariants = used.size();
  // The matcher declines such a result, which is a fault only if it always
  // does.
  if (!all.list.empty())
    all.invalid.clear();
  else if (all.gap.empty())
    all.gap = "it rewrites none of the types that are checked";
}

Instances proof::instancesOf(const NormalRule &rule, const Library &library,
                             Terms &terms, bool isExhaustive) {
  Instances all;
  all.inlined = std::make_unique<Rule>(rule.inlined);
  Rule &inlined = *all.inlined;
  inlined.pattern = isExhaustive ? rule.withChoices : rule.plain;
  if (std::string form = findUnknownForm(inlined.pattern); !form.empty()) {
    all.gap = "it uses " + form;
    return all;
  }
  auto variants = variantsOf(
      inlined.pattern, inlined.isExact ? maxVariants : maxMeasuredVariants);
  all.isDrawn = !variants && !inlined.isExact;
  if (all.isDrawn)
    variants = someVariantsOf(inlined.pattern, maxMeasuredVariants);
  if (!variants) {
    all.gap = "it has more than " + std::to_string(maxVariants) + " variants";
    return all;
  }

  all.variants = std::move(*variants);
  Collector collector(rule, library, terms, all);
  collector.addUsualTypings();
  if (inlined.isExact) {
    std::set<Type> rare = rareTypesOf(inlined);
    if (!collector.addRareTypings(rare, isExhaustive ? SIZE_MAX : maxRarePairs))
      collector.drawRareTypings(rare);
  }
  collector.finish();
  return all;
}
