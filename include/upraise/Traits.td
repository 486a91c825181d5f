// What an op of any dialect can tell the matcher about itself. The dialect's
// header has to include upraise/Match/Traits.h.

#ifndef UPRAISE_TRAITS_TD
#define UPRAISE_TRAITS_TD

include "mlir/IR/OpBase.td"

class Upraise_Trait<string name> : NativeOpTrait<name> { let cppNamespace = "::upraise::traits"; }

// An op that rules raise to. Beside a tensor, a scalar operand stands for each element.
// Unless it is elementwise or has operand maps, it works along its attribute `axes`:
// the first operand has the result's shape, and the others have a dimension for each axis.
def Upraise_Named : Upraise_Trait<"Named">;

// It has a reduction or a transcendental function in it, which no rewrite may make run twice.
def Upraise_Costly : Upraise_Trait<"Costly">;

// A named op whose operand maps are optional. Without them it is elementwise.
def Upraise_OptionalMaps : Upraise_Trait<"OptionalMaps">;

// Its one region holds ops that a rule has put together, and has an argument for each operand.
def Upraise_Grouping : Upraise_Trait<"Grouping">;

// Rules bind an attribute of this class to a set of axes.
// Upstream's test for this order compiles only in the namespace mlir.
class AxisListAttr : ConfinedAttr<DenseI64ArrayAttr, [AttrConstraint<
  CPred<"[](::llvm::ArrayRef<int64_t> a) { return ::std::adjacent_find(a.begin(), a.end(), "
        "::std::greater_equal<>()) == a.end(); }(::llvm::cast<::mlir::DenseI64ArrayAttr>($_self))">,
  "should be in increasing order">]>;

// A named op with an attribute `operand_maps` of this class has a loop for each dimension of
// its result, and may have more. Rules leave the attribute out, and see each operand through its map.
class OperandMapsAttr : TypedArrayAttrBase<AffineMapAttr, "a map for each operand">;

#endif // UPRAISE_TRAITS_TD
