"""Spellings of the activations, and near misses of them."""


def above(bound, yes, no, predicate="ogt"):
    return f"(select (cmpf.{predicate} a {bound}) {yes} {no})"


def clamped(x, low, high):
    return f"(minimumf (maximumf {x} {low}) {high})"


RELU, BELOW = "(maximumf a 0)", "(minimumf a 0)"
SIGMOID = "(divf 1 (addf 1 (exp (negf a))))"
SOFTPLUS = "(log1p (exp a))"
RAMP = clamped("(addf a 3)", 0, 6)
ERF = "(erf (divf a (sqrt 2)))"
CUBIC = "(addf a (mulf 0.044715 (mulf a (mulf a a))))"
TANH = f"(tanh (mulf 0.7978845608028654 {CUBIC}))"

# The op, an expression, and what to replace in it to get a near miss.
CASES = [
    ("leaky_relu", above(0, "a", "(mulf 0.125 a)"), "a 0)", "a 1)"),
    ("leaky_relu", above(0, "(divf a 4)", "a", "ule"), "(divf a 4)", "(divf 4 a)"),
    ("leaky_relu", f"(addf {RELU} (mulf {BELOW} 0.25))", "minimumf a", "minimumf b"),
    ("leaky_relu", above(0, "a", "(mulf b a)", "oge"), "(mulf b a)", "(mulf b c)"),
    ("leaky_relu", f"(mulf a {above(0, 1, 'b')})", " 1 b", " 2 b"),
    ("leaky_relu", f"(subf {RELU} (mulf 0.5 (maximumf (negf a) 0)))", "subf", "divf"),
    ("leaky_relu", "(maximumf (mulf a 0.25) a)", "0.25", "1.25"),
    *(("leaky_relu", text, "0.25", slope) for slope in ["0", "-1"] for text in [
        above(0, "a", "(mulf a 0.25)"), f"(addf (mulf {BELOW} 0.25) {RELU})", f"(mulf a {above(0, 1, 0.25)})",
        f"(subf {RELU} (mulf 0.25 (maximumf (negf a) 0)))", "(maximumf a (mulf a 0.25))"]),
    ("elu", above(0, "a", "(mulf 1.5 (subf (exp a) 1))"), "(exp a) 1", "(exp a) 2"),
    ("elu", f"(addf {RELU} (expm1 {BELOW}))", "minimumf", "maximumf"),
    ("elu", f"(subf (addf {RELU} (exp {BELOW})) 1)", "subf", "addf"),
    ("elu", f"(addf {RELU} (minimumf (mulf 2 (expm1 a)) 0))", "mulf 2", "mulf -2"),
    ("sigmoid", SIGMOID, "addf 1", "addf 2"),
    ("sigmoid", "(divf 1 (addf (exp (subf 0 a)) 1))", "subf 0", "subf 1"),
    ("sigmoid", "(addf 0.5 (divf (tanh (divf a 2)) 2))", "(divf a 2)", "a"),
    ("sigmoid", above(0, SIGMOID, "(divf (exp a) (addf 1 (exp a)))", "oge"), "divf 1", "divf 2"),
    ("silu", f"(mulf {SIGMOID} a)", ") a)", ") b)"),
    ("silu", "(divf a (addf 1 (exp (mulf a -1))))", "-1", "-2"),
    ("hardsigmoid", f"(divf {RAMP} 6)", "a 3", "a 2"),
    ("hardsigmoid", clamped("(addf (divf a 6) 0.5)", 0, 1), "a 6", "a 5"),
    ("hardsigmoid", f"(addf (divf {clamped('a', -3, 3)} 6) 0.5)", "-3", "-2"),
    ("hardswish", f"(divf (mulf a {RAMP}) 6)", "mulf a", "mulf b"),
    ("hardswish", f"(mulf a {clamped('(addf (divf a 6) 0.5)', 0, 1)})", "0.5", "0.25"),
    ("hardswish", above(3, "a", above(-3, "(divf (mulf a (addf a 3)) 6)", 0)), "-3", "-2"),
    ("softplus", SOFTPLUS, "log1p", "log"),
    ("softplus", "(log (addf (exp a) 1))", " 1)", " 2)"),
    ("softplus", f"(addf {RELU} (log1p (exp (negf (absf a)))))", "log1p", "expm1"),
    ("softplus", "(divf (log1p (exp (mulf a 0.5))) 0.5)", "(exp", "(absf"),
    ("softplus", above(2, "a", SOFTPLUS), "(exp", "(absf"),
    ("softplus", above(2, "a", SOFTPLUS, "ugt"), "(exp", "(absf"),
    *(("softplus", above(2, SOFTPLUS, "a", p), "(exp", "(absf") for p in ["ole", "ule"]),
    ("mish", f"(mulf (tanh {above(19, 'a', SOFTPLUS)}) a)", "19", "18"),
    ("mish", f"(mulf a (tanh {SOFTPLUS}))", "mulf a", "mulf b"),
    ("mish", f"(mulf (tanh {above(20, 'a', SOFTPLUS)}) a)", "20", "2"),
    ("gelu erf", f"(mulf (mulf a 0.5) (addf 1 {ERF}))", "(sqrt 2)", "1.39"),
    ("gelu erf", f"(divf (addf a (mulf {ERF} a)) 2)", "(divf a", "(divf b"),
    ("gelu erf", "(mulf (divf a 2) (erfc (divf (negf a) (sqrt 2))))", "(negf a)", "a"),
    ("gelu tanh", f"(mulf (divf a 2) (addf {TANH} 1))", "(mulf a a)", "a"),
    ("gelu tanh", f"(mulf a (addf 0.5 (divf {TANH} 2)))".replace("(mulf a (mulf a a))", "(powf a 3)"), " 3)", " 2)"),
    ("gelu tanh", f"(mulf (divf a 2) (addf {TANH} 1))".replace("(mulf a a)", "(powf a 2)"), "powf a 2", "powf a 3"),
    ("gelu tanh", f"(divf a (addf 1 (exp (mulf -1.5957691216057308 {CUBIC}))))", "-1.59", "-1.49"),
    ("gelu sigmoid", "(divf a (addf (exp (negf (mulf 1.702 a))) 1))", "1.702", "1.6"),
]  # fmt: skip
