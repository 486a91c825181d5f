// The guards that are part of the language. Match/Guards.h has their code.

#ifndef UPRAISE_GUARDS_TD
#define UPRAISE_GUARDS_TD

def isConstant : BuiltinGuard<[aValue]>;
// A float constant that is neither a zero nor NaN.
def isNonzeroNumber : BuiltinGuard<[aValue]>;
// Integers are signed here. These are false if a side is NaN, or is no number.
def equal : BuiltinGuard<[aNumber, aNumber]>;
def less : BuiltinGuard<[aNumber, aNumber]>;
def lessOrEqual : BuiltinGuard<[aNumber, aNumber]>;
def isPowerOfTwo : BuiltinGuard<[aNumber]>;
// (isSum total, a, b, c): total = a + b + c, for whole numbers and without wrapping.
def isSum : BuiltinGuard<[aNumber, aNumber, aNumber, aNumber]>;
// (isScaledSum m, e, a, b, c): the same, with the total m * 2^e.
def isScaledSum : BuiltinGuard<[aNumber, aNumber, aNumber, aNumber, aNumber]>;
// (roundsTo $wide, $narrow): the one float constant, in the other's type, is the other.
def roundsTo : BuiltinGuard<[aValue, aValue]>;

// (neverUnderflows "unsigned", $x, $r): the ops that compute $x show that, read as
// signed, it is never below the "signed" or "unsigned" range of the type of $r.
def neverUnderflows : BuiltinGuard<[aString, aValue, aValue]>;
def neverOverflows : BuiltinGuard<[aString, aValue, aValue]>;
// (hasFastMath $op, "nnan"): one flag, among any others.
def hasFastMath : BuiltinGuard<[aValue, aString]>;

// On element types: (hasType $x, "f32").
def hasType : BuiltinGuard<[aValue, aString]>;
def isFloat : BuiltinGuard<[aValue]>;
def isInteger : BuiltinGuard<[aValue]>;
def sameType : BuiltinGuard<[aValue, aValue]>;
// (isWiderBy bits, $wide, $narrow): by at least that many bits.
def isWiderBy : BuiltinGuard<[anInteger, aValue, aValue]>;
// (holdsIntegersOf $float, $integer): the one type has each value of the other.
def holdsIntegersOf : BuiltinGuard<[aValue, aValue]>;
// (holdsFloatsOf $wide, $narrow): the same for two floats. Among small floats, more bits are not enough.
def holdsFloatsOf : BuiltinGuard<[aValue, aValue]>;

// The op of the value has a sparse operand, or is in the body of one that has. It is no accumulator.
def isSparse : BuiltinGuard<[aValue], "LinalgGuards.h">;
// The value is the result of a linalg.fill.
def isFilled : BuiltinGuard<[aValue], "LinalgGuards.h">;
def hasStaticShape : BuiltinGuard<[aValue]>;
def sameShape : BuiltinGuard<[aValue, aValue]>;
def variesOnlyAlong : BuiltinGuard<[aValue, anAxisSet]>;
def isUniformAlong : BuiltinGuard<[aValue, anAxisSet]>;
// (isOnlyUsedBy $producer, $consumer)
def isOnlyUsedBy : BuiltinGuard<[aValue, aValue]>;

#endif // UPRAISE_GUARDS_TD
