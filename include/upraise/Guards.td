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

// On element types: (hasType $x, "f32").
def hasType : BuiltinGuard<[aValue, aString]>;
def isFloat : BuiltinGuard<[aValue]>;
def isInteger : BuiltinGuard<[aValue]>;
def sameType : BuiltinGuard<[aValue, aValue]>;
// (isWiderBy bits, $wide, $narrow): by at least that many bits.
def isWiderBy : BuiltinGuard<[anInteger, aValue, aValue]>;
// (holdsIntegersOf $float, $integer): the one type has each value of the other.
def holdsIntegersOf : BuiltinGuard<[aValue, aValue]>;

// The op of the value has a sparse operand, or is in the body of one that has. It is no accumulator.
def isSparse : BuiltinGuard<[aValue]>;
def hasStaticShape : BuiltinGuard<[aValue]>;
def sameShape : BuiltinGuard<[aValue, aValue]>;
def variesOnlyAlong : BuiltinGuard<[aValue, anAxisSet]>;
def isUniformAlong : BuiltinGuard<[aValue, anAxisSet]>;
// (isOnlyUsedBy $producer, $consumer)
def isOnlyUsedBy : BuiltinGuard<[aValue, aValue]>;

#endif // UPRAISE_GUARDS_TD
