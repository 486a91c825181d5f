// The outputs that are not C++.

#include "Drr/Pattern.h"
#include "Emit/Catalogue.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GraphWriter.h"

using namespace llvm;
using namespace upraise::tblgen;

namespace {

/// A file's rules and its DRR patterns have a DAG each.
struct Part {
  ArrayRef<NormalRule> rules;
  const Dag &dag;
  bool isDrr;
};

struct Picture {
  raw_ostream &os;
  ArrayRef<NormalRule> rules = {};
  unsigned nodes = 0;

  unsigned add(const std::string &label, StringRef style) {
    os << "  n" << nodes << " [label=\"" << DOT::EscapeString(label) << '"'
       << style << "];\n";
    return nodes++;
  }
  void connect(unsigned from, unsigned to) {
    os << "  n" << from << " -> n" << to << ";\n";
  }

  /// Inside a choice, exits lead to its `join`.
  void draw(const DagNode &node, unsigned parent,
            std::optional<unsigned> join) {
    for (const Exit &exit : node.exits)
      connect(parent, join ? *join
                           : add(rules[exit.rule].source->origin.name,
                                 ", style=filled"));
    for (const Branch &branch : node.branches) {
      const Step &step = *branch.step;
      std::string label = step.describe();
      if (!step.ins.empty())
        label = formatv("#{0}: {1}", step.ins.back().number, label);
      if (!step.outs.empty())
        label += formatv(" is #{0}", step.outs.back().number);
      unsigned own = add(label, step.isGenerator() ? ", shape=hexagon" : "");
      connect(parent, own);
      if (branch.alternatives) {
        unsigned shared = add("", ", shape=point");
        draw(*branch.alternatives, own, shared);
        own = shared;
      }
      draw(*branch.next, own, join);
    }
  }
};

} // namespace

static std::vector<Part> partsOf(const CompiledRules &compiled) {
  std::vector<Part> parts;
  if (!compiled.rules.empty() || !compiled.drr)
    parts.push_back({compiled.rules, compiled.dag, false});
  if (compiled.drr)
    parts.push_back({compiled.drr->outlines, compiled.drr->dag, true});
  return parts;
}

void upraise::tblgen::emitPicture(const CompiledRules &compiled,
                                  raw_ostream &os) {
  os << "digraph rules {\n  rankdir=LR;\n  node [shape=box];\n";
  Picture picture{os};
  for (const Part &part : partsOf(compiled)) {
    picture.rules = part.rules;
    picture.draw(part.dag,
                 picture.add(compiled.name + (part.isDrr ? " (DRR)" : ""),
                             ", shape=ellipse"),
                 std::nullopt);
  }
  os << "}\n";
}

static size_t countSteps(const std::vector<Sequence> &sequences) {
  size_t steps = 0;
  for (const Sequence &sequence : sequences)
    for (const Step &step : sequence.steps)
      steps += 1 + countSteps(step.alternatives);
  return steps;
}

static size_t countNodes(const DagNode *node) {
  size_t nodes = 0;
  if (node)
    for (const Branch &branch : node->branches)
      nodes += 1 + countNodes(branch.next.get()) +
               countNodes(branch.alternatives.get());
  return nodes;
}

static size_t depthOf(const DagNode *node) {
  size_t depth = 0;
  if (node)
    for (const Branch &branch : node->branches)
      depth = std::max(depth, 1 + depthOf(branch.alternatives.get()) +
                                  depthOf(branch.next.get()));
  return depth;
}

static void emitFigures(const Part &part, raw_ostream &os) {
  size_t variants = 0, steps = 0;
  for (const NormalRule &rule : part.rules) {
    variants += rule.variants.size();
    steps += countSteps(rule.variants);
  }
  os << (part.isDrr ? "DRR patterns: " : "rules: ") << part.rules.size()
     << "\nvariants: " << variants << "\nsteps before merging: " << steps
     << "\nnodes: " << countNodes(&part.dag)
     << "\nlongest path: " << depthOf(&part.dag) << "\nnodes by root op:\n";
  for (const Branch &root : part.dag.branches)
    os << "  " << root.step->op->name << ": " << 1 + countNodes(root.next.get())
       << '\n';
}

void upraise::tblgen::emitStatistics(const CompiledRules &compiled,
                                     raw_ostream &os) {
  for (const Part &part : partsOf(compiled))
    emitFigures(part, os);
}

void upraise::tblgen::emitCatalogue(const CompiledRules &compiled,
                                    raw_ostream &os) {
  emitCatalogueWithNotes(compiled, {}, os);
}

void upraise::tblgen::emitCatalogueWithNotes(const CompiledRules &compiled,
                                             const RuleNotes &notes,
                                             raw_ostream &os) {
  os << "# The rules of " << compiled.name << ".td\n";
  constexpr unsigned width = 100;
  std::vector<const Node *> sides;
  for (const Rule &rule : compiled.file.rules) {
    sides.insert(sides.end(), {&rule.pattern, &rule.result});
    os << "\n## " << rule.origin.name << "\n\n";
    if (!rule.summary.empty())
      os << "> " << rule.summary << "\n\n";
    if (rule.defines)
      os << "Defines the op `" << rule.defines->opName << "`. ";
    os << (rule.isMatchOnly ? "Match only"
           : rule.isExact   ? "Exact"
                            : "Rounding");
    if (!rule.isMatchOnly && !rule.isExact)
      os << ", within " << rule.ulps << " ulps of the source";
    if (rule.priority != 0)
      os << ", priority " << rule.priority;
    os << ". `" << rule.origin.fileAndLine() << "`\n\n    "
       << rule.pattern.wrapped(4, width) << '\n';
    if (!rule.isMatchOnly)
      os << "    -> " << rule.result.wrapped(7, width) << '\n';
    if (auto note = notes.find(&rule.origin); note != notes.end())
      os << '\n' << note->second;
  }
  for (const drr::Pattern &pattern : drr::patternsOf(compiled)) {
    os << "\n## " << pattern.origin.name << "\n\nDRR, benefit "
       << pattern.benefit << ". `" << pattern.origin.fileAndLine()
       << "`\n\n    " << pattern.str() << '\n';
    if (auto note = notes.find(&pattern.origin); note != notes.end())
      os << '\n' << note->second;
  }
  std::vector<const Fragment *> fragments = fragmentsIn(sides);
  llvm::stable_sort(fragments, [](const Fragment *a, const Fragment *b) {
    return StringRef(a->origin.name).compare_insensitive(b->origin.name) < 0;
  });
  if (!fragments.empty())
    os << "\n# Fragments\n\nWhere several have one name, all but the first "
          "have a number too.\n";
  for (const Fragment *fragment : fragments)
    os << "\n    " << fragment->head() << "    // "
       << fragment->origin.fileAndLine()
       << "\n    = " << fragment->body.wrapped(6, width) << '\n';
}

static std::string escapeForMake(StringRef path) {
  std::string text;
  for (char c : path) {
    if (c == ' ' || c == '#' || c == '$')
      text += c == '$' ? '$' : '\\';
    text += c;
  }
  return text;
}

void upraise::tblgen::emitDependencies(const CompiledRules &compiled,
                                       StringRef target, raw_ostream &os) {
  os << escapeForMake(target) << ':';
  for (const std::string &source : compiled.sources)
    os << " \\\n  " << escapeForMake(source);
  os << '\n';
}
