// The `up` dialect and the attributes of its ops.

#ifndef UPRAISE_DIALECT_UPBASE_TD
#define UPRAISE_DIALECT_UPBASE_TD

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "upraise/Traits.td"

def Up_Dialect : Dialect {
  let name = "up";
  let cppNamespace = "::upraise::up";
  let summary = "Named ops for idioms that front ends spell out";
  let description = [{
    What each op means is stated once, in `patterns/lower/define/`.
  }];
}

class Up_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = "::upraise::up";
}

// A float compare and select is neither maximumf nor maxnumf: it returns a
// fixed side when either is NaN, and a fixed side when +0 meets -0.
def Up_Order : Up_Enum<"Order", "how a minimum or maximum chooses", [
  I32EnumAttrCase<"Signed", 0, "signed">,
  I32EnumAttrCase<"Unsigned", 1, "unsigned">,
  I32EnumAttrCase<"PropagateNan", 2, "propagate_nan">,
  I32EnumAttrCase<"IgnoreNan", 3, "ignore_nan">,
  I32EnumAttrCase<"NanLhsTieLhs", 4, "nan_lhs_tie_lhs">,
  I32EnumAttrCase<"NanLhsTieRhs", 5, "nan_lhs_tie_rhs">,
  I32EnumAttrCase<"NanRhsTieLhs", 6, "nan_rhs_tie_lhs">,
  I32EnumAttrCase<"NanRhsTieRhs", 7, "nan_rhs_tie_rhs">,
  I32EnumAttrCase<"NanAnyTieLhs", 8, "nan_any_tie_lhs">,
  I32EnumAttrCase<"NanAnyTieRhs", 9, "nan_any_tie_rhs">,
  I32EnumAttrCase<"NanBothTieLhs", 10, "nan_both_tie_lhs">,
  I32EnumAttrCase<"NanBothTieRhs", 11, "nan_both_tie_rhs">,
  I32EnumAttrCase<"PreferNumber", 12, "prefer_number">]>;

// In x < lo ? lo : min(x, hi) neither bound always wins, but the first test does.
def Up_Bound : Up_Enum<"Bound", "the bound that wins if the bounds cross", [
  I32EnumAttrCase<"Lower", 0, "lower">,
  I32EnumAttrCase<"Upper", 1, "upper">,
  I32EnumAttrCase<"LowerTest", 2, "lower_test">,
  I32EnumAttrCase<"UpperTest", 3, "upper_test">]>;

def Up_ZeroSign : Up_Enum<"ZeroSign", "what happens to the sign of a zero", [
  I32EnumAttrCase<"Keep", 0, "keep_zero">,
  I32EnumAttrCase<"Flip", 1, "flip_zero">,
  I32EnumAttrCase<"Either", 2, "either_zero">]>;

def Up_GeluForm : Up_Enum<"GeluForm", "the curve that gates the input", [
  I32EnumAttrCase<"Erf", 0, "erf">,
  I32EnumAttrCase<"Tanh", 1, "tanh">,
  I32EnumAttrCase<"Sigmoid", 2, "sigmoid">]>;

def Up_Signedness : Up_Enum<"Signedness", "how an integer is read", [
  I32EnumAttrCase<"Signed", 0, "signed">,
  I32EnumAttrCase<"Unsigned", 1, "unsigned">]>;

def Up_Domain : Up_Enum<"Domain", "how a number is read", [
  I32EnumAttrCase<"Signed", 0, "signed">,
  I32EnumAttrCase<"Unsigned", 1, "unsigned">,
  I32EnumAttrCase<"Float", 2, "float">]>;

def Up_MaskedRows : Up_Enum<"MaskedRows", "what a row that is all -inf gives", [
  I32EnumAttrCase<"Nan", 0, "nan">,
  I32EnumAttrCase<"Zero", 1, "zero">]>;

def Up_Scaled : Up_Enum<"Scaled", "what the scale of an attention multiplies", [
  I32EnumAttrCase<"Queries", 0, "queries">,
  I32EnumAttrCase<"Scores", 1, "scores">]>;

def Up_Shift : Up_Enum<"Shift", "what is subtracted before exp, against overflow", [
  I32EnumAttrCase<"Maximum", 0, "maximum">,
  I32EnumAttrCase<"None", 1, "none">]>;

def Up_LogOf : Up_Enum<"LogOf", "what the logarithm is taken of", [
  I32EnumAttrCase<"Sum", 0, "sum">,
  I32EnumAttrCase<"Quotient", 1, "quotient">]>;

// An `add_` case adds a fill to each hidden score, and a `fill_` case puts it in
// the score's place. They differ where the score is NaN or infinite. Both
// multiply a hidden value by its weight of zero, and `skip_causal` leaves it out.
def Up_Masking : Up_Enum<"Masking", "how scores are hidden", [
  I32EnumAttrCase<"None", 0, "unmasked">,
  I32EnumAttrCase<"Add", 1, "add">,
  I32EnumAttrCase<"AddWhere", 2, "add_where">,
  I32EnumAttrCase<"AddUnless", 3, "add_unless">,
  I32EnumAttrCase<"FillWhere", 4, "fill_where">,
  I32EnumAttrCase<"FillUnless", 5, "fill_unless">,
  I32EnumAttrCase<"AddCausal", 6, "add_causal">,
  I32EnumAttrCase<"FillCausal", 7, "fill_causal">,
  I32EnumAttrCase<"SkipCausal", 8, "skip_causal">]>;

def Up_NanResult : Up_Enum<"NanResult", "the integer that NaN becomes", [
  I32EnumAttrCase<"Lowest", 0, "lowest">,
  I32EnumAttrCase<"Highest", 1, "highest">,
  I32EnumAttrCase<"Zero", 2, "zero">,
  I32EnumAttrCase<"Poison", 3, "poison">]>;

def Up_NanInput : Up_Enum<"NanInput", "what a NaN input counts as", [
  I32EnumAttrCase<"Nan", 0, "nan">,
  I32EnumAttrCase<"Zero", 1, "zero">,
  I32EnumAttrCase<"Lowest", 2, "lowest">,
  I32EnumAttrCase<"Highest", 3, "highest">]>;

// One formula for all inputs multiplies by zero where a select does not, so the
// two differ for an infinite factor.
def Up_Pieces : Up_Enum<"Pieces", "the test that chooses the upper piece of a curve", [
  I32EnumAttrCase<"None", 0, "none">,
  I32EnumAttrCase<"Greater", 1, "gt">,
  I32EnumAttrCase<"GreaterOrEqual", 2, "ge">]>;

def Up_Direction : Up_Enum<"Direction", "where a half is rounded to", [
  I32EnumAttrCase<"Down", 0, "down">,
  I32EnumAttrCase<"Up", 1, "up">]>;

def Up_Partners : Up_Enum<"Partners", "which two elements turn together", [
  I32EnumAttrCase<"Halves", 0, "halves">,
  I32EnumAttrCase<"Pairs", 1, "pairs">]>;

// `first` and `last` say which of equal elements it is, and no compare with a NaN
// moves the index. With `_or_nan` each such compare does. `first_nan` stays at the
// first NaN that the value has kept, and `last_nan` moves to each NaN.
def Up_Pick : Up_Enum<"Pick", "when the index moves to an element", [
  I32EnumAttrCase<"First", 0, "first">,
  I32EnumAttrCase<"Last", 1, "last">,
  I32EnumAttrCase<"FirstOrNan", 2, "first_or_nan">,
  I32EnumAttrCase<"LastOrNan", 3, "last_or_nan">,
  I32EnumAttrCase<"FirstNan", 4, "first_nan">,
  I32EnumAttrCase<"LastNan", 5, "last_nan">]>;

def Up_Scaling : Up_Enum<"Scaling", "how the scale applies", [
  I32EnumAttrCase<"Over", 0, "over">,
  I32EnumAttrCase<"Times", 1, "times">]>;

// `sum_to_even` adds the zero point first.
def Up_Rounding : Up_Enum<"Rounding", "where a tie is rounded to", [
  I32EnumAttrCase<"ToEven", 0, "to_even">,
  I32EnumAttrCase<"Away", 1, "away">,
  I32EnumAttrCase<"SumToEven", 2, "sum_to_even">]>;

def Up_Packing : Up_Enum<"Packing", "which nibble comes first, and where the other goes", [
  I32EnumAttrCase<"None", 0, "none">,
  I32EnumAttrCase<"LowPairs", 1, "low_pairs">,
  I32EnumAttrCase<"HighPairs", 2, "high_pairs">,
  I32EnumAttrCase<"LowHalves", 3, "low_halves">,
  I32EnumAttrCase<"HighHalves", 4, "high_halves">]>;

def Up_Axes : AxisListAttr;

// No float operand is wider than the result, or than f32 if the result is narrower.
def Up_ComputesWide : NativeOpTrait<"ComputesWide"> { let cppNamespace = "::upraise::up"; }

#endif // UPRAISE_DIALECT_UPBASE_TD
