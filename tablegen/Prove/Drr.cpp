// Checks a DRR pattern in each typing, shape and case in which it matches.

#include "Prove/Candidates.h"
#include "Prove/DrrInstance.h"
#include "Prove/Verdict.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Verdict::Kind;

/// From so many typings with a rare type, some are drawn.
constexpr size_t maxRareTypings = 16384, numRareDraws = 1024;
/// Each cast multiplies the typings.
constexpr unsigned maxCasts = 5, maxTries = 4000000;

static std::string whyOutOfScope(const drr::Pattern &pattern) {
  std::string reason;
  auto check = [&](const drr::Term &term) {
    if (!term.op || !reason.empty())
      return;
    const Op &op = *term.op->op;
    if (StringRef name = op.cppClass; !name.starts_with("::mlir::arith::") &&
                                      !name.starts_with("::mlir::math::"))
      reason = "'" + op.name + "' is of another dialect";
  };
  pattern.source.walk(check);
  for (const drr::Term &term :
       concat<const drr::Term>(pattern.results, pattern.supplements))
    term.walk(check);
  return reason;
}

/// Finds what keeps the whole source from having a meaning.
static void checkSource(const drr::Pattern &pattern, DrrFindings &findings) {
  unsigned numCasts = 0;
  pattern.source.walk([&](const drr::Term &term) {
    if (term.native && !term.matchesConstant()) {
      findings.unread.insert(term.native);
      findings.needsUnread = true;
    }
    if (!term.op)
      return;
    if (&term != &pattern.source && term.op->results.size() != 1)
      findings.gap =
          "it matches any of the results of '" + term.op->op->name + "'";
    if (term.op->op->isCast && ++numCasts > maxCasts)
      findings.gap = "it has more than " + utostr(maxCasts) + " casts";
  });
}

static void addHints(const drr::Expression &code, Node &hints,
                     std::set<Type> &types) {
  using Is = drr::Expression::Kind;
  for (const std::string &name :
       {drr::testedType(code), code.type, code.is(Is::Type) ? code.text : ""})
    if (std::optional<Type> type = Type::parse(name);
        type && type->width <= 1024)
      types.insert(*type);
  if (code.is(Is::Number) && !code.enumeration) {
    Node &literal = hints.children.emplace_back();
    literal.kind = Node::Kind::Literal;
    literal.literal.text = code.text;
  }
  if (code.is(Is::Call) && StringRef(code.text).contains("Width"))
    hints.children.emplace_back().kind = Node::Kind::BitWidth;
  for (const drr::Expression &operand : code.operands)
    addHints(operand, hints, types);
}

/// As for a rule with the same ops and numbers, and the types that it names.
static std::set<Type> rareTypesOf(const drr::Pattern &pattern) {
  Rule hints;
  std::set<Type> types;
  auto visit = [&](const drr::Term &term) {
    if (term.op)
      hints.pattern.children.emplace_back().op = term.op->op;
    if (term.constraint)
      addHints(term.constraint->expression, hints.pattern, types);
    if (term.native)
      addHints(term.native->expression, hints.pattern, types);
  };
  pattern.source.walk(visit);
  for (const drr::Term &result : pattern.results)
    result.walk(visit);
  for (const drr::Condition &condition : pattern.conditions)
    addHints(condition.constraint->expression, hints.pattern, types);
  // Widths are compared with numbers by any of <, <= and ==.
  for (const Node &hint : hints.pattern.children)
    if (unsigned width = 0;
        to_integer(hint.literal.text, width) && width > 1 && width < 1024)
      types.insert({Type::integer(width - 1), Type::integer(width),
                    Type::integer(width + 1)});
  types.merge(proof::rareTypesOf(hints));
  return types;
}

namespace {

class Collector {
public:
  Collector(const Library &library, Terms &terms) : builder(terms, library) {}

  void addAll(const DrrSource &source, const std::set<Type> &rare);

  Instances all;
  DrrFindings findings;
  /// One for each set of conditions under which the result is invalid.
  std::vector<DrrInstance> invalid;

private:
  bool add(const DrrSource &source, const Typing &typing);

  Builder builder;
  unsigned numTries = 0;
  std::set<std::array<std::vector<const Term *>, 4>> seen;
  std::set<std::string> variants;
};

} // namespace

bool Collector::add(const DrrSource &source, const Typing &typing) {
  bool matches = false;
  Odometer picks;
  do {
    if (++numTries > maxTries) {
      findings.gap = "it has too many typings and cases";
      break;
    }
    std::optional<DrrInstance> one =
        instantiate(source, typing, picks, builder, findings);
    matches |= one.has_value();
    if (!one ||
        !seen.insert({one->sources, one->targets, one->conditions, one->reused})
             .second)
      continue;
    variants.insert(one->untyped);
    if (one->invalid.empty())
      all.list.push_back(*one);
    else
      invalid.push_back(*one);
  } while (picks.advance());
  all.numVariants = variants.size();
  return matches;
}

static unsigned widestIn(const Typing &typing) {
  unsigned widest = 0;
  for (Type type : typing)
    widest = std::max(widest, type.width);
  return widest;
}

/// Narrow types make the best examples, down to a byte.
static void sortByWidth(std::vector<Typing> &typings) {
  auto rank = [](const Typing &typing) {
    return widestIn(typing) < 8 ? 16 - widestIn(typing) : widestIn(typing);
  };
  llvm::stable_sort(typings, [&](const Typing &a, const Typing &b) {
    return rank(a) < rank(b);
  });
}

/// A pattern that cannot be proved gets only a short search for a fault.
static void keepNarrowest(std::vector<Instance> &list) {
  constexpr size_t maxInstances = 64;
  unsigned least = UINT_MAX;
  for (const Instance &each : list)
    least = std::min(least, widestIn(each.typing));
  erase_if(list, [&](const Instance &each) {
    return widestIn(each.typing) > least + 2;
  });
  list.resize(std::min(list.size(), maxInstances));
}

void Collector::addAll(const DrrSource &source, const std::set<Type> &rare) {
  const Variant &variant = source.variant;
  std::vector<Typing> usual = typingsOf(variant, builder.library),
                      others = rareTypingsOf(variant, builder.library, rare,
                                             maxRareTypings);
  bool draws = others.size() == maxRareTypings;
  if (draws)
    others.clear();
  for (std::vector<Typing> *typings : {&usual, &others}) {
    sortByWidth(*typings);
    for (const Typing &typing : *typings)
      if (add(source, typing))
        all.coverage.add(typing);
  }
  std::mt19937 random;
  for (size_t i = 0; draws && i < numRareDraws; ++i)
    for (const Typing &typing :
         rareTypingsOf(variant, builder.library, rare, 1, &random))
      if (add(source, typing))
        all.coverage.addDraw(typing);
}

/// TableGen puts each predicate in brackets.
static StringRef withoutBrackets(StringRef code) {
  int depth = 0;
  for (char c : code.drop_back(!code.empty()))
    if (depth += (c == '(') - (c == ')'); depth <= 0)
      return code;
  return code.ends_with(")") ? withoutBrackets(code.drop_front().drop_back())
                             : code;
}

static std::string spellUnread(const DrrFindings &findings) {
  SmallVector<std::string> each;
  for (const drr::Snippet *snippet : findings.unread) {
    SmallVector<StringRef> words;
    SplitString(withoutBrackets(snippet->code), words);
    std::string code = "`" + join(words, " ") + "`";
    if (StringRef(snippet->name).contains('<'))
      each.push_back(code);
    else
      each.push_back("'" + snippet->name + "', which is " + code);
  }
  return "it depends on the C++ " + join(each, ", and on ");
}

Verdict proof::judgePattern(const drr::Pattern &pattern, const Library &library,
                            Terms &terms,
                            function_ref<Verdict(const Instances &)> prove) {
  if (std::string reason = whyOutOfScope(pattern); !reason.empty())
    return {Kind::OutOfScope, reason};
  Collector collector(library, terms);
  DrrFindings &findings = collector.findings;
  Instances &all = collector.all;
  checkSource(pattern, findings);
  if (findings.gap.empty() && !findings.needsUnread) {
    std::set<Type> rare = ::rareTypesOf(pattern);
    Odometer orders;
    do
      collector.addAll(DrrSource(pattern, orders), rare);
    while (findings.gap.empty() && orders.advance());
  }

  all.gap = findings.needsUnread ? spellUnread(findings) : findings.gap;
  if (all.gap.empty() && all.list.empty())
    all.gap = "it matches in none of the types that are checked";
  if (findings.needsUnread)
    keepNarrowest(all.list);
  Verdict verdict = prove(all);
  if (verdict.kind == Kind::False)
    return verdict;
  for (const DrrInstance &each : collector.invalid) {
    // A goal that holds anyway is proved if its conditions can be met.
    Instances reachable;
    reachable.list = {Instance{{}, {}, each.conditions, {}}};
    if (prove(reachable).kind == Kind::Proved)
      return {Kind::False, "counterexample: " + each.invalid +
                               "\n  variant: " + each.spelling};
  }
  if (verdict.kind == Kind::Unproved &&
      StringRef(verdict.text).starts_with("it depends on the guard"))
    verdict.text = spellUnread(findings);
  return verdict;
}
