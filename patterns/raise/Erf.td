// The approximations of erf and erfc that StableHLO puts in their place.

include "raise/Reals.td"

// (first t + c0) t + ... + cn, where `first` is a multiple of t.
class Horner<dag first, list<string> c> : Fragment<(ins $t),
  !foldl((addf first, Real<c[0]>), !tail(c), sofar, next, (addf (mulf sofar, $t), Real<next>))>;
class Polynomial<list<string> c> : Horner<(mulf $t, Real<c[0]>), !tail(c)>;
// With a leading 1, which is not multiplied by.
class Monic<list<string> c> : Horner<(oneOf $t), c>;
def Square : Private<(ins $x), (mulf $x, $x)>;

// In f32: x P(x^2) / Q(x^2) for x within +-4, kept within +-1.
def KeptWithin : Private<(ins $x, $lo, $hi), (clamp "propagate_nan", "propagate_nan", $_, $x, $lo, $hi)>;
def ErfRatio : Private<(ins $x),
  (divf
    (mulf $x, (Polynomial<["-2.72614237e-10", "2.77068146e-8", "-2.10102394e-6", "-5.69250624e-5",
                               "-7.34990637e-4", "-2.9546e-3", "-0.0160960332"]> (Square $x))),
    (Polynomial<["-1.45660715e-5", "-2.13374049e-4", "-0.00168282702", "-0.00737332925", "-0.0142647391"]>
      (Square $x)))>;
def ErfInF32 : Rule<(KeptWithin (ErfRatio (KeptWithin F32:$x, -4, 4)), -1, 1), (erf $x), Rounding>;

// Cephes' erf for |x| < 1.
def SmallErfF32 : Private<(ins $x),
  (mulf $x, (Polynomial<["7.85386146e-5", "-8.0101937e-4", "0.00518832775", "-0.0268538129",
                             "0.112835854", "-0.37612626", "1.12837911"]> (Square $x)))>;
def SmallErfF64 : Private<(ins $x),
  (divf
    (mulf $x, (Polynomial<["9.6049737398705161", "90.026019720384269", "2232.0053459468431",
                               "7003.3251411280507", "55592.301301039493"]> (Square $x))),
    (Monic<["33.561714164750313", "521.35794978015269", "4594.3238297098014", "22629.000061389095",
             "49267.394260863592"]> (Square $x)))>;

// Cephes' erfc for a = |x| >= 1, from bell = exp(-x^2).
def TailF32 : Private<(ins $x, $a, $bell),
  (mulf
    (mulf $bell, (divf 1, $a)),
    (select (olt $a, 2),
              (Polynomial<["2.32682e-2", "-0.138703942", "0.368742466", "-0.582473278", "0.621000468",
                       "-0.494451523", "0.340488", "-0.274112701", "0.563825965"]>
                (divf 1, (Square $x))),
              (Polynomial<["-10.477664", "12.9772", "-7.49551868", "2.92101908", "-1.01526523", "0.42184633",
                       "-0.282076746", "0.564189494"]> (divf 1, (Square $x)))))>;
class Ratio<list<string> p, list<string> q> : Private<(ins $a, $bell),
  (divf (mulf $bell, (Polynomial<p> $a)), (Monic<q> $a))>;
def TailF64 : Private<(ins $x, $a, $bell),
  (select (olt $a, 8),
    (Ratio<["2.4619698147353052e-10", "0.56418956483106886", "7.4632105644226989", "48.637197098568137",
            "196.5208329560771", "526.44519499547732", "934.52852717195765", "1027.5518868951572",
            "557.53533536939938"],
           ["13.228195115474499", "86.707214088598973", "354.93777888781989", "975.70850174320549",
            "1823.9091668790973", "2246.3376081871097", "1656.6630919416134", "557.53534081772773"]> $a, $bell),
    (Ratio<["0.56418958354775506", "1.275366707599781", "5.0190504225118051", "6.160210979930536",
            "7.4097426995044895", "2.9788666537210022"],
           ["2.2605286322011726", "9.3960352493800147", "12.048953980809666", "17.081445074756591",
            "9.6089680906328585", "3.3690764510008151"]> $a, $bell))>;

// The tail, 0 where the bell underflows, and 2 less it for a negative x.
def Exponent : Private<(ins $x), (negf (Square $x))>;
def Mirrored : Private<(ins $x, $tail), (select (olt $x, 0), (subf 2, $tail), $tail)>;
class LargeErfc<Fragment tail, string underflow> : Private<(ins $x),
  (Mirrored $x, (select (olt (Exponent $x), Real<underflow>), 0,
                          (tail $x, (absf $x), (exp (Exponent $x)))))>;
defvar LargeErfcF32 = LargeErfc<TailF32, "-88.7228394">;
defvar LargeErfcF64 = LargeErfc<TailF64, "-709.78271289338397">;

// erf = 1 - erfc, and each is computed where it is the smaller.
def BySize : Private<(ins $x, $small, $large), (select (olt (absf $x), 1), $small, $large)>;
def ErfcInF32 : Rule<(BySize F32:$x, (subf 1, (SmallErfF32 $x)), (LargeErfcF32 $x)),
                     (erfc $x), Rounding>;
def ErfcInF64 : Rule<(BySize F64:$x, (subf 1, (SmallErfF64 $x)), (LargeErfcF64 $x)),
                     (erfc $x), Rounding>;
def ErfInF64 : Rule<(BySize F64:$x, (SmallErfF64 $x), (subf 1, (LargeErfcF64 $x))),
                    (erf $x), Rounding>;
