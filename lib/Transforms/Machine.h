// Takes single steps of rules that were compiled at run time. It calls the same
// functions for them as the generated code does.

#ifndef UPRAISE_LIB_TRANSFORMS_MACHINE_H
#define UPRAISE_LIB_TRANSFORMS_MACHINE_H

#include "Compile.h"
#include "HostGuard.h"
#include "upraise/Match/Steps.h"

namespace upraise::interpreter {

struct GuardCall;
using BuiltinGuard = bool (*)(const GuardCall &);

/// A step, with its numbers parsed and its names looked up.
struct ReadyStep {
  explicit ReadyStep(const tblgen::Step &step);

  const tblgen::Step &step;
  /// Those that it compares with. For a guard, one for each operand.
  llvm::SmallVector<Literal, 1> literals;
  /// The value of the enum case that it names.
  uint64_t enumCase = 0;
  BuiltinGuard guard = nullptr;
};

/// The slots of one match.
class Machine {
public:
  using Term = ElementView::Term;
  using Next = llvm::function_ref<void()>;

  /// Slot 0 starts as `first`.
  Machine(ElementView &view, mlir::Operation *root, Term first,
          llvm::ArrayRef<HostGuard> guards)
      : view(view), root(root), hostGuards(guards) {
    slots.emplace_back(first);
  }
  Machine(ElementView &view, mlir::Operation *root)
      : Machine(view, root, view.root(root), {}) {}

  void restart() { set({}, view.root(root)); }

  /// Calls `next` for each way in which a step, which is no choice, succeeds.
  void run(const ReadyStep &ready, Next next);
  void run(const tblgen::Step &step, Next next) { run(ReadyStep(step), next); }
  /// Whether a step may succeed more than once, or fills a slot with something
  /// that lives only as long as `run` does.
  static bool needsRun(const tblgen::Step &step) {
    return step.isGenerator() || step.kind == tblgen::Step::Kind::Flatten;
  }
  /// Takes any other step. False if it is a test that fails.
  bool take(const ReadyStep &ready);

  /// Hands what an alternative yields to the slots of its `choice`.
  void join(const tblgen::Step &choice, llvm::ArrayRef<tblgen::Slot> yields);
  void bind(tblgen::Slot slot, Match &match) const;
  /// The term that `step` looks at last, if there is one.
  std::optional<Term> subjectOf(const tblgen::Step &step) const;

  template <typename T>
  T get(tblgen::Slot slot) const {
    return std::get<T>(slots[slot.number]);
  }
  template <typename T>
  void set(tblgen::Slot slot, T value) {
    while (slots.size() <= slot.number)
      slots.emplace_back();
    slots[slot.number] = Value(value);
  }

  ElementView &view;

private:
  using Product = const FlatProduct<ElementView> *;
  using Sum = const FlatSum<ElementView> *;
  using Integers = const FlatIntegers<ElementView> *;
  /// A case, and whether operands are swapped, are integers.
  using Value = std::variant<uint64_t, Term, OperandGroup, AxisSet,
                             mlir::Attribute, Pick, Product, Sum, Integers>;

  /// Calls `function` on the sum or product in `slot`.
  template <typename Function>
  auto withFlat(tblgen::Slot slot, Function function) const;

  bool test(const ReadyStep &ready);
  bool testAndLoad(const tblgen::Step &step);
  bool testGuard(const ReadyStep &ready) const;
  bool testHostGuard(const tblgen::Step &step) const;
  Value load(const ReadyStep &ready);
  void flatten(const tblgen::Step &step, Next next);

  mlir::Operation *root;
  llvm::ArrayRef<HostGuard> hostGuards;
  llvm::SmallVector<Value, 64> slots;
};

/// Null if there is none of this name.
BuiltinGuard findBuiltinGuard(llvm::StringRef name);
/// Null unless one has the function and the arguments of `guard`.
const HostGuard *findGuard(llvm::ArrayRef<HostGuard> guards,
                           const tblgen::Guard &guard);

bool isOp(mlir::Operation *op, const tblgen::Op &expected);
Literal toLiteral(const tblgen::Literal &literal);
Limit toLimit(llvm::StringRef form);
Arrangement toArrangement(llvm::StringRef form);

} // namespace upraise::interpreter

#endif // UPRAISE_LIB_TRANSFORMS_MACHINE_H
