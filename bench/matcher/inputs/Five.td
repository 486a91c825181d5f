// Five rules whose compile time is measured. FiveDrr.td has the same in DRR.

include "upraise/Algebra.td"

// (a + b) - b = a
def AddThenSubtract : Rule<(subi (addi $a, $b), $b), (same $a)>;
// a - (a - b) = b
def SubtractTwice : Rule<(subi $a, (subi $a, $b)), (same $b)>;
// (a & b) | (a ^ b) = a | b
def BothOrOne : Rule<(ori (andi $a, $b), (xori $a, $b)), (ori $a, $b)>;
// a b + a c = a (b + c)
def Factor : Rule<(addi (muli $a, $b), (muli $a, $c)), (muli $a, (addi $b, $c))>;
// a > b ? a : b = max(a, b)
def Larger : Rule<(select (sgt $a, $b), $a, $b), (maxsi $a, $b)>;
