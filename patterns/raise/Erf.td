// The approximations of erf and erfc that StableHLO puts in their place.

include "raise/Reals.td"

// (c0 t + c1) t + ... + cn. A leading 1 is not multiplied by.
class Horner<list<string> c> : Fragment<(ins $t),
  !foldl(!if(!eq(c[0], "1"), (Arith_AddFOp $t, Real<c[1]>),
             (Arith_AddFOp (Arith_MulFOp $t, Real<c[0]>), Real<c[1]>)),
         !tail(!tail(c)), sofar, next, (Arith_AddFOp (Arith_MulFOp sofar, $t), Real<next>))>;
def Square : Fragment<(ins $x), (Arith_MulFOp $x, $x)>;
def Below : Fragment<(ins $a, $b), (Arith_CmpFOp "olt", $a, $b)>;

// In f32: x P(x^2) / Q(x^2) for x within +-4, kept within +-1.
def KeptWithin : Fragment<(ins $x, $lo, $hi), (Up_ClampOp "propagate_nan", "propagate_nan", $_, $x, $lo, $hi)>;
def ErfRatio : Fragment<(ins $x),
  (Arith_DivFOp
    (Arith_MulFOp $x, (Horner<["-2.72614237e-10", "2.77068146e-8", "-2.10102394e-6", "-5.69250624e-5",
                               "-7.34990637e-4", "-2.9546e-3", "-0.0160960332"]> (Square $x))),
    (Horner<["-1.45660715e-5", "-2.13374049e-4", "-0.00168282702", "-0.00737332925", "-0.0142647391"]>
      (Square $x)))>;
def ErfInF32 : Rule<(KeptWithin (ErfRatio (KeptWithin F32:$x, -4, 4)), -1, 1), (Math_ErfOp $x), Rounding>;

// Cephes' erf for |x| < 1.
def SmallErfF32 : Fragment<(ins $x),
  (Arith_MulFOp $x, (Horner<["7.85386146e-5", "-8.0101937e-4", "0.00518832775", "-0.0268538129",
                             "0.112835854", "-0.37612626", "1.12837911"]> (Square $x)))>;
def SmallErfF64 : Fragment<(ins $x),
  (Arith_DivFOp
    (Arith_MulFOp $x, (Horner<["9.6049737398705161", "90.026019720384269", "2232.0053459468431",
                               "7003.3251411280507", "55592.301301039493"]> (Square $x))),
    (Horner<["1", "33.561714164750313", "521.35794978015269", "4594.3238297098014", "22629.000061389095",
             "49267.394260863592"]> (Square $x)))>;

// Cephes' erfc for a = |x| >= 1, from bell = exp(-x^2).
def TailF32 : Fragment<(ins $x, $a, $bell),
  (Arith_MulFOp
    (Arith_MulFOp $bell, (Arith_DivFOp 1, $a)),
    (SelectOp (Below $a, 2),
              (Horner<["2.32682e-2", "-0.138703942", "0.368742466", "-0.582473278", "0.621000468",
                       "-0.494451523", "0.340488", "-0.274112701", "0.563825965"]>
                (Arith_DivFOp 1, (Square $x))),
              (Horner<["-10.477664", "12.9772", "-7.49551868", "2.92101908", "-1.01526523", "0.42184633",
                       "-0.282076746", "0.564189494"]> (Arith_DivFOp 1, (Square $x)))))>;
class Ratio<list<string> p, list<string> q> : Fragment<(ins $a, $bell),
  (Arith_DivFOp (Arith_MulFOp $bell, (Horner<p> $a)), (Horner<q> $a))>;
def TailF64 : Fragment<(ins $x, $a, $bell),
  (SelectOp (Below $a, 8),
    (Ratio<["2.4619698147353052e-10", "0.56418956483106886", "7.4632105644226989", "48.637197098568137",
            "196.5208329560771", "526.44519499547732", "934.52852717195765", "1027.5518868951572",
            "557.53533536939938"],
           ["1", "13.228195115474499", "86.707214088598973", "354.93777888781989", "975.70850174320549",
            "1823.9091668790973", "2246.3376081871097", "1656.6630919416134", "557.53534081772773"]> $a, $bell),
    (Ratio<["0.56418958354775506", "1.275366707599781", "5.0190504225118051", "6.160210979930536",
            "7.4097426995044895", "2.9788666537210022"],
           ["1", "2.2605286322011726", "9.3960352493800147", "12.048953980809666", "17.081445074756591",
            "9.6089680906328585", "3.3690764510008151"]> $a, $bell))>;

// The tail, 0 where the bell underflows, and 2 less it for a negative x.
def Exponent : Fragment<(ins $x), (Arith_NegFOp (Square $x))>;
def Mirrored : Fragment<(ins $x, $tail), (SelectOp (Below $x, 0), (Arith_SubFOp 2, $tail), $tail)>;
class LargeErfc<Fragment tail, string underflow> : Fragment<(ins $x),
  (Mirrored $x, (SelectOp (Below (Exponent $x), Real<underflow>), 0,
                          (tail $x, (Math_AbsFOp $x), (Math_ExpOp (Exponent $x)))))>;
defvar LargeErfcF32 = LargeErfc<TailF32, "-88.7228394">;
defvar LargeErfcF64 = LargeErfc<TailF64, "-709.78271289338397">;

// erf = 1 - erfc, and each is computed where it is the smaller.
def BySize : Fragment<(ins $x, $small, $large), (SelectOp (Below (Math_AbsFOp $x), 1), $small, $large)>;
def ErfcInF32 : Rule<(BySize F32:$x, (Arith_SubFOp 1, (SmallErfF32 $x)), (LargeErfcF32 $x)),
                     (Math_ErfcOp $x), Rounding>;
def ErfcInF64 : Rule<(BySize F64:$x, (Arith_SubFOp 1, (SmallErfF64 $x)), (LargeErfcF64 $x)),
                     (Math_ErfcOp $x), Rounding>;
def ErfInF64 : Rule<(BySize F64:$x, (SmallErfF64 $x), (Arith_SubFOp 1, (LargeErfcF64 $x))),
                    (Math_ErfOp $x), Rounding>;
