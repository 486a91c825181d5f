include "upraise/Rules.td"

// The guards differ, so the build cannot tell that both hold.
def There : Rule<(where (Arith_AddIOp $a, $a), (isInteger $a)), (Arith_MulIOp $a, 2)>;
def AndBack : Rule<(where (Arith_MulIOp $a, 2), (not (isFloat $a))), (Arith_AddIOp $a, $a)>;
