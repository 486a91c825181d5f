// The state of turning one result into instructions.

#ifndef UPRAISE_TABLEGEN_NORMALIZE_RESULTBUILDER_H
#define UPRAISE_TABLEGEN_NORMALIZE_RESULTBUILDER_H

#include "Normalize/Passes.h"

namespace upraise::tblgen {

class ResultBuilder {
public:
  ResultBuilder(const Rule &rule, const Sorts &sorts, NormalRule &normal)
      : origin(rule.origin), pattern(rule.pattern), root(rule.result),
        sorts(sorts), normal(normal) {}

  /// The instruction for `node`. A constant gets the type `context`.
  llvm::FailureOr<unsigned> build(const Node &node, const TypeSource &context);
  /// The same, where no name may have been left out by `without`.
  llvm::FailureOr<unsigned> buildPresent(const Node &node,
                                         const TypeSource &context);

private:
  unsigned bind(const Node &variable);
  unsigned add(Instruction instruction);
  llvm::LogicalResult buildOperands(llvm::ArrayRef<const Node *> nodes,
                                    const TypeSource &context,
                                    Instruction &instruction);
  llvm::LogicalResult addAttribute(OpArguments::Matched matched,
                                   Instruction &instruction);
  llvm::FailureOr<unsigned> buildHook(const Node &node,
                                      const TypeSource &context);
  llvm::FailureOr<unsigned> buildOp(const Node &node,
                                    const TypeSource &context);
  llvm::FailureOr<unsigned> buildNamed(const Node &node);
  llvm::FailureOr<unsigned> buildForm(const Node &node,
                                      const TypeSource &context);
  llvm::FailureOr<unsigned> buildCall(const Node &node,
                                      const TypeSource &context);
  llvm::FailureOr<unsigned> buildRecurrence(const Node &node);
  llvm::FailureOr<TypeSource> buildType(const Node &form,
                                        const TypeSource &context);
  llvm::FailureOr<AttributeSource> buildCalculation(const Node &node);
  bool mayBeAbsent(const Instruction &instruction) const;

  const Origin &origin;
  const Node &pattern, &root;
  const Sorts &sorts;
  NormalRule &normal;
  /// The instructions of the values that a recurrence carries.
  std::map<std::string, unsigned> carried = {};
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_NORMALIZE_RESULTBUILDER_H
