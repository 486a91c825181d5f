// The user's rules, at the stages that form groups and choose their kernels.

#ifndef UPRAISE_LIB_COMPILER_GRAPH_USERRULES_H
#define UPRAISE_LIB_COMPILER_GRAPH_USERRULES_H

#include "IR/Program.h"
#include "Transforms/GivenRules.h"

namespace upraise::compiler {

/// What the shipped rules ensure by their guards is checked here after each
/// rewrite, and a fault is reported at the rule.
class UserRules {
public:
  /// Returns nothing after reporting why a file cannot be used.
  static std::optional<UserRules> load(Program &program);

  const GivenRules &given() const { return rules; }

  /// The fusion rules, with only anchors as roots. Kernels are chosen next.
  mlir::LogicalResult startAnchors() const;
  mlir::LogicalResult fuse() const;
  /// For the groups that have none.
  mlir::LogicalResult chooseKernels() const;

private:
  UserRules(Program &program, GivenRules rules)
      : program(program), rules(std::move(rules)) {}

  /// `objection` says what is wrong with a new group, or is empty.
  mlir::LogicalResult
  apply(GivenRule::Job job, llvm::function_ref<bool(mlir::Operation *)> isRoot,
        llvm::function_ref<std::string(mlir::Operation *)> objection) const;

  Program &program;
  GivenRules rules;
};

} // namespace upraise::compiler

#endif // UPRAISE_LIB_COMPILER_GRAPH_USERRULES_H
