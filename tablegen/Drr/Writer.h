// Writes the class of one DRR pattern.
//
// A snippet may use any name that mlir-tblgen's code has in scope, so each
// bound name is a variable of the same type as there, beside `rewriter`, `op0`,
// `castedOp0` and `odsLoc`. All other variables start with `tblgen_`.

#ifndef UPRAISE_TABLEGEN_DRR_WRITER_H
#define UPRAISE_TABLEGEN_DRR_WRITER_H

#include "Drr/Pattern.h"
#include "Emit/Text.h"

#include "mlir/TableGen/Format.h"

namespace upraise::tblgen::drr {

/// The function that tests each constraint which stands in a source.
using TestNames = llvm::MapVector<const Constraint *, std::string>;

class Writer {
public:
  Writer(const Pattern &pattern, const TestNames &tests, Code &code);

  /// Statements that return failure unless `op0` matches.
  void writeMatch();
  void writeRewrite();

private:
  using Strings = llvm::SmallVector<std::string>;

  std::string local(llvm::StringRef what);
  /// Reports a placeholder that stands for nothing.
  std::string fill(llvm::StringRef text, llvm::ArrayRef<std::string> with = {});
  /// An expression for each value or group of values that `name` stands for.
  Strings valuesOf(llvm::StringRef name) const;
  std::string use(llvm::StringRef name) const;

  void require(const llvm::Twine &condition, llvm::StringRef op,
               const llvm::Twine &expected);
  void requireConstraint(const Term &term, llvm::StringRef op,
                         const llvm::Twine &subject);
  void capture(const Term &term, const llvm::Twine &value);
  std::string matchOperand(const Term &term, llvm::StringRef op,
                           const std::string &range);
  void matchEither(const Term &either, llvm::StringRef op,
                   const std::string &typed);
  void matchAttribute(const Term &term, const OpInfo &info, llvm::StringRef op,
                      const std::string &typed);
  void matchCall(const Term &call, const std::string &op);
  void matchOp(const Term &term, const std::string &op);
  void matchConditions();

  std::string locationOf(const Term &term) const;
  std::string leafValue(const Term &leaf);
  std::string operandValue(const Term &term);
  std::string attributeValue(const Term &term);
  std::string build(const Term &term);
  std::string buildCall(const Term &call);
  std::string separateArguments(const Term &op);
  void collectArguments(const Term &op);
  void collectTypes(const Term &op);
  void buildOp(const Term &op);
  void buildAtTop(const Term &term, bool replaces);

  const Pattern &pattern;
  const TestNames &tests;
  Code &code;
  mlir::tblgen::FmtContext context;
  unsigned numLocals = 0;
};

} // namespace upraise::tblgen::drr

#endif // UPRAISE_TABLEGEN_DRR_WRITER_H
