#include "GivenRules.h"

#include "Interpreter.h"

using namespace mlir;
using namespace upraise;
using interpreter::LoadedRules;
using tblgen::Node;
using Job = GivenRule::Job;

InFlightDiagnostic GivenRule::error() const {
  return emitError(loc, "in '") << info->name << "': ";
}

static bool anyNode(const Node &node, function_ref<bool(const Node &)> test) {
  return test(node) || llvm::any_of(node.children, [&](const Node &child) {
           return anyNode(child, test);
         });
}

static bool belongsToLowering(const Node &node) {
  return node.declaration || (node.guard && !node.guard->isBuiltin);
}

static bool makesGroup(const tblgen::Rule &rule) {
  return rule.result.is(Node::Kind::Group) || rule.result.is(Node::Kind::Wrap);
}

static GivenRule describe(const tblgen::NormalRule &normal,
                          const RuleInfo &info, MLIRContext *context) {
  const tblgen::Rule &rule = normal.inlined;
  GivenRule given{Job::Raise, &info,
                  interpreter::locationOf(normal.source->origin, context)};
  if (rule.result.is(Node::Kind::Kernel)) {
    given.job = Job::Choose;
    given.kernel = normal.result.back().text;
    for (const std::string &parameter : normal.result.back().integers)
      given.parameters.push_back(std::stoll(parameter));
  } else if (anyNode(rule.pattern, belongsToLowering) ||
             anyNode(rule.result, belongsToLowering)) {
    given.job = Job::Fuse;
  }
  return given;
}

static bool matchesKind(const tblgen::Rule &rule, StringRef kind) {
  auto isKind = [&](const Node &node) {
    return node.is(Node::Kind::String) && !node.declaration &&
           node.text == kind;
  };
  return anyNode(rule.pattern, [&](const Node &node) {
    return node.is(Node::Kind::Op) && node.op->name == "up.group" &&
           llvm::any_of(node.children, isKind);
  });
}

/// Reports the rules that could never do what they say.
static LogicalResult checkJobs(ArrayRef<GivenRule> given,
                               ArrayRef<const tblgen::Rule *> rules) {
  for (auto [each, rule] : llvm::zip(given, rules)) {
    if (each.job == Job::Fuse && !rule->result.is(Node::Kind::Group))
      return each.error() << "it names a GroupKind or a guard of the back end, "
                             "so its result must be (group kind, $op...) or "
                             "(kernel ...)";
    if (each.job != Job::Raise || !makesGroup(*rule))
      continue;
    StringRef kind = rule->result.children[0].text;
    for (auto [other, taker] : llvm::zip(given, rules))
      if (other.job != Job::Raise && matchesKind(*taker, kind))
        return other.error()
               << "the groups that '" << each.info->name
               << "' makes are inlined after raising; to keep them, give it a "
                  "GroupKind in place of \""
               << kind << '"';
  }
  return success();
}

std::optional<GivenRules> GivenRules::load(ArrayRef<std::string> paths,
                                           ArrayRef<HostGuard> guards,
                                           MLIRContext *context) {
  GivenRules given;
  SmallVector<const tblgen::Rule *> sources;
  for (const std::string &path : paths) {
    LoadedRules *file =
        given.files.emplace_back(LoadedRules::load(path, {}, context, guards))
            .get();
    if (!file)
      return std::nullopt;
    for (auto [rule, info] : llvm::zip(file->rules(), file->infos())) {
      given.all.push_back(describe(rule, info, context));
      sources.push_back(&rule.inlined);
    }
    ArrayRef<GivenRule> own = given.rules().take_back(file->rules().size());
    for (Job job : {Job::Raise, Job::Fuse, Job::Choose}) {
      auto doesJob = [&](unsigned rule) { return own[rule].job == job; };
      if (llvm::any_of(llvm::seq(own.size()), doesJob))
        given.sets.emplace_back(job, file->subset(doesJob));
    }
  }
  if (failed(checkJobs(given.all, sources)))
    return std::nullopt;
  return given;
}

SmallVector<RuleSet<>, 1> GivenRules::setsFor(Job job) const {
  SmallVector<RuleSet<>, 1> found;
  for (const auto &[does, set] : sets)
    if (does == job)
      found.push_back(set);
  return found;
}

SmallVector<RuleSet<>, 1> GivenRules::definitions() const {
  return llvm::map_to_vector<1>(
      files, [](const auto &file) { return file->definitions(); });
}
