include "upraise/Rules.td"

// a + b - min(a, b) = max(a, b)
def SumLessMin : Rule<(Arith_SubIOp (Arith_AddIOp $a, $b), (Arith_MinSIOp $a, $b)),
                      (Arith_MaxSIOp $a, $b)>;

// a % 2^n = a & (2^n - 1)
def Mask : Rule<(where (Arith_RemUIOp $a, $c), (isPowerOfTwo $c)),
                (Arith_AndIOp $a, (Arith_SubIOp $c, 1))>;
