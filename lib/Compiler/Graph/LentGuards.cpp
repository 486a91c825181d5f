#include "Graph/LentGuards.h"
#include "Graph/Gates.h"
#include "IR/Flow.h"
#include "IR/Gate.h"
#include "Kernels/Descriptor.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Terms = ArrayRef<Term>;

template <typename... Ops>
static bool isOp(Terms terms) {
  SsaView view;
  return isa_and_present<Ops...>(terms[0].op) && isEvaluable(view, terms[0]);
}

static bool areTensors(Terms terms) {
  return llvm::all_of(terms, [](const Term &term) {
    Operation *parent = Value(term.value).getParentBlock()->getParentOp();
    return hasSizes(term.value) &&
           (isa<func::FuncOp, up::GroupOp>(parent) || isFlow(parent));
  });
}

static bool areResults(Terms terms) {
  return areTensors(terms) &&
         llvm::all_of(terms, [](const Term &term) { return term.op; });
}

static bool isGated(Terms terms) {
  return areResults(terms) && Gate::of(terms[0].op);
}

static bool isAGroup(Terms terms) {
  return isa_and_present<up::GroupOp>(terms[0].op) && areTensors(terms);
}

static bool isGroupAndInput(Terms terms) {
  return isAGroup(terms) &&
         llvm::is_contained(terms[0].op->getOperands(), terms[1].value);
}

static bool isInputAndAnchored(Terms terms) {
  auto group = dyn_cast_if_present<up::GroupOp>(terms[1].op);
  return isGroupAndInput({terms[1], terms[0]}) && anchorOf(group) &&
         descriptorOf(group);
}

static bool isGroupAndAnchoredInput(Terms terms) {
  auto input = dyn_cast_if_present<up::GroupOp>(terms[1].op);
  return isGroupAndInput(terms) && input && anchorOf(input) &&
         descriptorOf(input);
}

static bool isGenericAndAnchored(Terms terms) {
  return isOp<linalg::GenericOp>(terms) && isInputAndAnchored(terms);
}

static bool isGroupAndAnchored(Terms terms) {
  return isAGroup(terms) && isInputAndAnchored(terms);
}

namespace {
/// Hands out the arguments of each type in their order.
struct Cursor {
  const HostGuard::Arguments &given;
  size_t values = 0, integers = 0, strings = 0;

  template <typename T>
  T next() {
    if constexpr (std::is_same_v<T, int64_t>)
      return given.integers[integers++];
    else if constexpr (std::is_same_v<T, const char *>)
      return given.strings[strings++];
    else
      return given.values[values++];
  }
};
} // namespace

template <typename... Parameters>
static HostGuard lend(StringRef name, bool (*guard)(SsaView &, Parameters...),
                      bool (*takes)(Terms)) {
  auto holds = [=](const HostGuard::Arguments &given) {
    SsaView view;
    Cursor cursor{given};
    // Braces evaluate from left to right.
    return takes(given.values) &&
           std::apply(guard, std::tuple<SsaView &, Parameters...>{
                                 view, cursor.next<Parameters>()...});
  };
  return {("::upraise::compiler::" + name).str(),
          (size_t(std::is_same_v<Parameters, const Term &>) + ...),
          (size_t(std::is_same_v<Parameters, int64_t>) + ...),
          (size_t(std::is_same_v<Parameters, const char *>) + ...), holds};
}

ArrayRef<HostGuard> compiler::lentGuards() {
  using OnOne = bool (*)(SsaView &, const Term &);
  static const HostGuard all[] = {
      lend("isEvaluable", isEvaluable, areResults),
      lend("isMove", isMove, isOp<linalg::GenericOp>),
      lend("hasReduction", hasReduction, isOp<linalg::LinalgOp>),
      lend("hasRoles", hasRoles, areResults),
      lend("isWindow", isWindow, areResults),
      lend("hasEncoding", hasEncoding, areResults),
      lend("hasGate", hasGate, areResults),
      lend("isScatter", OnOne(isScatter), areResults),
      lend("hasRowsPerKeyAtMost", hasRowsPerKeyAtMost, isGated),
      lend("isFixed", isFixed, areTensors),
      lend("hasSizesOf", hasSizesOf, areTensors),
      lend("hasContiguousRows", hasContiguousRows,
           isOp<up::SoftmaxOp, up::LogSoftmaxOp, up::LayerNormOp,
                up::RmsNormOp>),
      lend("hasPlainHeads", hasPlainHeads, isOp<up::AttentionOp>),
      lend("fitTogether", fitTogether, areResults),
      lend("runEquallyOften", runEquallyOften, areTensors),
      lend("readsEachElementOnce", readsEachElementOnce, isGroupAndInput),
      lend("followsElementwise", followsElementwise, isGroupAndInput),
      lend("splitsVectorsOf", splitsVectorsOf, isGroupAndAnchoredInput),
      lend("isStagedBy", isStagedBy, isInputAndAnchored),
      lend("isPackedFor", isPackedFor, isInputAndAnchored),
      lend("isDecodedBy", isDecodedBy, isGenericAndAnchored),
      lend("isReadByRowsOf", isReadByRowsOf, isGroupAndAnchored),
      lend("isSmallNormFor", isSmallNormFor, isGroupAndAnchored),
      lend("widensForOthers", widensForOthers, isAGroup),
      lend("narrowsAnAnchor", narrowsAnAnchor, isAGroup),
      lend("onlyReshapes", OnOne(onlyReshapes), isAGroup),
      lend("hasRowsAtMost", hasRowsAtMost, isAGroup),
      lend("usuallyHasRowsAtMost", usuallyHasRowsAtMost, isAGroup),
      lend("hasDotStep", OnOne(hasDotStep), isAGroup),
      lend("hasGroupedLevels", hasGroupedLevels, isAGroup),
      lend("runsAtLeast", runsAtLeast, areResults),
      lend("runsAtMost", runsAtMost, areResults),
      lend("usuallyRunsAtLeast", usuallyRunsAtLeast, areResults),
      lend("slidesByOne", slidesByOne, areResults)};
  return all;
}
