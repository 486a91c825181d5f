// The rule language. docs/rules.md is its manual.

#ifndef UPRAISE_LANGUAGE_TD
#define UPRAISE_LANGUAGE_TD

include "mlir/IR/OpBase.td"
// For `variadic`, which some dialects' files bring in anyway.
include "mlir/IR/PatternBase.td"

// The version of the language that this file defines.
defvar RuleLanguageVersion = 1;

//===----------------------------------------------------------------------===//
// Rules and fragments
//===----------------------------------------------------------------------===//

class Fidelity;
// The same bits for every input, all NaNs counting as one value.
def Exact : Fidelity;
// The same real function, rounded differently.
def Rounding : Fidelity;

// Replaces the root of `pattern` with `result`.
class Rule<dag from, dag to, Fidelity how = Exact> {
  dag pattern = from;
  dag result = to;
  Fidelity fidelity = how;
  // A higher one wins, however specific the other rule is.
  int priority = 0;
  // For a Rounding rule: how many units in the last place it may add to the
  // error of what it replaces.
  int ulps = 4;
}

// Rules of this priority or less wait until no other rule applies anywhere.
defvar LastResort = -100;

class Form;
def results : Form; // (results value...): one for each result of the root.

// Rewrites nothing. It becomes a C++ struct of its names' values.
class Matcher<dag what> : Rule<what, (results)>;

// Generated code includes this, as in `def : Header<"toy/Toy.h">;`.
class Header<string header> {
  string path = header;
}

// Builds a value of a result in C++:
//   Value function(OpBuilder &, Location, ValueRange, ArrayRef<Attribute>)
class Hook<string cppFunction, string cppHeader> {
  string function = cppFunction;
  string header = cppHeader;
}

// A named piece of a pattern or of a result, used like an op. Names other than
// the parameters are private to each use.
class Fragment<dag parameterList, dag expansion> {
  dag parameters = parameterList;
  dag body = expansion;
}

// A float constant. It matches what `text` rounds to in the constant's type.
// With a relative `tolerance` it also matches within that, plus one rounding
// for each constant that went into the value.
class Real<string text, string tolerance = "0"> {
  string value = text;
  string relativeTolerance = tolerance;
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

// In patterns.
def oneOf : Form;      // (oneOf pattern...): any of the alternatives.
def where : Form;      // (where pattern, guard...): the pattern, if all guards hold.
def not : Form;        // (not guard), or (not test): its opposite, however that is spelled.
def with : Form;       // (with $name, "case", pattern): also binds $name to the case.
def product : Form;    // (product factor...): numbers multiplied in any order and grouping.
def over : Form;       // (over factor): a divisor in a product.
def sum : Form;        // (sum term...): numbers added in any order and grouping.
def minus : Form;      // (minus term): a subtracted term in a sum.
def rest : Form;       // (rest $c): what the other constants of a sum or product fold to.
def element : Form;    // (element pattern): as the root, a tensor whose elements fit.
def anyOperand : Form; // (Op (anyOperand pattern)): some operand fits the pattern.
def etc : Form;        // (Op attribute..., etc): the other arguments do not matter.
def structured : Form; // (structured "mk,kn->mn", $input..., $output, body): a whole linalg op.

// In patterns and results.
def attr : Form;        // (Op ..., (attr "name", value)): an attribute by its name.
def absent : Form;      // (attr "name", absent)
def numbers : Form;     // (numbers 1, 0): an array attribute.
def resultOf : Form;    // (resultOf 1, op): another result than the first.
def reduce : Form;      // (reduce Op, value, $axes, init)
def count : Form;       // (count $axes): how many elements a reduction combines.
def index : Form;       // (index $axes): the position along one axis.
def signedMin : Form;   // (signedMin $x): a limit of the integer type of $x.
def signedMax : Form;
def unsignedMax : Form;
def constant : Form;    // (constant $attribute): a value with that number.

// In results.
def same : Form;        // (same $x): the bound value, as a whole result.
def valueOf : Form;     // (valueOf $constant): its number, as an attribute.
def along : Form;       // (along $axes, value): an operand with only those dimensions.
def typeOf : Form;      // (Op ..., (typeOf $x)): a last argument sets the element type; also (typeOf I32).
def twiceAsWide : Form;
def atLeastF32 : Form;
def group : Form;       // (group "kind", $op...): these ops, or all matched ones, in an up.group.
def stored : Form;      // (stored): the root, on the stored entries of sparse tensors only.
def kernel : Form;      // (kernel name, parameter...): chooses the root group's kernel, by its record or a string.
def asNamed : Form;     // (asNamed (Op attribute...)): the structured root as this linalg op.

//===----------------------------------------------------------------------===//
// Guards
//===----------------------------------------------------------------------===//

// What a guard takes.
class GuardArgument;
def aValue : GuardArgument;
def anAxisSet : GuardArgument;
def anAttribute : GuardArgument;
def anInteger : GuardArgument;
def aString : GuardArgument;
// A literal, the name of a constant or of an attribute, or one of these forms.
def aNumber : GuardArgument;
def rank : Form;     // (rank $x)
def dim : Form;      // (dim $x, 0): a static size. -1 is the last dimension.
def bitWidth : Form; // (bitWidth $x): of its elements.

// A condition on bound names. It calls `function(view, arguments...)`.
class Guard<string cppFunction, list<GuardArgument> takes, string cppHeader> {
  string function = cppFunction;
  list<GuardArgument> arguments = takes;
  string header = cppHeader;
}

class BuiltinGuard<list<GuardArgument> takes, string file = "Guards.h">
    : Guard<"::upraise::guards::" # NAME, takes, "upraise/Match/" # file>;

include "upraise/Guards.td"

// $x, or one of `casts` applied to it.
class MaybeCast<list<Op> casts>
    : Fragment<(ins $x), (oneOf !foreach(cast, casts, (cast $x)), $x)>;

#endif // UPRAISE_LANGUAGE_TD
