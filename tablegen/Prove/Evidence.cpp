#include "Prove/Evidence.h"

#include "Normalize/Passes.h"
#include "Prove/Verdict.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;
using namespace upraise::tblgen::proof;
using Kind = Verdict::Kind;

/// In the order of Verdict::Kind.
constexpr std::array<StringLiteral, 6> labels = {
    "proved", "measured", "false", "unproved", "not measured", "out of scope"};

std::string proof::spellFloat(double value, Type type) {
  if (std::isnan(value))
    return "nan";
  constexpr int maxDigits = 17;
  std::array<char, 32> text;
  for (int digits = 6; digits <= maxDigits; ++digits) {
    std::snprintf(text.data(), text.size(), "%.*g", digits, value);
    if (type.nearest(std::strtod(text.data(), nullptr))
            .bitwiseIsEqual(type.nearest(value)))
      break;
  }
  return text.data();
}

/// Why `node` is no expression on elements, if it is none.
static std::string findStructure(const Node &node, bool allowsAxes) {
  if (node.is(Node::Kind::Kernel))
    return "it chooses a kernel";
  if (node.is(Node::Kind::Group) || node.is(Node::Kind::Wrap))
    return "it makes a group";
  if (node.is(Node::Kind::Call))
    return "it calls a function";
  if (node.is(Node::Kind::Splice) && node.children.size() > 3)
    return "it has more than two pieces";
  for (StringRef form :
       {"structured", "asNamed", "stored", "together", "padded"})
    if (!node.guard && !node.is(Node::Kind::String) && node.text == form)
      return "it is structured, with '" + node.text + "'";
  bool hasAxes = node.is(Node::Kind::Reduce) || node.is(Node::Kind::Count) ||
                 node.is(Node::Kind::Index);
  if (const Op *op = node.op) {
    StringRef dialect = StringRef(op->name).split('.').first;
    if (op->hasRegions || dialect == "linalg")
      return "it is structured, with '" + op->name + "'";
    if (!is_contained({"arith", "math", "up"}, dialect))
      return "'" + op->name + "' is of another dialect";
    hasAxes |= any_of(op->arguments, [](const OpArgument &argument) {
      return argument.sort == Sort::Axes;
    });
  }
  for (const Node &child : node.children)
    if (std::string found = findStructure(child, allowsAxes); !found.empty())
      return found;
  return hasAxes && !allowsAxes ? "it is structured, with '" + node.text + "'"
                                : "";
}

static std::string whyOutOfScope(const Rule &rule) {
  if (rule.isMatchOnly)
    return "it only matches";
  bool hasRecurrence = false, hasReduction = false;
  walkPattern(rule.pattern, [&](const Node &node) {
    hasRecurrence |= node.is(Node::Kind::Recurrence);
    hasReduction |= node.is(Node::Kind::Reduce) || node.is(Node::Kind::Count);
  });
  if (hasRecurrence && (hasReduction || !rule.isExact))
    return "it is structured, with 'recurrence'";
  bool allowsAxes = !rule.isExact || hasRecurrence;
  std::string reason = findStructure(rule.result, allowsAxes);
  return reason.empty() ? findStructure(rule.pattern, allowsAxes) : reason;
}

static Verdict judge(const NormalRule &normal, const Library &library,
                     const EvidenceOptions &options, Terms &exactTerms,
                     function_ref<Verdict(const Instances &)> prove) {
  const Rule &rule = normal.inlined;
  if (std::string reason = whyOutOfScope(rule); !reason.empty())
    return {Kind::OutOfScope, reason};
  if (rule.isExact && !options.proves)
    return {Kind::OutOfScope, "it is exact, which --prove checks"};
  if (!rule.isExact && !options.measures)
    return {Kind::OutOfScope, "it is Rounding, which --measure checks"};
  // The order of its terms must not make a measurement depend on other rules.
  Terms ownTerms;
  Instances instances =
      instancesOf(normal, library, rule.isExact ? exactTerms : ownTerms,
                  options.isExhaustive);
  Verdict verdict =
      rule.isExact ? prove(instances) : measure(instances, rule.ulps);
  if (verdict.kind != Kind::False && !instances.invalid.empty())
    return {Kind::False, "counterexample: " + instances.invalid};
  return verdict;
}

static std::string noteFor(const Verdict &verdict) {
  std::string label = labels[unsigned(verdict.kind)].str();
  label[0] = toUpper(label[0]);
  if (verdict.kind == Kind::OutOfScope)
    label = "Left to tests that execute it";
  std::string note =
      label + ": " + StringRef(verdict.text).split('\n').first.str() + ".\n";
  for (const std::string &change : verdict.changes)
    note += (&change == verdict.changes.data() ? "\n- " : "- ") + change + '\n';
  return note;
}

LogicalResult proof::gatherEvidence(const CompiledRules &compiled,
                                    const Library &library,
                                    const EvidenceOptions &options,
                                    raw_ostream &report, RuleNotes &evidence) {
  auto rules = to_vector(make_pointer_range(compiled.rules));
  llvm::sort(rules, [](const NormalRule *a, const NormalRule *b) {
    return a->source < b->source;
  });
  auto patterns = to_vector(make_pointer_range(drr::patternsOf(compiled)));
  llvm::stable_sort(patterns, [](const drr::Pattern *a, const drr::Pattern *b) {
    return std::tie(a->origin.file, a->origin.line) <
           std::tie(b->origin.file, b->origin.line);
  });
  std::set<std::string> missing(options.only.begin(), options.only.end());
  auto isLeftOut = [&](const Origin &origin) {
    missing.erase(origin.name);
    return !options.only.empty() && !is_contained(options.only, origin.name);
  };
  erase_if(rules, [&](const NormalRule *rule) {
    return isLeftOut(rule->source->origin);
  });
  erase_if(patterns, [&](const drr::Pattern *pattern) {
    return isLeftOut(pattern->origin);
  });
  if (!missing.empty()) {
    errs() << "error: --only: there is no rule '" << *missing.begin() << "'\n";
    return failure();
  }

  std::array<unsigned, labels.size()> counts{};
  bool passes = true;
  auto record = [&](const Origin &origin, const Verdict &verdict,
                    bool isNoted) {
    StringRef label = labels[unsigned(verdict.kind)];
    ++counts[unsigned(verdict.kind)];
    report << origin.name << ": " << label << ": "
           << StringRef(verdict.text).split('\n').first << '\n';
    for (const std::string &change : verdict.changes)
      report << "  " << change << '\n';
    report.flush();
    if (isNoted)
      evidence[&origin] = noteFor(verdict);

    bool isOpen =
        is_contained({Kind::Unproved, Kind::NotMeasured}, verdict.kind);
    if (verdict.kind == Kind::False)
      passes = succeeded(origin.error(verdict.text));
    else if (isOpen && !options.allowsUnproved)
      passes = succeeded(origin.error(label + ": " + verdict.text));
  };
  Terms terms;
  std::deque<NormalRule> meanings;
  auto prove = makeProver(terms, options.timeout, !options.usesOnlyZ3);
  for (const NormalRule *normal : rules) {
    const Rule &rule = *normal->source;
    // A named op means what its definition says.
    const NormalRule *meant = normal;
    if (!compiled.file.definitions.empty()) {
      std::optional<NormalRule> again =
          normalize(rule, compiled.file, NamedOps::AsMeanings);
      if (!again)
        return failure();
      meant = &meanings.emplace_back(std::move(*again));
    }
    record(rule.origin, judge(*meant, library, options, terms, prove),
           !rule.isMatchOnly &&
               (rule.isExact ? options.proves : options.measures));
  }
  for (const drr::Pattern *pattern : patterns)
    record(pattern->origin,
           options.proves
               ? judgePattern(*pattern, library, terms, prove)
               : Verdict{Kind::OutOfScope, "it is DRR, which --prove checks"},
           options.proves);
  size_t total = rules.size() + patterns.size();
  report << counted(total, "rule");
  ListSeparator separator;
  report << ": ";
  for (auto [label, count] : zip(labels, counts))
    if (count > 0)
      report << separator << count << ' ' << label;
  report << (total == 0 ? "nothing to check\n" : "\n");
  return success(passes);
}
