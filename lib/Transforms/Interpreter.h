// Runs rules that were compiled at run time. It takes the same steps as the
// generated code, and calls the same functions for them.

#ifndef UPRAISE_LIB_TRANSFORMS_INTERPRETER_H
#define UPRAISE_LIB_TRANSFORMS_INTERPRETER_H

#include "Compile.h"
#include "HostGuard.h"
#include "upraise/Match/Steps.h"

namespace upraise::interpreter {

/// The slots of one match.
class Machine {
public:
  using Term = ElementView::Term;
  using Next = llvm::function_ref<void()>;

  Machine(ElementView &view, mlir::Operation *root,
          llvm::ArrayRef<HostGuard> guards = {})
      : view(view), root(root), hostGuards(guards) {
    restart();
  }

  void restart() { set({}, view.root(root)); }

  /// Calls `next` for each way in which `step`, which is no choice, succeeds.
  void run(const tblgen::Step &step, Next next);
  /// Hands what an alternative yields to the slots of its `choice`.
  void join(const tblgen::Step &choice, llvm::ArrayRef<tblgen::Slot> yields);
  void bind(tblgen::Slot slot, Match &match) const;
  /// The term that `step` looks at last, if there is one.
  std::optional<Term> subjectOf(const tblgen::Step &step) const;

private:
  using Product = std::shared_ptr<FlatProduct<ElementView>>;
  using Sum = std::shared_ptr<FlatSum<ElementView>>;
  using Integers = std::shared_ptr<FlatIntegers<ElementView>>;
  /// A case, and whether operands are swapped, are integers.
  using Value = std::variant<uint64_t, Term, OperandGroup, AxisSet,
                             mlir::Attribute, Pick, Product, Sum, Integers>;

  template <typename T>
  const T &get(tblgen::Slot slot) const {
    return std::get<T>(slots[slot.number]);
  }
  void set(tblgen::Slot slot, Value value);
  /// Calls `function` on the sum or product in `slot`.
  template <typename Function>
  auto withFlat(tblgen::Slot slot, Function function) const;

  bool test(const tblgen::Step &step);
  bool testAndLoad(const tblgen::Step &step);
  bool testGuard(const tblgen::Step &step);
  bool testHostGuard(const tblgen::Step &step);
  Value load(const tblgen::Step &step);

  ElementView &view;
  mlir::Operation *root;
  llvm::ArrayRef<HostGuard> hostGuards;
  std::deque<Value> slots;
};

/// Null unless one has the function and the arguments of `guard`.
const HostGuard *findGuard(llvm::ArrayRef<HostGuard> guards,
                           const tblgen::Guard &guard);

bool isOp(mlir::Operation *op, const tblgen::Op &expected);
Literal toLiteral(const tblgen::Literal &literal);
Limit toLimit(llvm::StringRef form);
Arrangement toArrangement(llvm::StringRef form);

/// What `rule`, which has matched, puts in its root's place.
const Expr *buildResult(const tblgen::NormalRule &rule, const Match &match,
                        Replacement &r);

/// A rule file, ready to run.
class LoadedRules {
public:
  /// Returns null after reporting why the file cannot be used. It loads
  /// dialects, so a pass takes the three steps below instead.
  static std::shared_ptr<LoadedRules>
  load(llvm::StringRef path, llvm::ArrayRef<std::string> includeDirs,
       mlir::MLIRContext *context, llvm::ArrayRef<HostGuard> guards = {});

  /// Returns null after reporting what is wrong with the file.
  static std::shared_ptr<LoadedRules>
  read(llvm::StringRef path, llvm::ArrayRef<std::string> includeDirs);
  /// Adds the dialects that the rules create ops of.
  void getDependentDialects(mlir::DialectRegistry &registry) const;
  /// Reports each rule that cannot run in `context`.
  mlir::LogicalResult checkRunnable(mlir::MLIRContext *context) const;

  /// It refers to this object.
  RuleSet<> ruleSet() const;
  /// The rules that expand its named ops.
  RuleSet<> definitions() const;
  /// Only the rules at the positions for which `takes` is true.
  RuleSet<> subset(llvm::function_ref<bool(unsigned)> takes);
  /// For profiles: whether `op` can be the root of a rule.
  bool canStart(unsigned rule, mlir::Operation *op) const;
  llvm::ArrayRef<tblgen::NormalRule> rules() const { return compiled->rules; }
  llvm::ArrayRef<RuleInfo> infos() const { return table; }

private:
  std::unique_ptr<tblgen::CompiledRules> compiled;
  llvm::ArrayRef<HostGuard> hostGuards;
  std::deque<tblgen::Dag> subsets;
  std::deque<std::string> locations;
  std::vector<RuleInfo> table, definitionsTable;
};

mlir::Location locationOf(const tblgen::Origin &origin,
                          mlir::MLIRContext *context);

} // namespace upraise::interpreter

#endif // UPRAISE_LIB_TRANSFORMS_INTERPRETER_H
