// More of the rule language. A file that includes only Rules.td does not get these
// names, and so may use them for records of its own. docs/rules.md is the manual.

#ifndef UPRAISE_FORMS_TD
#define UPRAISE_FORMS_TD

include "upraise/Rules.td"

// A fragment that only its own file can name.
class Private<dag parameterList, dag expansion> : Fragment<parameterList, expansion>;

// An op that computes `definition`, with the rule that raises it and the rule that expands it.
// Other rules use the record like an op. Of alternatives, the first is what the op means.
class NamedOp<string opName, dag parameterList, dag definition> : Rule<definition, (results)> {
  string name = opName;
  dag parameters = parameterList;
}

// A named op that the model compiler hands to the C function `symbol`. `tensors` gives the elements
// and the dimensions of each operand and of the result, as in "f32[Mk], f32[nk] -> f32[Mn]".
class CFunction<string symbol, string tensors, dag parameterList, dag definition>
    : NamedOp<symbol, parameterList, definition> {
  string signature = tensors;
}

// A record that stands for its name as a string, and so cannot be misspelt.
class Upraise_Declared<string text> {
  string name = text;
}

// For (group kind, ...) and (Up_GroupOp kind, ...).
class GroupKind<string kind> : Upraise_Declared<kind>;

// A code generator, for (kernel record, parameter...). Each parameter is anInteger or an IntegerIn.
class Kernel<string cppDescriptor, dag parameterList = (ins)> : Upraise_Declared<NAME> {
  string descriptor = cppDescriptor;
  dag parameters = parameterList;
}
class IntegerIn<list<int> allowed> {
  list<int> values = allowed;
}

// With `def : FirstRuleWins;` rules may overlap, and the one that is defined first wins.
class FirstRuleWins;

// In patterns and results.
def choose : Form;     // (choose test, yes, no): a select, a branch or a mask, in either polarity.
def and : Form;        // (and p, q, ...): integers in any order and grouping.
def or : Form;         // (or p, q, ...)
def xor : Form;        // (xor p, q, ...)
def concat : Form;     // (concat $axis, piece...): one piece after the other.
def interleave : Form; // (interleave $axis, piece...): pieces that take turns.
def padded : Form;     // (padded $axes, p, fill): p inside, and a scalar around it.
def lowerHalf : Form;  // (lowerHalf p, $axis): p at the matching place in the first half of the axis.
def upperHalf : Form;  // (upperHalf p, $axis): the same in the second half.
def evens : Form;      // (evens p, $axis): p at the first place of each pair.
def odds : Form;       // (odds p, $axis): p at the second place of each pair.
def recurrence : Form; // (recurrence $axes, carry...): a reduction with a result for each carry.
def carry : Form;      // (carry $sofar, start, next): one value of a recurrence.
def yields : Form;     // (Op ..., (yields p)): what the op's first region yields.

// In patterns.
def without : Form;    // (without $name, pattern): the pattern, with nothing for $name.
def regrouped : Form;  // (regrouped pattern): `element`, with one dimension split into groups.
def together : Form;   // (together root, sibling...): several ops, which `results` replaces.

// In results.
def call : Form;       // (call "name", value...): a call of a function, which is declared if need be.
def permuted : Form;   // (permuted $list, $order): the attribute with list[order[i]] at i.
def inverse : Form;    // (inverse $order): the permutation that undoes it.
def joined : Form;     // (joined $a, $b): one list attribute after the other.

// Nothing else uses the value, nor any copy of it on the way here.
def isUsedOnce : BuiltinGuard<[aValue]>;
// (isResultUnused $op, 1): nothing uses that result of the op.
def isResultUnused : BuiltinGuard<[aValue, anInteger]>;
// (variesWithin $a, $b): $a varies along no axis that $b does not.
def variesWithin : BuiltinGuard<[aValue, aValue], "LinalgGuards.h">;

#endif // UPRAISE_FORMS_TD
