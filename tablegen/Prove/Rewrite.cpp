#include "Prove/Rewrite.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Term::Kind;

std::optional<Instance>
proof::rewrite(const Instance &instance,
               function_ref<const Term *(const Term &, Term)> change) {
  SmallDenseMap<const Term *, const Term *, 64> images, origins;
  auto staysApart = [&](const Term *term) {
    const Term *image = images.lookup(term);
    return image->is(Kind::Constant) ||
           origins.try_emplace(image, term).first->second == term;
  };
  for (const Term *term : termsBelow(to_vector(
           concat<const Term *const>(instance.sources, instance.targets,
                                     instance.conditions, instance.reused)))) {
    Term copy = *term;
    for (const Term *&operand : copy.operands)
      operand = images.lookup(operand);
    const Term *image = change(*term, std::move(copy));
    images[term] = image;
    bool mayVary =
        term->is(Kind::Op) && term->type.isFloat() && !term->isOp("select");
    if ((mayVary && !staysApart(term)) ||
        (term->is(Kind::Guard) && !all_of(term->operands, staysApart)))
      return std::nullopt;
  }
  auto imagesOf = [&](std::vector<const Term *> list) {
    for (const Term *&term : list)
      term = images.lookup(term);
    return list;
  };
  return Instance{imagesOf(instance.sources), imagesOf(instance.targets),
                  imagesOf(instance.conditions), imagesOf(instance.reused)};
}

static bool spreadsPoison(const Term &input, const Term &term) {
  auto spreads = [&](const Term *each) { return spreadsPoison(input, *each); };
  if (term.isOp("select"))
    return spreads(term.operands[0]) ||
           (spreads(term.operands[1]) && spreads(term.operands[2]));
  return &term == &input || any_of(term.operands, spreads);
}

Instance proof::withoutIdlePoison(const Instance &instance, Terms &terms) {
  // A poison source allows any value, but no undefined behaviour.
  if (any_of(termsBelow(instance.targets), [](const Term *term) {
        return term->is(Kind::Op) && (StringRef(term->name).contains("div") ||
                                      StringRef(term->name).contains("rem"));
      }))
    return instance;
  auto mark = [&](const Term &old, Term copy) {
    auto spreads = [&](const Term *root) { return spreadsPoison(old, *root); };
    auto demandsConstant = [&](const Term *condition) {
      return condition->demandsConstants() &&
             is_contained(condition->operands, &old);
    };
    if (old.is(Kind::Input))
      copy.number = any_of(instance.conditions, demandsConstant) ||
                    all_of(instance.sources, spreads);
    return terms.get(std::move(copy));
  };
  return rewrite(instance, mark).value_or(instance);
}

Instance proof::withoutIndex(const Instance &instance, Terms &terms) {
  if (none_of(instance.typing, [](Type type) { return type.isIndex; }))
    return instance;
  // These guards are false of an index, whatever its value.
  if (any_of(instance.conditions, [](const Term *guard) {
        return StringRef(guard->name).starts_with("never");
      }))
    return instance;
  auto asInteger = [&](const Term &, Term copy) {
    copy.type.isIndex = false;
    return terms.get(std::move(copy));
  };
  return rewrite(instance, asInteger).value_or(instance);
}

/// The integer that `term` converts without rounding, and its extension.
static std::pair<const Term *, StringRef> exactInteger(const Term &term) {
  if ((!term.isOp("sitofp") && !term.isOp("uitofp")) || term.flags)
    return {};
  const Term *integer = term.operands[0];
  StringRef extension = term.isOp("sitofp") ? "extsi" : "extui";
  if (integer->isOp(extension) || integer->isOp("extui")) {
    extension = integer->name;
    integer = integer->operands[0];
  }
  if (!term.type.holds(integer->type))
    return {};
  return {integer, extension};
}

Instance proof::withIntegerSums(const Instance &instance, Terms &terms) {
  if (none_of(termsBelow(instance.sources), [](const Term *term) {
        return term->isOp("addf") || term->isOp("subf");
      }))
    return instance;
  // Both ways round the true sum once, and give +0 for a zero.
  auto convertLast = [&](const Term &, Term copy) {
    if ((!copy.isOp("addf") && !copy.isOp("subf")) || copy.flags)
      return terms.get(std::move(copy));
    auto [a, extendA] = exactInteger(*copy.operands[0]);
    auto [b, extendB] = exactInteger(*copy.operands[1]);
    if (!a || !b)
      return terms.get(std::move(copy));
    Type wide = Type::integer(std::max(a->type.width, b->type.width) + 2);
    return terms.op(
        "sitofp", copy.type,
        terms.op(copy.isOp("addf") ? "addi" : "subi", wide,
                 {terms.op(extendA, wide, a), terms.op(extendB, wide, b)}));
  };
  return rewrite(instance, convertLast).value_or(instance);
}

/// The float products and quotients of inputs that both sides compute, and what
/// both make of them.
static std::set<const Term *> findSharedFloats(const Instance &instance) {
  std::vector<const Term *> inTargets = termsBelow(instance.targets);
  std::set<const Term *> varying, shared;
  for (const Term *term : termsBelow(instance.sources)) {
    auto uses = [&](const std::set<const Term *> &set) {
      return any_of(term->operands,
                    [&](const Term *each) { return set.count(each); });
    };
    if (term->is(Kind::Input) || uses(varying))
      varying.insert(term);
    if (varying.count(term) && is_contained(inTargets, term) &&
        term->type.isFloat() &&
        (term->isOp("mulf") || term->isOp("divf") ||
         (uses(shared) &&
          is_contained({"addf", "subf", "round", "roundeven"}, term->name))))
      shared.insert(term);
  }
  return shared;
}

std::optional<Instance>
proof::withSharedFloatsAsInputs(const Instance &instance, Terms &terms) {
  std::set<const Term *> shared = findSharedFloats(instance);
  if (shared.empty())
    return std::nullopt;
  // Numbered from the top, so that the goal does not depend on what is below.
  std::vector<const Term *> byAge(shared.begin(), shared.end());
  llvm::sort(byAge, [](const Term *a, const Term *b) { return a->id > b->id; });
  std::optional<Instance> goal =
      rewrite(instance, [&](const Term &old, Term copy) {
        size_t number = find(byAge, &old) - byAge.begin();
        return terms.get(number == byAge.size()
                             ? std::move(copy)
                             : Term{Kind::Input, old.type,
                                    "shared " + std::to_string(number)});
      });
  if (!goal)
    return goal;
  // Assuming less keeps it a goal.
  std::vector<const Term *> kept = termsBelow(
      to_vector(concat<const Term *const>(goal->sources, goal->targets)));
  auto isGone = [&](const Term *term) {
    return term->is(Kind::Input) && !is_contained(kept, term);
  };
  erase_if(goal->conditions, [&](const Term *condition) {
    return any_of(termsBelow(condition), isGone);
  });
  erase_if(goal->reused, isGone);
  return goal;
}

Instance proof::withoutSharedEnd(Instance instance) {
  while (instance.sources.size() == 1) {
    const Term *&source = instance.sources[0], *&target = instance.targets[0];
    if (!source->is(Kind::Op) ||
        !is_contained({"addf", "subf", "mulf", "divf"}, source->name) ||
        !target->isOp(source->name) || source->flags || target->flags)
      break;
    auto from = source->operands, to = target->operands;
    if (from[0] != to[0] && from[1] != to[1] &&
        (source->isOp("addf") || source->isOp("mulf")))
      std::swap(to[0], to[1]);
    if ((from[0] == to[0]) == (from[1] == to[1]))
      break;
    source = from[from[0] == to[0]];
    target = to[from[0] == to[0]];
  }
  return instance;
}
