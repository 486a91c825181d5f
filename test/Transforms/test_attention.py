"""Attention on random shapes, with each mask, and what only looks like it."""

import re

import numpy as np
import pytest

from support.stock import stock_of_each
from support.tools import opt_each, run
from support.values import assert_close

HIDE = {
    "unmasked": "arith.addf %s, %minus_zero",
    "add(": "arith.addf %bias, %s",
    "add_where": "arith.select %mask, %fill, %zero : f32\n%u = arith.addf %s, %t",
    "add_unless": "arith.select %mask, %zero, %fill : f32\n%u = arith.addf %t, %s",
    "fill_where": "arith.select %mask, %fill, %s",
    "fill_unless": "arith.select %mask, %s, %fill",
    "fill_causal": "arith.select %early, %s, %fill",
    "add_causal": "arith.select %early, %zero, %fill : f32\n%u = arith.addf %s, %t",
}


def attention(sizes, masking, *, dynamic=False, along=3, early="ule", keep=False):
    """Heads are merged into the batch around each matmul, as PyTorch does it."""

    def tensor(letters, element="f32"):
        def size(group):
            known = not dynamic or not set(group) & set("bmn")
            return np.prod([sizes[letter] for letter in group]) if known else "?"

        groups = letters.split() if " " in letters else letters
        return f"tensor<{''.join(f'{size(group)}x' for group in groups)}{element}>"

    def empty(letters):
        sized = [f"%{group}" for group in letters.split() if dynamic and set(group) & set("bmn")]
        return f"tensor.empty({', '.join(sized)}) : {tensor(letters)}"

    def merge(name, letters):
        return (
            f"{name}_3 = tensor.collapse_shape {name} [[0, 1], [2], [3]] : "
            f"{tensor(letters)} into {tensor('bh ' + ' '.join(letters[2:]))}"
        )

    def product(name, lhs, rhs, letters):
        (m, k, n), result = letters, f"bh {letters[0]} {letters[2]}"
        shape = ", ".join(f"%{x}" if dynamic and x in "bmn" else str(sizes[x]) for x in f"bh{m}{n}")
        return f"""
          {name}_e = {empty(result)}
          {name}_0 = linalg.fill ins(%zero : f32) outs({name}_e : {tensor(result)}) -> {tensor(result)}
          {name}_m = linalg.batch_matmul ins({lhs}_3, {rhs}_3 : {tensor(f"bh {m} {k}")},
              {tensor(f"bh {k} {n}")}) outs({name}_0 : {tensor(result)}) -> {tensor(result)}
          {name} = tensor.expand_shape {name}_m [[0, 1], [2], [3]] output_shape [{shape}]
              : {tensor(result)} into {tensor(f"bh{m}{n}")}"""

    scores, loops = tensor("bhmn"), "affine_map<(b, h, m, n) ->"
    last = "%s" if masking == "unmasked" else "%u" if "%u" in HIDE[masking] else "%t"
    results = [("%out", tensor("bhmv")), *[("%weights", scores)] * keep]
    return f"""
      func.func @main(%q: {tensor("bhmd")}, %k: {tensor("bhdn")}, %v: {tensor("bhnv")},
                      %biases: {tensor("hn")}, %masks: {tensor("bmn", "i1")})
          -> ({", ".join(type_ for _, type_ in results)}) {{
        %zero = arith.constant 0.0 : f32
        %minus_zero = arith.constant -0.0 : f32
        %fill = arith.constant -1.0e4 : f32
        %root = arith.constant 3.0 : f32
        %c0 = arith.constant 0 : index
        %c2 = arith.constant 2 : index
        %c3 = arith.constant 3 : index
        %h = arith.constant {sizes["h"]} : index
        %b = tensor.dim %q, %c0 : {tensor("bhmd")}
        %m = tensor.dim %q, %c2 : {tensor("bhmd")}
        %n = tensor.dim %k, %c3 : {tensor("bhdn")}
        %bh = arith.muli %b, %h : index
        {merge("%q", "bhmd")}
        {merge("%k", "bhdn")}
        {product("%dots", "%q", "%k", "mdn")}
        %e = {empty("b h m n")}
        %scores = linalg.generic {{
            indexing_maps = [{loops} (b, h, m, n)>, {loops} (h, n)>, {loops} (b, m, n)>,
                             {loops} (b, h, m, n)>],
            iterator_types = ["parallel", "parallel", "parallel", "parallel"]}}
            ins(%dots, %biases, %masks : {scores}, {tensor("hn")}, {tensor("bmn", "i1")})
            outs(%e : {scores}) {{
        ^bb0(%dot: f32, %bias: f32, %mask: i1, %o: f32):
          %i = linalg.index 2 : index
          %j = linalg.index 3 : index
          %early = arith.cmpi {early}, %j, %i : index
          %s = arith.divf %dot, %root : f32
          %t = {HIDE[masking]} : f32
          linalg.yield {last} : f32
        }} -> {scores}
        %weights = up.softmax %scores along [{along}] : {scores}
        {merge("%weights", "bhmn")}
        {merge("%v", "bhnv")}
        {product("%out", "%weights", "%v", "mnv")}
        return {", ".join(name for name, _ in results)} : {", ".join(type_ for _, type_ in results)}
      }}"""


def random_inputs(rng, sizes):
    def shape(letters):
        return [sizes[letter] for letter in letters]

    floats = [
        rng.standard_normal(shape(each), np.float32) for each in ("bhmd", "bhdn", "bhnv", "hn")
    ]
    return [*floats, rng.random(shape("bmn")) < 0.5]


def raise_and_compare(cases):
    """Each case is sizes and a source. Returns what the sources are raised to."""
    sources = [source for _, source in cases]
    raised = opt_each(sources, "--up-raise")
    programs = stock_of_each(opt_each(sources + raised, "--up-expand"))
    for i, (sizes, _) in enumerate(cases):
        inputs = random_inputs(np.random.default_rng(i), sizes)
        # A fill of -1e4 that is added to a whole row costs its scores 13 bits.
        roundings = 2**14 if "%fill, %zero" in sources[i] or "%zero, %fill" in sources[i] else 32
        for actual, expected in zip(
            programs[len(cases) + i](*inputs), programs[i](*inputs), strict=True
        ):
            assert_close(actual, expected, roundings)
    return raised


SQUARE = dict.fromkeys("bhmndv", 3)


@pytest.mark.parametrize("dynamic", [False, True])
def test_each_mask_on_random_shapes(dynamic):
    rng = np.random.default_rng(1)
    shapes = [SQUARE, *(dict(zip("bhmndv", rng.integers(1, 6, 6), strict=True)) for _ in range(5))]
    cases = [(sizes, masking) for sizes in shapes for masking in HIDE]
    sources = [(sizes, attention(sizes, masking, dynamic=dynamic)) for sizes, masking in cases]
    for raised, (sizes, masking) in zip(raise_and_compare(sources), cases, strict=True):
        assert "up.attention %arg0, " in raised, sizes
        assert f" {masking}" in raised, sizes
        assert "linalg." not in raised, sizes


def test_near_misses():
    misses = [{"along": 2}, {"along": 1}, {"keep": True}]
    for raised in raise_and_compare([(SQUARE, attention(SQUARE, "unmasked", **m)) for m in misses]):
        assert "up.attention" not in raised


def test_attention_in_f64():
    source = attention(SQUARE, "add(").replace("f32", "f64")
    *floats, mask = random_inputs(np.random.default_rng(1), SQUARE)
    inputs = [*(x.astype(np.float64) for x in floats), mask]
    (raised,) = opt_each([source], "--up-raise")
    assert "up.attention" in raised
    before, after = stock_of_each(opt_each([source, raised], "--up-expand"))
    assert_close(after(*inputs)[0], before(*inputs)[0], 32)


def test_a_fill_that_varies_is_no_mask():
    source = attention(SQUARE, "fill_where").replace("%mask, %fill", "%mask, %bias")
    assert "up.attention" not in raise_and_compare([(SQUARE, source)])[0]


def test_a_constant_factor_is_no_key():
    source = attention(SQUARE, "unmasked").replace("%k:", "%unused:")
    source = source.replace(
        "%zero =", "%k = arith.constant dense<0.5> : tensor<3x3x3x3xf32> %zero ="
    )
    assert "up.attention" not in raise_and_compare([(SQUARE, source)])[0]


def test_each_spelling_of_a_causal_mask():
    early, late = "arith.cmpi sle, %j, %i : index", "arith.cmpi sgt, %j, %i : index"
    tests = [
        early,
        "arith.cmpi sle, %lead, %c0 : index",
        "arith.cmpi slt, %lead, %c1 : index",
        "arith.cmpi sge, %lag, %c0 : index",
        "arith.xori %late, %true : i1",
        "arith.cmpi eq, %late, %false : i1",
        "arith.cmpf oeq, %triangle, %zero : f32",
    ]
    parts = f"""%c1 = arith.constant 1 : index
        %true = arith.constant true
        %false = arith.constant false
        %one = arith.constant 1.0 : f32
        %lead = arith.subi %j, %i : index
        %lag = arith.subi %i, %j : index
        %late = {late}
        %triangle = arith.select %late, %one, %zero : f32"""
    plain = attention(SQUARE, "fill_causal", early="sle")
    sources = [plain.replace(f"%early = {early}", f"{parts}\n%early = {test}") for test in tests]
    for test, raised in zip(tests, raise_and_compare([(SQUARE, s) for s in sources]), strict=True):
        assert "fill_causal" in raised, test


def skipping(fill="0xFF800000", summed="ule"):
    """A causal attention whose second product leaves out some keys."""
    t = "tensor<9x3x3xf32>"
    maps = ", ".join(f"affine_map<(h, m, v, n) -> (h, {at})>" for at in ("m, n", "n, v", "m, v"))
    product = f"""%out_m = linalg.generic {{indexing_maps = [{maps}],
        iterator_types = ["parallel", "parallel", "parallel", "reduction"]}}
        ins(%weights_3, %v_3 : {t}, {t}) outs(%out_0 : {t}) {{
      ^bb0(%weight: f32, %value: f32, %sum: f32):
        %i = linalg.index 1 : index
        %j = linalg.index 3 : index
        %early = arith.cmpi {summed}, %j, %i : index
        %product = arith.mulf %weight, %value : f32
        %term = arith.select %early, %product, %zero : f32
        %total = arith.addf %sum, %term : f32
        linalg.yield %total : f32
      }} -> {t}
      %out ="""
    source = attention(SQUARE, "fill_causal").replace("-1.0e4", fill)
    return re.sub(r"%out_m = .*?%out =", product, source, flags=re.DOTALL)


def test_keys_that_are_left_out_of_both_sums_are_skipped():
    sources = [skipping(), skipping(fill="-1.0"), skipping(summed="ult")]
    raised = raise_and_compare([(SQUARE, source) for source in sources])
    assert ["skip_causal" in each for each in raised] == [True, False, False]
    assert "skip_causal" in opt_each(opt_each(raised[:1], "--up-expand"), "--up-raise")[0]


@pytest.mark.parametrize("early", ["ult", "uge", "eq"])
def test_another_triangle_is_a_mask_but_not_causal(early):
    (raised,) = raise_and_compare([(SQUARE, attention(SQUARE, "fill_causal", early=early))])
    assert "fill_unless" in raised


@pytest.mark.parametrize("masking", ["add(", "fill_causal", "fill_where"])
def test_compiled_attention_is_numpys(masking):
    sizes = dict(zip("bhmndv", (2, 3, 7, 19, 16, 5), strict=True))
    q, k, v, bias, mask = inputs = random_inputs(np.random.default_rng(2), sizes)
    scores = q.astype(np.float64) @ k / 3
    scores = {
        "add(": scores + bias[:, None],
        "fill_causal": np.where(np.tri(7, 19), scores, -1e4),
        "fill_where": np.where(mask[:, None], -1e4, scores),
    }[masking]
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    expected = (weights / weights.sum(-1, keepdims=True) @ v).astype(np.float32)
    assert_close(run(attention(sizes, masking), inputs)[0], expected)
