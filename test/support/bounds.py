"""Spellings of min, max, abs, relu, clamp and the saturations, and near misses of them.

A row has the element types, all that computes after raising, and its spellings. In a spelling, MIN,
MAX and TOP are the limits and the highest bit of the element type, and W is a wider type.
"""

import re

INTEGERS = "i8 i16 i32 i64"
FLOATS = "f16 bf16 f32 f64"


def clamp(x, low, high):
    return f"(minsi (maxsi {x} {low}) {high})"


def clampf(x, low, high, kind="imumf"):
    return f"(min{kind} (max{kind} {x} {low}) {high})"


def when(test, yes, no):
    """`test` is a compare without its parentheses and its "cmp"."""
    return f"(select (cmp{test}) {yes} {no})"


def two_tests(x, low, high, rest=None, below="i.slt", above="i.sgt"):
    return when(f"{below} {x} {low}", low, when(f"{above} {x} {high}", high, rest or x))


def torch_clamp(x, low, high):
    raised = when(f"f.ult {x} {low}", low, x)
    return when(f"f.ugt {raised} {high}", high, raised)


def tosa_round(x):
    fraction, floor = f"(subf {x} (floor {x}))", f"(floor {x})"
    is_even = f"(cmpf.oeq {floor} (mulf (floor (mulf {floor} 0.5)) 2))"
    down = f"(ori (cmpf.ogt 0.5 {fraction}) (andi (cmpf.oeq {fraction} 0.5) {is_even}))"
    return f"(select {down} {floor} (ceil {x}))"


def all_three(p, q, r):
    return f"(andi (andi (cmpi.{p}) (cmpi.{q})) (cmpi.{r}))"


SUM, DIFFERENCE = "(addi a b)", "(subi a b)"
SA, SB, UA, UB = "(extsi:W a)", "(extsi:W b)", "(extui:W a)", "(extui:W b)"
SA32, SB32, UA32, UB32 = (each.replace("W", "i32") for each in (SA, SB, UA, UB))
USUM, UDIFFERENCE, SSUM = f"(addi {UA32} {UB32})", f"(subi {UA32} {UB32})", f"(addi {SA32} {SB32})"
SIGN = "(shrsi a TOP)"
SUM_WRAPS = f"(cmpi.slt (andi (xori a {SUM}) (xori b {SUM})) 0)"
DIFFERENCE_WRAPS = f"(cmpi.slt (andi (xori a b) (xori a {DIFFERENCE})) 0)"
BYTE, TO_BYTE, TO_I32 = "(trunci:i8 a)", "(fptosi:i8 a)", "(fptosi:i32 a)"
BYTE_LIMIT = "(select:i8 (cmpi.slt a 0) -128 127)"
I32_MIN, I32_MAX = -(2**31), 2**31 - 1

EXTREMA = [
    (INTEGERS, "arith.maxsi", [
        when("i.sge a b", "a", "b"), when("i.sgt a 4", "a", 5), when("i.slt a 6", 5, "a"),
        when("i.sle a -8", -7, "a"), "(select (xori (cmpi.slt a b) 1) a b)",
        "(xori a (andi (xori a b) (subi 0 (extui:T (cmpi.slt a b)))))",
        when(f"i.sgt {SA} {SB}", "a", "b"), when(f"i.sgt {SA} 5", "a", 5)]),
    (INTEGERS, "arith.minsi", [
        when("i.sgt a b", "b", "a"), when("i.sgt a 99", 100, "a"), when("i.sge a 101", 100, "a"),
        "(addi b (andi (subi a b) (extsi:T (cmpi.slt a b))))", f"(andi a {SIGN})"]),
    (INTEGERS, "arith.maxui", [when("i.ult a b", "b", "a"), when(f"i.sgt {UA} {UB}", "a", "b")]),
    (INTEGERS, "arith.maxui", [when(f"i.{p} {UA} {UB}", "a", "b") for p in ("sge", "ugt", "uge")]),
    (INTEGERS, "arith.minui", [when(f"i.{p} {UA} {UB}", "a", "b") for p in ("slt", "sle", "ult", "ule")]),
    (INTEGERS, "arith.maxsi", ["(select (select:i1 (cmpi.sgt a b) 1 0) a b)"]),
    (INTEGERS, "arith.minui", [when("i.ule a b", "a", "b"), when("i.ugt a -3", -2, "a")]),
    (FLOATS, "up.max", [
        when("f.ogt a b", "a", "b"), "(select (xori (cmpf.olt a b) 1) a b)",
        "(select (ori (cmpf.ogt a b) (cmpf.une a a)) a b)",
        "(select (ori (cmpf.oge a b) (isnan b)) a b)",
        when("f.uno b b", "b", when("f.ugt a b", "a", "b")),
        when("f.uno a a", "b", when("f.ugt a b", "a", "b")),
        when("f.uno b b", "a", when("f.uno a a", "b", "(maximumf a b)"))]),
    (FLOATS, "up.min", [
        when("f.uge a b", "b", "a"), "(select (ori (cmpf.uno a a) (cmpf.olt a b)) a b)",
        when("f.ord b b", when("f.ord a a", "(minimumf a b)", "b"), "a")]),
    (FLOATS, "up.max", [
        when("f.uno a b", "(addf a b)", when("f.ogt a b", "a", "b")),
        when("f.une a a", "b", when("f.une b b", "a", when("f.ogt a b", "a", "b")))]),
    ("f32", "arith.minimumf", [when("f.ogt (extf:f64 a) 6", 6, "a"), when("f.ogt (extf:f64 a) 0.1", 0.1, "a")]),
    ("f16 bf16", "up.max", [when("f.ogt (extf:f32 a) (extf:f32 b)", "a", "b")]),
    (FLOATS, "arith.maximumf", [when("f.ugt a 2.5", "a", 2.5), when("f.uno a a", "a", when("f.ogt a 2.5", "a", 2.5))]),
    (FLOATS, "arith.minimumf", [when("f.ult a 2.5", "a", 2.5)]),
    (FLOATS, "arith.maxnumf", [when("f.ogt a 6", "a", 6), when("f.uno 6 6", "a", when("f.uno a a", 6, "(maximumf a 6)"))]),
    (FLOATS, "arith.minnumf", [when("f.ugt a 6", 6, "a")]),
]  # fmt: skip

RELUS = [
    (INTEGERS, "up.relu", [
        "(maxsi a 0)", when("i.sgt a -1", "a", 0), when("i.slt a 1", 0, "a"),
        "(muli a (extui:T (cmpi.sgt a 0)))", f"(andi a (xori {SIGN} -1))",
        "(andi a (subi (extui:T (cmpi.slt a 0)) 1))", "(andi a (addi (extui:T (cmpi.sle a 0)) -1))",
        "(andi (extsi:T (cmpi.sge a 0)) a)", "(subi a (minsi a 0))", "(maxsi (maxsi a 0) 0)",
        f"(muli a (extui:T (cmpi.sgt {SA} 0)))"]),
    (FLOATS, "up.relu", [
        "(maximumf 0 a)", when("f.ugt a 0", "a", 0), when("f.olt a 0", 0, "a"), when("f.ole a -0", 0, "a"),
        when("f.olt -0 a", "a", 0), "(select (xori (cmpf.ogt a 0) 1) 0 a)", when("f.une a a", 0, "(maximumf a 0)"),
        when("f.uno a 0", 0, "(maximumf a 0)")]),
    ("f16 f32", "up.relu", [when("f.ogt (extf:f64 a) 0", "a", 0)]),
]  # fmt: skip

ABSOLUTES = [
    (INTEGERS, "math.absi", [
        when("i.sge a 0", "a", "(subi 0 a)"), when("i.slt a 1", "(muli a -1)", "a"),
        when("i.sgt a -1", "a", "(addi (xori a -1) 1)"), "(maxsi (subi 0 a) a)", "(minui a (subi 0 a))",
        when("i.sgt a (subi 0 a)", "a", "(subi 0 a)"), f"(subi (xori a {SIGN}) {SIGN})",
        f"(xori (addi a {SIGN}) {SIGN})", f"(muli a (ori {SIGN} 1))", f"(addi (xori a {SIGN}) (shrui a TOP))",
        f"(muli a {when('i.slt a 0', -1, 1)})", "(subi (maxsi a 0) (minsi a 0))",
        f"(muli a {when('i.slt a 0', -1, '(extui:T (cmpi.sgt a 0))')})",
        "(muli a (subi (extui:T (cmpi.sgt a 0)) (extui:T (cmpi.slt a 0))))"]),
    (FLOATS, "up.abs", [
        when("f.olt a 0", "(negf a)", "a"), when("f.ogt a 0", "a", "(mulf a -1)"), when("f.oge a 0", "a", "(subf 0 a)"),
        when("f.oge a (negf a)", "a", "(negf a)"), when("f.ugt a (negf a)", "a", "(negf a)"),
        f"(mulf a {when('f.olt a 0', -1, 1)})", f"(mulf a {when('f.olt a 0', -1, when('f.ogt a 0', 1, 0))})",
        f"(mulf a {when('f.ogt a 0', 1, when('f.olt a 0', -1, 0))})"]),
    (FLOATS, "math.absf", [
        when("f.ole a 0", "(subf 0 a)", "a"), "(maximumf (mulf a -1) a)", "(maximumf a (subf 0 a))", "(copysign a 1)",
        "(copysign a 0.5)", "(copysign a 0)", "(mulf (copysign 1 a) a)", "(addf (maximumf a 0) (maximumf (negf a) 0))"]),
    ("f32", "math.absf", [f"(bitcast:f32 (andi (bitcast:i32 a) {I32_MAX}))"]),
]  # fmt: skip

CLAMPS = [
    (INTEGERS, "up.clamp", [
        clamp("a", "b", "c"), clamp("a", 100, 5), "(maxsi 0 (minsi a 100))", "(minui (maxsi a 0) 100)",
        "(minui (maxui a b) c)", two_tests("a", "b", "c"), two_tests("a", -5, 100), two_tests("a", 0, 6),
        two_tests("a", "b", "c", below="i.ult", above="i.ugt"), two_tests("a", -5, 100, below="i.sle", above="i.sge"),
        when("i.sgt a c", "c", when("i.slt a b", "b", "a")), when("i.sgt a 99", 100, when("i.sgt a -1", "a", 0)),
        when("i.sgt a b", "b", "(maxsi a 0)"),
        f"(select (andi (cmpi.sge a b) (cmpi.sle a c)) a {when('i.slt a b', 'b', 'c')})",
        *(f"(select {test} a {when('i.slt a b', 'b', 'c')})" for test in [
            "(select (cmpi.sge a b) (cmpi.sle a c) 0)", "(select (cmpi.sle a c) (cmpi.sge a b) 0)"]),
        *(f"(select {test} {when('i.slt a b', 'b', 'c')} a)" for test in [
            "(ori (cmpi.slt a b) (cmpi.sgt a c))", "(select (cmpi.slt a b) 1 (cmpi.sgt a c))",
            "(select (cmpi.sgt a c) 1 (cmpi.slt a b))"]),
        "(minsi (minui (maxsi a 0) 100) 6)", clamp("(maxsi a 0)", 1, 100),
        clamp(clamp("a", -100, 50), -5, 100), clamp(clamp("a", 0, 6), 0, 6), clamp("(maxsi a 0)", 5, 100),
        f"(minsi {clamp('a', -5, 100)} 6)", f"(maxsi {clamp('a', -5, 100)} 0)",
        when("i.ugt a 0", "(minui a 100)", 0), clamp(when("i.slt a 1", 0, "a"), 1, 100),
        f"(maxsi {two_tests('a', -5, 1)} 0)"]),
    (FLOATS, "up.clamp", [
        torch_clamp("a", "b", "c"), torch_clamp("a", 0, 6), "(maximumf (minimumf a c) b)", clampf("a", 0, 6),
        clampf("a", -1, 1, "numf"), "(maxnumf (minnumf a 1) -1)", two_tests("a", "b", "c", below="f.olt", above="f.ogt"),
        two_tests("a", 0, 6, below="f.ule", above="f.oge"), when("f.ogt a 6", 6, when("f.olt a 0", 0, "a")),
        when("f.ugt a c", "c", when("f.ult a b", "b", "a")), when("f.uge a 1", 1, when("f.ule a -1", -1, "a")),
        when("f.une a a", 0, "(maximumf (minimumf a 6) 0)"), when("f.une a a", -1, "(maximumf (minimumf a 6) -1)"),
        clampf(clampf("a", 1, 6), -2, 2.5), torch_clamp(torch_clamp("a", -6, 6), -1, 1), clampf("(maximumf a 0)", 0, 6),
        clampf("(maximumf a 0)", 0.5, 6), f"(maximumf {clampf('a', -1, 0.5)} 0)"]),
    ("f16 f32", "up.clamp", [when("f.olt (extf:f64 a) -0.1", -0.1, when("f.ogt (extf:f64 a) 0.1", 0.1, "a")),
                             when("f.ogt (extf:f64 a) 0.1", 0.1, "(maximumf a 0)"),
                             when("f.oge (extf:f64 a) 0.1", 0.1, when("f.ogt a 0", "a", 0))]),
]  # fmt: skip

NARROWINGS = [
    ("i16 i32 i64", "up.cast_sat", [
        f"(trunci:i8 {clamp('a', -128, 127)})", f"(trunci:i8 {clamp('a', 0, 255)})", "(trunci:i8 (minui a 255))",
        "(trunci:i8 (minui a 127))", "(trunci:i8 (minui (maxsi a 0) 255))", f"(trunci:i8 {two_tests('a', -128, 127)})",
        f"(trunci:i8 {when('i.sgt a 126', 127, when('i.slt a -127', -128, 'a'))})",
        when("i.sgt a 127", 127, when("i.slt a -128", -128, BYTE)), when("i.slt a 0", 0, when("i.sge a 256", -1, BYTE)),
        when("i.sle a -128", -128, "(trunci:i8 (minsi a 127))"), when("i.ult a 256", BYTE, -1),
        when("i.slt a 0", 0, when("i.ugt a 255", -1, BYTE)), when(f"i.eq (extsi:T {BYTE}) a", BYTE, BYTE_LIMIT),
        when(f"i.ne a (extsi:T {BYTE})", f"(xori (trunci:i8 {SIGN}) 127)", BYTE),
        when("i.ult (addi a 128) 256", BYTE, BYTE_LIMIT), when("i.eq (shrui a 8) 0", BYTE, -1),
        f"(trunci:i8 {when('i.ne (andi (addi a 128) -256) 0', f'(xori {SIGN} 127)', 'a')})",
        f"(trunci:i8 {when('i.ne (andi a -256) 0', '(shrsi (xori a -1) TOP)', 'a')})",
        when("i.ugt a 255", "(select:i8 (cmpi.slt a 0) 0 -1)", BYTE),
        f"(trunci:i8 {clamp(clamp('a', -300, 300), -128, 127)})", f"(trunci:i8 (minsi {UA} 255))"]),
    ("i32 i64", "up.cast_sat", [
        f"(trunci:i16 {clamp('a', 0, 65535)})", f"(trunci:i8 (trunci:i16 {clamp('a', -128, 127)}))",
        f"(trunci:i8 {clamp('(trunci:i16 ' + clamp('a', -32768, 32767) + ')', 0, 255)})",
        "(trunci:i8 (minui (trunci:i16 (minui a 65535)) 255))"]),
    ("i16 i32", "up.cast_sat", [
        two_tests(x, -128, 127, f"(trunci:i8 {x})") for x in [clamp("a", -300, 300), "(maxsi a -300)", "(minsi a 300)"]]),
    ("i16", "arith.trunci up.cast_sat", [f"(trunci:i8 {clamp('(extsi:i32 (trunci:i9 a))', -128, 127)})"]),
    ("i16", "arith.trunci", ["(trunci:i8 (extsi:i32 (trunci:i9 a)))"]),
    ("i8", "arith.addi", [f"(addi (trunci:i8 {clamp(SA32, -128, 127)}) b)"]),
    ("i16 i32", "arith.shrui up.cast_sat", ["(trunci:i8 (minsi (shrui a 4) 255))"]),
    ("i8", "arith.extui arith.extui arith.muli up.cast_sat", [f"(trunci:i8 (minsi (muli {UA32} {UB32}) 255))"]),
]  # fmt: skip

CONVERSIONS = [
    (FLOATS, "up.cast_sat", [
        f"(fptosi:i8 {torch_clamp('a', -128, 127)})", f"(fptoui:i8 {torch_clamp('a', 0, 255)})",
        f"(fptosi:i8 {clampf('a', -128, 127)})", "(fptosi:i8 (maxnumf (minnumf a 127) -128))",
        f"(trunci:i8 (fptosi:i32 {clampf('a', 0, 255, 'numf')}))", f"(trunci:i8 (fptosi:i32 {clampf('a', -128, 127)}))",
        when("f.uno a a", 0, f"(fptosi:i8 {clampf('a', -128, 127, 'numf')})"),
        f"(fptosi:i8 {when('f.une a a', 0, clampf('a', -128, 127))})",
        f"(fptosi:i8 {clampf(when('f.oeq a a', 'a', 0), -128, 127)})",
        f"(fptosi:i8 {two_tests('a', -128, 127, below='f.ult', above='f.ogt')})",
        two_tests("a", -128, 127, TO_BYTE, "f.ult", "f.oge"),
        when("f.oge a 256", -1, when("f.ogt a 0", "(fptoui:i8 a)", 0))]),
    ("bf16 f32 f64", "up.cast_sat", [
        when(f"f.uge a {2**31}", I32_MAX, f"(fptosi:i32 (maximumf a {I32_MIN}))"),
        when("f.uno a a", 0, when(f"f.oge a {2**31}", I32_MAX, when(f"f.ole a {I32_MIN}", I32_MIN, TO_I32))),
        when(f"f.olt a {I32_MIN}", I32_MIN, when(f"f.oge a {2**31}", I32_MAX, when("f.une a a", 0, TO_I32))),
        when(f"f.oge a {2**32}", -1, "(fptoui:i32 (maxnumf a 0))"),
        when(f"f.oge a {2**63}", 2**63 - 1, f"(fptosi:i64 (maxnumf a {-(2**63)}))")]),
    ("f32", "up.cast_sat", [
        when("f.ogt a 2147483520", I32_MAX, when(f"f.ult a {I32_MIN}", I32_MIN, TO_I32)),
        f"(fptosi:i32 {clampf('(extf:f64 a)', I32_MIN, I32_MAX, 'numf')})",
        f"(trunci:i8 {clamp('(fptosi:i16 ' + clampf('a', -32768, 32767, 'numf') + ')', -128, 127)})"]),
    ("f16", "up.cast_sat", [when("f.ueq a 0xFC00", I32_MIN, when("f.ueq a 0x7C00", I32_MAX, TO_I32))]),
    ("f16", "arith.extsi up.cast_sat", [
        f"(extsi:i32 {when('f.ueq a 0xFC00', -65536, when('f.ueq a 0x7C00', 65535, '(fptosi:i17 a)'))})"]),
    (FLOATS, "math.roundeven up.cast_sat", [
        f"(fptosi:i8 (roundeven {torch_clamp('a', -128, 127)}))", f"(fptosi:i8 (roundeven {torch_clamp('a', 0, 255)}))"]),
    (FLOATS, "math.roundeven", [tosa_round("a")]),
    (FLOATS, "math.trunc", [
        when("f.ogt 0 a", "(ceil a)", "(floor a)"), when("f.ole a 0", "(ceil a)", "(floor a)"),
        when("f.oge a 0", "(floor a)", "(ceil a)")]),
]  # fmt: skip

SUMS = [
    (INTEGERS, "up.add_sat", [
        f"(trunci:T {clamp(f'(addi {SA} {SB})', 'MIN', 'MAX')})", f"(trunci:T {clamp(f'(addi {UA} {UB})', 0, 'UMAX')})",
        f"(trunci:T (minui (addi {UA} {UB}) UMAX))", f"(trunci:T (minsi (addi {UA} {UB}) UMAX))",
        f"(trunci:T {clamp(f'(addi {SA} -5)', 'MIN', 'MAX')})", f"(trunci:T (minsi (addi {SA} 5) MAX))",
        when(f"i.ult {SUM} a", -1, SUM), when(f"i.uge {SUM} b", SUM, -1), when("i.ugt a (subi -1 b)", -1, SUM),
        "(select (carry a b) -1 (wrapped a b))", f"(ori {SUM} (subi 0 (extui:T (cmpi.ult {SUM} a))))",
        "(ori (wrapped a b) (extsi:T (carry a b)))", "(addi a (minui (xori a -1) b))", "(addi (minui a -6) 5)",
        when("i.ugt a -6", -1, "(addi a 5)"), when("i.ult a -5", "(addi a 5)", -1), when("i.eq a -1", -1, "(addi a 1)"),
        "(addi a (extui:T (cmpi.ne a -1)))", "(xori (subi (maxui (xori a -1) b) b) -1)",
        f"(select {SUM_WRAPS} (xori {SIGN} MAX) {SUM})", f"(select {SUM_WRAPS} {when('i.slt b 0', 'MIN', 'MAX')} {SUM})",
        f"(select {SUM_WRAPS} (xori (shrsi {SUM} TOP) MIN) {SUM})",
        when(f"i.sge (andi (xori (xori a b) -1) (xori a {SUM})) 0", SUM, "(addi (shrui a TOP) MAX)"),
        f"(select (xori (cmpi.slt {SUM} a) (cmpi.slt b 0)) {when(f'i.slt {SUM} 0', 'MAX', 'MIN')} {SUM})",
        f"(select (andi (cmpi.eq (cmpi.slt a 0) (cmpi.slt b 0)) (cmpi.ne (cmpi.slt {SUM} 0) (cmpi.slt a 0))) {when('i.sgt a 0', 'MAX', 'MIN')} {SUM})",
        f"(select (andi (cmpi.sgt b 0) (cmpi.sgt a (subi MAX b))) MAX (select (andi (cmpi.slt b 0) (cmpi.slt a (subi MIN b))) MIN {SUM}))",
        f"(select {all_three('slt a 0', 'slt b 0', f'sge {SUM} 0')} MIN (select {all_three('sgt a 0', 'sgt b 0', f'slt {SUM} 0')} MAX {SUM}))",
        when("i.sge b 0", when("i.sgt a (subi MAX b)", "MAX", SUM), when("i.slt a (subi MIN b)", "MIN", SUM)),
        when("i.slt a 0", "(addi a (maxsi b (subi MIN a)))", "(addi a (minsi b (subi MAX a)))"),
        f"(addi {clamp('a', '(subi MIN (minsi b 0))', '(subi MAX (maxsi b 0))')} b)", when("i.eq a MAX", "MAX", "(addi a 1)"),
        when("i.eq a MIN", "MIN", "(addi a -1)")]),
    ("i8", "up.add_sat", [
        f"(trunci:i8 {clamp('(addi (extui:i10 a) (extui:i10 b))', 0, 255)})", "(trunci:i8 (minui (addi (extui:i9 a) (extui:i9 b)) 255))",
        f"(trunci:i8 {two_tests(USUM, 0, 255)})", when(f"i.sgt {USUM} 255", -1, f"(trunci:i8 {USUM})"),
        when(f"i.slt {USUM} 0", 0, when(f"i.sgt {USUM} 255", -1, f"(trunci:i8 {USUM})")),
        f"(trunci:i8 (ori {USUM} (subi 0 (shrui {USUM} 8))))", when(f"i.sgt {USUM} 255", -1, SUM), two_tests(SSUM, -128, 127, SUM),
        when(f"i.ne (extsi:i32 {SUM}) {SSUM}", when("i.slt a 0", -128, 127), SUM),
        when("i.sgt a 122", 127, "(addi a 5)"), when("i.sge a -123", "(addi a -5)", -128), "(addi (minsi a 122) 5)",
        when("i.sgt (addi a -5) a", -128, "(addi a -5)"), when("i.slt (addi a 5) a", 127, "(addi a 5)"),
        when("i.sgt (addi (extui:i10 a) (extui:i10 b)) 255", -1, SUM),
        f"(fptosi:i8 {clampf('(addf (sitofp:f32 a) (sitofp:f32 b))', -128, 127)})",
        "(fptoui:i8 (minimumf (addf (uitofp:f16 a) (uitofp:f16 b)) 255))"]),
    ("i8", "arith.extsi up.add_sat", [f"(trunci:i16 {clamp(f'(addi {SA32} (extsi:i32 (extsi:i16 b)))', -128, 127)})", clamp(SSUM, -128, 127)]),
    ("i8", "arith.extui up.add_sat", [f"(minui {USUM} 255)", two_tests(USUM, 0, 255)]),
    ("i8", "arith.extsi arith.extui up.add_sat", [f"(trunci:i16 {clamp(f'(addi {SA32} {UB32})', -32768, 32767)})"]),
]  # fmt: skip

DIFFERENCES = [
    (INTEGERS, "up.sub_sat", [
        f"(trunci:T {clamp(f'(subi {SA} {SB})', 'MIN', 'MAX')})", f"(trunci:T {clamp(f'(subi {UA} {UB})', 0, 'UMAX')})",
        f"(trunci:T (maxsi (subi {UA} {UB}) 0))", f"(trunci:T (maxsi (subi {SA} 5) MIN))", f"(trunci:T (minsi (subi 0 {SA}) MAX))",
        when("i.ugt a b", DIFFERENCE, 0), when("i.ult a b", 0, DIFFERENCE), when(f"i.ugt {DIFFERENCE} a", 0, DIFFERENCE),
        f"(andi {DIFFERENCE} (subi 0 (extui:T (cmpi.ule {DIFFERENCE} a))))", "(subi (maxui a b) b)", "(subi a (minui a b))",
        f"(subi {when('i.ugt a b', 'a', 'b')} b)", when("i.ugt a 4", "(subi a 5)", 0), when("i.ugt a 5", "(addi a -5)", 0),
        when("i.uge a 5", "(addi a -5)", 0), "(addi (maxui a 5) -5)", when("i.eq a 0", 0, "(subi a 1)"), "(subi a (extui:T (cmpi.ne a 0)))",
        when(f"i.sgt {UA} {UB}", DIFFERENCE, 0), f"(trunci:T {when(f'i.sgt {UA} {UB}', f'(subi {UA} {UB})', 0)})",
        f"(select {DIFFERENCE_WRAPS} (xori {SIGN} MAX) {DIFFERENCE})",
        f"(select {DIFFERENCE_WRAPS} {when('i.slt b 0', 'MAX', 'MIN')} {DIFFERENCE})",
        f"(select (cmpi.ne (cmpi.slt {DIFFERENCE} a) (cmpi.sgt b 0)) (addi (shrsi {DIFFERENCE} TOP) MIN) {DIFFERENCE})",
        f"(select (andi (cmpi.slt b 0) (cmpi.sgt a (addi MAX b))) MAX (select (andi (cmpi.sgt b 0) (cmpi.slt a (addi MIN b))) MIN {DIFFERENCE}))",
        f"(select {all_three('sge a 0', 'slt b 0', f'slt {DIFFERENCE} 0')} MAX (select {all_three('slt a 0', 'sgt b 0', f'sge {DIFFERENCE} 0')} MIN {DIFFERENCE}))",
        when("i.slt b 0", when(f"i.slt {DIFFERENCE} a", "MAX", DIFFERENCE), when(f"i.sgt {DIFFERENCE} a", "MIN", DIFFERENCE)),
        f"(subi {clamp('a', '(addi MIN (maxsi b 0))', '(addi MAX (minsi b 0))')} b)", when("i.eq a MIN", "MAX", "(subi 0 a)")]),
    ("i8", "up.sub_sat", [
        when("i.sle a -123", -128, "(subi a 5)"),
        when("i.slt a -123", -128, "(subi a 5)"), when(f"i.slt {UDIFFERENCE} 0", 0, f"(trunci:i8 {UDIFFERENCE})"),
        f"(trunci:i8 {when(f'i.sgt {UDIFFERENCE} 255', 255, when(f'i.slt {UDIFFERENCE} 0', 0, UDIFFERENCE))})",
        f"(fptoui:i8 {clampf('(subf (uitofp:f32 a) (uitofp:f32 b))', 0, 255)})"]),
    ("i8", "arith.extsi up.sub_sat", [clamp(f"(subi 5 {SA32})", -128, 127), clamp(f"(subi {SA32} 5)", -128, 127)]),
]  # fmt: skip

AVERAGES = [
    ("i8 i16 i32", "up.average", [
        f"(trunci:T (shrsi (addi {SA} {SB}) 1))", f"(trunci:T (shrui (addi {SA} (addi {SB} 1)) 1))",
        f"(trunci:T (shrsi (addi (addi 1 {UA}) {UB}) 1))", f"(trunci:T (divui (addi {UA} {UB}) 2))",
        f"(trunci:T (divsi (addi (addi {UA} {UB}) 1) 2))"]),
    ("i8 i16", "arith.extsi up.average", [f"(shrsi (addi {SA} {SB}) 1)"]),
    (INTEGERS, "up.average", [
        "(addi (andi a b) (shrsi (xori b a) 1))", "(subi (ori a b) (shrui (xori a b) 1))",
        "(addi (shrui a 1) (addi (andi (andi a 1) b) (shrui b 1)))",
        "(addi (addi (shrsi a 1) (shrsi b 1)) (andi (ori a b) 1))"]),
    (INTEGERS, "up.abs_diff", [
        "(subi (maxsi a b) (minsi b a))", "(subi (maxui a b) (minui a b))",
        when("i.ult a b", "(subi b a)", DIFFERENCE), when("i.sge a b", DIFFERENCE, f"(subi 0 {DIFFERENCE})"),
        "(ori (subi (maxui a b) b) (subi (maxui a b) a))"]),
    ("i8 i16 i32", "up.abs_diff", [f"(trunci:T (absi (subi {SA} {SB})))", f"(trunci:T (absi (subi {UB} {UA})))"]),
]  # fmt: skip

LEVEL = "(roundeven (divf a 0.25))"
QUANTIZATIONS = [
    ("f32 f64", "up.quantize", [
        f"(fptosi:i8 {torch_clamp(LEVEL, -128, 127)})", f"(fptosi:i8 {torch_clamp(f'(addf {LEVEL} 3)', -127, 127)})",
        f"(fptoui:i8 {torch_clamp('(roundeven (addf 100 (mulf 0.3 a)))', 0, 255)})",
        f"(fptoui:i8 {torch_clamp('(addf b (round (divf a c)))', 0, 15)})",
        f"(fptosi:i16 (roundeven {torch_clamp('(mulf a 3)', -8, 7)}))",
        f"(fptosi:i8 (maxnumf (minnumf {LEVEL} 100) -100))"]),
    ("i8", "up.dequantize", [
        "(mulf (sitofp:f32 a) 0.1)", "(mulf 0.1 (subf (uitofp:f32 a) 3))", "(mulf (sitofp:f64 (extui:i32 a)) 0.1)",
        "(mulf (sitofp:f32 (subi (extsi:i32 a) 100)) 0.1)"]),
]  # fmt: skip

SPELLINGS = EXTREMA + RELUS + ABSOLUTES + CLAMPS + NARROWINGS + CONVERSIONS + SUMS + DIFFERENCES
SPELLINGS += AVERAGES + QUANTIZATIONS

# The element types, an op that must not appear, and what only looks like it.
NEAR_MISSES = [
    ("i8", "up.average", [
        f"(shrsi {SUM} 1)", f"(trunci:T (shrsi (addi {SA} {UB}) 1))", f"(trunci:T (divsi (addi {SA} {SB}) 2))",
        f"(trunci:T (shrsi (addi (addi {SA} {SB}) 2) 1))", f"(shrui (addi {SA} {SB}) 1)",
        "(addi (ori a b) (shrsi (xori a b) 1))", "(addi (shrsi a 1) (shrsi b 1))"]),
    ("i8", "up.abs_diff", [
        f"(absi {DIFFERENCE})", "(subi (maxsi a b) (minui a b))", when("i.slt a b", DIFFERENCE, "(subi b a)"),
        f"(absi (subi {SA} {UB}))", "(ori (subi (maxui a b) b) (subi (maxui a c) a))"]),
    ("f32", "up.quantize", [
        f"(fptosi:i8 {torch_clamp('(floor (divf a 0.25))', -128, 127)})",
        f"(fptosi:i8 (roundeven {torch_clamp('(mulf a 3)', -7.5, 7.5)}))",
        f"(fptosi:i8 {torch_clamp('(roundeven (divf 3 a))', -128, 127)})"]),
    ("i8", "up.dequantize", ["(divf (sitofp:f32 a) 0.1)", "(mulf (uitofp:f32 (extsi:i32 a)) 0.1)", "(mulf (sitofp:f32 (muli (extsi:i32 a) 3)) 0.1)"]),
    ("i8", "arith.min", [when("i.sgt a 98", 100, "a"), when("i.sgt a 127", -128, "a"), when("i.ugt a -1", 0, "a"), when("i.ne a b", "b", "a")]),
    ("i8", "arith.max", [when("i.ult a b", "b", "c"), when(f"i.sgt {SA} {UB}", "a", "b"), when(f"i.sgt {SA} 200", "a", -56)]),
    ("i8", "math.absi", [when("i.uge a 0", "a", "(subi 0 a)"), "(maxui (subi 0 a) a)", "(subi (xori a (shrsi a 6)) (shrsi a 6))"]),
    ("i8", "up.relu", ["(maxsi a 1)", "(muli a (extui:T (cmpi.sgt a 1)))", "(andi a (xori (shrui a 7) -1))"]),
    ("i8", "up.clamp", ["(maxsi 0 (maxsi a 100))", two_tests("a", "b", "c", below="i.sle"), when("i.slt a 0", 1, "(minsi a 6)")]),
    ("f32", "up.max", [when("f.ogt a b", "a", "c"), when("f.une a b", "a", "b"), "(select (ori (cmpf.ogt a b) (isnan c)) a b)"]),
    ("f32", "arith.min", [when("f.ogt (extf:f64 a) 0.1", 0.2, "a"), when("f.oge (extf:f64 a) 0.7", 0.7, "b")]),
    ("f32", "up.relu", [
        when("f.ugt a 0", "a", "-0"), "(maximumf -0 a)", "(mulf a (uitofp:f32 (cmpf.ogt a 0)))",
        "(mulf+nsz a (uitofp:f32 (cmpf.ogt a 0)))", "(mulf (addf a (absf a)) 0.5)"]),
    ("f32", "abs", [when("f.olt a 1", "(negf a)", "a"), when("f.ogt a 0", "(negf a)", "a"), "(minimumf a (negf a))", "(copysign a -0)"]),
    ("f32", "math.absf", [when("f.olt a 0", "(subf 0 a)", "a"), "(addf (maxnumf a 0) (maxnumf (negf a) 0))"]),
    ("f32", "math.roundeven", [tosa_round("a").replace("ogt", "oge")]),
    ("i32", "up.cast_sat", [
        f"(trunci:i8 {clamp('a', -128, 128)})", f"(trunci:i8 {clamp('a', -1, 255)})", f"(trunci:i8 {clamp('a', 0, 127)})",
        "(trunci:i8 (minsi a 255))", "(trunci:i8 (minsi (absi a) 255))", "(trunci:i8 (minsi (shrsi a 4) 255))",
        when("i.sgt a 128", 127, when("i.slt a -128", -128, BYTE)), when(f"i.eq (extui:T {BYTE}) a", BYTE, BYTE_LIMIT)]),
    ("f32", "up.cast_sat", [
        f"(fptosi:i8 {torch_clamp('a', -127, 127)})", f"(fptoui:i16 {torch_clamp('a', 0, 255)})",
        f"(fptosi:i32 {torch_clamp('a', I32_MIN, 2147483520)})", two_tests("a", -128, 127, TO_BYTE, "f.ult", "f.oge").replace("a 127", "a 126")]),
    ("f64", "up.cast_sat", [when("f.ogt a 2147483520", I32_MAX, when(f"f.ult a {I32_MIN}", I32_MIN, TO_I32))]),
    ("i8", "up.cast_sat", [
        "(select (cmpi.ugt a -1) 0 (trunci:i1 a))",
        f"(trunci:i1 {when('i.ule (addi a 1) 0', 'a', when('i.sgt a 0', 0, -1))})"]),
    ("i8", "up.add_sat", [
        f"(trunci:i8 {clamp(USUM, -128, 127)})", f"(trunci:i8 {clamp('(addi (extui:i9 a) (extui:i9 b))', 0, 255)})",
        f"(trunci:i8 (minui {SSUM} 255))", f"(trunci:i8 (minsi {SSUM} 127))", f"(trunci:i8 {clamp(f'(addi {SA32} 200)', -128, 127)})",
        when(f"i.ule {SUM} a", -1, SUM), when(f"i.slt {SUM} a", 127, SUM), when("i.uge a 0", -1, "(addi a 0)"),
        f"(select {SUM_WRAPS} {when(f'i.sle {SUM} 0', 127, -128)} {SUM})", when("i.sgt a 123", 127, "(addi a 5)")]),
    ("i16", "up.add_sat", [f"(fptosi:i16 {clampf('(extf:f32 (addf (sitofp:f16 a) (sitofp:f16 b)))', -32768, 32767)})"]),
    ("i8", "up.sub_sat", [
        f"(trunci:i8 (minui {UDIFFERENCE} 255))", when("i.sgt a b", DIFFERENCE, 0), "(subi (maxsi a b) b)",
        f"(select {DIFFERENCE_WRAPS} {when('i.sgt a 0', 127, -128)} {DIFFERENCE})", when(f"i.uge {DIFFERENCE} a", 0, DIFFERENCE)]),
]  # fmt: skip


def written_for(text, element):
    bits = int(re.search(r"\d+", element)[0])
    words = {"T": element, "W": f"i{2 * bits}", "TOP": bits - 1, "UMAX": 2**bits - 1}
    words |= {"MIN": -(2 ** (bits - 1)), "MAX": 2 ** (bits - 1) - 1}
    return re.sub(r"\b[A-Z]+\b", lambda word: str(words[word[0]]), text)


def cases(table, element):
    """Each (spelling, ops) of `table` that is meant for `element`."""
    rows = [row for row in table if element in row[0].split()]
    return [(written_for(text, element), ops) for _, ops, texts in rows for text in texts]


_SWAPS = ["lt le", "gt ge", "eq ne", "maxsi maxui", "minsi minui", "extsi extui", "shrsi shrui"]
_SWAPS += ["a b", "addi subi", "andi ori", "maximumf minimumf", "floor ceil", "uno ord"]


def mutants(text):
    """`text` with one word changed, in one place or in all."""
    for word in re.finditer(r"(?<![\w:])-?\d+(?![\w.])|(?<=cmp[if]\.)\w+|[a-z]+(?![\w.])", text):
        old = word[0]
        if old.lstrip("-").isdigit():
            news = [str(int(old) + step) for step in (-1, 1)] + ["-0"] * (old == "0")
        else:
            stem = old[1:] if re.fullmatch("[osu][gl][te]", old) else old
            pairs = [pair.split() for pair in _SWAPS if stem in pair.split()]
            news = [old.removesuffix(stem) + pair[pair[0] == stem] for pair in pairs]
            if stem != old:
                kinds = "ou" if text[word.start() - 2] == "f" else "su"
                news += [kinds[kinds[0] == old[0]] + stem, old[0] + "gl"[old[1] == "g"] + old[2]]
        for new in news:
            yield text[: word.start()] + new + text[word.end() :]
            yield re.sub(rf"(?<![\w:-]){old}(?![\w.])", new, text)
