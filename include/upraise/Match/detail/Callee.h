// The function that a new call needs.

#ifndef UPRAISE_MATCH_DETAIL_CALLEE_H
#define UPRAISE_MATCH_DETAIL_CALLEE_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace upraise::detail {

class Callee {
public:
  explicit Callee(mlir::Operation *call)
      : table(mlir::SymbolTable::getNearestSymbolTable(call)),
        name(call->getAttrOfType<mlir::FlatSymbolRefAttr>("callee").getAttr()),
        type(mlir::FunctionType::get(call->getContext(),
                                     call->getOperandTypes(),
                                     call->getResultTypes())),
        existing(table ? mlir::SymbolTable::lookupSymbolIn(table, name)
                       : nullptr),
        call(call) {}

  /// Why the call cannot be made, or null. Other threads may be at work
  /// outside `scope`.
  const char *objection(mlir::Operation *scope) const {
    auto isVector = llvm::IsaPred<mlir::VectorType>;
    if (!existing && (llvm::any_of(type.getInputs(), isVector) ||
                      llvm::any_of(type.getResults(), isVector)))
      return "it would pass vectors to a function that is not declared for "
             "them";
    if (!existing)
      return table && (!scope || scope->isAncestor(table))
                 ? nullptr
                 : "the function that it calls is not declared, and the rules "
                   "are not applied to the module that would declare it";
    auto function = llvm::dyn_cast<mlir::FunctionOpInterface>(existing);
    if (!function || function.getFunctionType() != type ||
        existing->getName().getStringRef() != declaration)
      return "the function that it calls is declared with another type";
    return existing->isAncestor(call) ? "the function would call itself"
                                      : nullptr;
  }

  bool agreesWith(const Callee &other) const {
    return name != other.name || type == other.type;
  }

  void declare(mlir::OpBuilder &builder) const {
    if (existing)
      return;
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(&table->getRegion(0).front());
    mlir::OperationState state(call->getLoc(), declaration);
    state.addAttribute(mlir::SymbolTable::getSymbolAttrName(), name);
    state.addAttribute(mlir::SymbolTable::getVisibilityAttrName(),
                       builder.getStringAttr("private"));
    state.addAttribute("function_type", mlir::TypeAttr::get(type));
    state.addRegion();
    builder.create(state);
  }

private:
  /// By name, so that only rules with calls need the func dialect.
  static constexpr llvm::StringLiteral declaration = "func.func";

  mlir::Operation *table;
  mlir::StringAttr name;
  mlir::FunctionType type;
  mlir::Operation *existing, *call;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_CALLEE_H
