// A DAG of rules in the form that the interpreter runs: a flowchart.
//
// Each action names the one that follows if it passes, and the one that follows
// otherwise. So a walk is one loop, which recurses only where a step can
// succeed more than once.

#ifndef UPRAISE_LIB_TRANSFORMS_PROGRAM_H
#define UPRAISE_LIB_TRANSFORMS_PROGRAM_H

#include "Machine.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Endian.h"

#include <deque>

namespace upraise::interpreter {

/// It refers to its DAG but to no context, and a match does not change it.
class Program {
public:
  explicit Program(const tblgen::DagNode &dag);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  /// Offers `match` the rules that fit with `op` at their root.
  void match(ElementView &view, mlir::Operation *op, Match &match,
             llvm::ArrayRef<HostGuard> guards) const;

private:
  /// The few names in one table differ enough in their last letters.
  struct ByEnding : llvm::DenseMapInfo<llvm::StringRef> {
    static unsigned getHashValue(llvm::StringRef name) {
      uint32_t ending =
          name.size() < 4 ? 0 : llvm::support::endian::read32le(name.end() - 4);
      return (ending + name.size()) * 0x9E3779B97F4A7C15U >> 40;
    }
  };
  template <typename T>
  using ByOpName = llvm::DenseMap<llvm::StringRef, T, ByEnding>;

  struct Action;
  using Cases = ByOpName<const Action *>;

  struct Action {
    enum class Kind : uint8_t {
      // The commonest steps, which need not look at their Step.
      Operand,    // Loads operand `number` of `in` into `other`.
      Switch,     // Goes to the one of `cases` that the op of `in` has.
      Same,       // Passes if the terms `in` and `other` agree.
      IsConstant, // Passes if `in` is one; it stands before tests of literals.

      Take,  // Passes if `ready` does.
      Run,   // Walks from `pass` each time that `ready` succeeds.
      Join,  // Gives the choice `ready` what `exit` yields; walks from `pass`.
      Offer, // Offers the rule of `exit`.
    };

    Kind kind;
    /// The best variant that it leads to. Once that is found, it is skipped.
    unsigned rule, variant;
    unsigned in = 0, other = 0, number = 0;
    /// Null ends the walk.
    const Action *pass = nullptr, *otherwise = nullptr;
    union {
      const Cases *cases = nullptr;
      const ReadyStep *ready;
    };
    const tblgen::Exit *exit = nullptr;
  };

  struct Root {
    const tblgen::Op *op;
    unsigned firstRule, lastRule;
    const Action *start;
  };

  class Builder;
  static void walk(const Action *action, Machine &machine, Match &match);

  /// An op is at most one of the first, but may be several of the others.
  ByOpName<Root> namedRoots;
  std::vector<Root> otherRoots, elementRoots;

  // What the actions point to.
  llvm::SpecificBumpPtrAllocator<Action> actions;
  std::deque<Cases> switches;
  std::deque<ReadyStep> steps;
};

} // namespace upraise::interpreter

#endif // UPRAISE_LIB_TRANSFORMS_PROGRAM_H
