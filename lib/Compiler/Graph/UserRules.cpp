#include "Graph/UserRules.h"
#include "Graph/LentGuards.h"
#include "Graph/Soundness.h"
#include "IR/Flow.h"
#include "Kernels/Descriptor.h"
#include "upraise/Match/Driver.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Job = GivenRule::Job;

std::optional<UserRules> UserRules::load(Program &program) {
  std::optional<GivenRules> given = GivenRules::load(
      program.options.ruleFiles, lentGuards(), program.module.getContext());
  if (!given)
    return std::nullopt;
  for (const GivenRule &rule : given->rules()) {
    if (rule.job != Job::Choose)
      continue;
    if (std::string why = whyUndeclared(rule.kernel, rule.parameters);
        !why.empty()) {
      rule.error() << why;
      return std::nullopt;
    }
  }
  return UserRules(program, std::move(*given));
}

LogicalResult
UserRules::apply(Job job, function_ref<bool(Operation *)> isRoot,
                 function_ref<std::string(Operation *)> objection) const {
  auto sets = rules.setsFor(job);
  if (sets.empty())
    return success();
  // A rewrite puts its group just before this op.
  Operation *afterRoot = nullptr;
  bool hasFailed = false;
  DriverOptions options;
  options.fidelity = program.options.fidelity;
  options.filter = [&](Operation *op) {
    afterRoot = op->getNextNode();
    return !hasFailed && isInGraph(op) && afterRoot && isRoot(op);
  };
  options.onRewrite = [&](const RuleInfo &info) {
    ++program.report.lowered[info.name];
    Operation *group = afterRoot->getPrevNode();
    std::string why = objection(group);
    if (why.empty())
      return;
    hasFailed = true;
    const GivenRule *rule = llvm::find_if(
        rules.rules(), [&](const auto &each) { return each.info == &info; });
    (rule->error() << why).attachNote(group->getLoc()) << "it has matched here";
  };
  return success(
      succeeded(applyRuleSets<ElementView>(sets, program.main, options)) &&
      !hasFailed);
}

static bool hasDecoder(Operation *op) {
  auto group = dyn_cast_if_present<up::GroupOp>(op);
  std::optional<Reduction> roles =
      Reduction::of(group ? anchorOf(group) : nullptr);
  return roles && roles->decoder();
}

/// Only a shipped rule knows which decoders a kernel can take.
static StringRef whyUnsoundAfter(Operation *made, bool hadDecoder) {
  if (hasDecoder(made) && !hadDecoder)
    return "it adds a decoder of weights to a group";
  return whyUnsound(cast<up::GroupOp>(made));
}

LogicalResult UserRules::startAnchors() const {
  return apply(
      Job::Fuse, [](Operation *op) { return op->hasAttr(rolesAttrName); },
      [](Operation *group) { return whyUnsoundAfter(group, false).str(); });
}

LogicalResult UserRules::fuse() const {
  bool hadDecoder = false;
  auto isRoot = [&](Operation *op) {
    hadDecoder = hasDecoder(op) || llvm::any_of(op->getOperands(), [](Value x) {
                   return hasDecoder(x.getDefiningOp());
                 });
    return true;
  };
  return apply(Job::Fuse, isRoot, [&](Operation *made) -> std::string {
    if (StringRef why = whyUnsoundAfter(made, hadDecoder); !why.empty())
      return why.str();
    auto group = cast<up::GroupOp>(made);
    if (group.getKernel())
      return whyUnbuildable(group);
    return anchorOf(group) ? "a group with an anchor has its kernel by now, "
                             "and must keep its kind"
                           : "";
  });
}

LogicalResult UserRules::chooseKernels() const {
  auto isOpen = [](Operation *op) {
    auto group = dyn_cast<up::GroupOp>(op);
    return group && !group.getKernel();
  };
  return apply(Job::Choose, isOpen, [](Operation *group) {
    return whyUnbuildable(cast<up::GroupOp>(group));
  });
}
