include "upraise/Rules.td"

def There : Rule<(Arith_AddIOp $a, $a), (Arith_MulIOp $a, 2)>;
def AndBack : Rule<(Arith_MulIOp $a, 2), (Arith_AddIOp $a, $a)>;
