"""Idioms as trees, and the changes that make near misses of them.

A tree is a word, or a tuple of an op and its operands. It prints as support/spelling.py reads it,
with more ops. Each value has the program's one shape, and an axis is a digit, counted from the last.

    (along.addf.01 x start)   a reduction, broadcast back
    (only.0 x)                the first element along all other axes, broadcast back
    (swap.01 x)               a transpose
    (dot x y start)           a matmul in the last two axes
    (index.0:i32)             the position along an axis
    (count.01:i32)            the number of elements along some
"""

import re

from support import activations, bounds

INPUTS = ("a", "b", "c")
ALIKE = [
    each.split()
    for each in [
        "addf subf mulf divf maximumf minimumf maxnumf minnumf",
        "addi subi muli andi ori xori maxsi maxui minsi minui",
        "shrsi shrui shli",
        "negf absf floor ceil round roundeven trunc",
        "exp expm1 tanh erf erfc",
        "log log1p sqrt rsqrt",
        "extsi extui",
        "sitofp uitofp",
        "fptosi fptoui",
        "eq ne slt sle sgt sge ult ule ugt uge",
        "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno",
        "0 1 2 01 12 02",
    ]
]


def read(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        else:
            part = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(part)
    return stack[0][0]


def show(tree):
    return tree if isinstance(tree, str) else f"({' '.join(map(show, tree))})"


def places(tree, path=()):
    """Each subtree, with the path to it."""
    yield path, tree
    if isinstance(tree, tuple):
        for i, operand in enumerate(tree[1:], 1):
            yield from places(operand, (*path, i))


def put(tree, path, new):
    if not path:
        return new
    return (*tree[: path[0]], put(tree[path[0]], path[1:], new), *tree[path[0] + 1 :])


def substitute(tree, old, new):
    if tree == old or isinstance(tree, str):
        return new if tree == old else tree
    return (tree[0], *(substitute(operand, old, new) for operand in tree[1:]))


def another_word(rng, text):
    """`text` with one op, predicate, cast or axis replaced by one like it."""
    words = [w for w in re.finditer(r"(?<![\w%:])\w+", text) if any(w[0] in g for g in ALIKE)]
    words = [w for w in words if not w[0].isdigit() or re.search(r"[a-z]\.$", text[: w.start()])]
    if not words:
        return text
    word = rng.choice(words)
    groups = [group for group in ALIKE if word[0] in group]
    group = groups[-1] if "cmpf" in text[: word.start()][-6:] else groups[0]
    return text[: word.start()] + rng.choice(group) + text[word.end() :]


def _another_constant(rng, word):
    number, colon, element = word.partition(":")
    if re.fullmatch(r"-?\d+", number):
        choices = [int(number) + 1, int(number) - 1, -int(number), "-0", 1]
    elif number.startswith("0x"):
        choices = [0, 1]
    else:
        choices = [float(number) * factor for factor in (-1, 1.01, 2)] + [0]
    return f"{rng.choice(choices)}{colon}{element}"


def _changed(rng, tree):
    axes = rng.choice(["01", "01", "12", "02"])
    if rng.random() < 0.25:
        return rng.choice([(f"swap.{axes}", tree), (f"only.{rng.choice([axes, *axes])}", tree)])
    if isinstance(tree, str):
        is_constant = tree not in INPUTS and rng.random() < 0.8
        return _another_constant(rng, tree) if is_constant else rng.choice(INPUTS)
    op, *operands = tree
    if len(operands) > 1 and rng.random() < 0.4:
        return (op, *operands[:-2], operands[-1], operands[-2])
    if operands and rng.random() < 0.15:
        return operands[-1]
    return (another_word(rng, op), *operands)


def mutate(rng, tree):
    """Changes one subtree, in one place or wherever it occurs."""
    path, old = rng.choice(list(places(tree)))
    new = _changed(rng, old)
    return put(tree, path, new) if rng.random() < 0.5 else substitute(tree, old, new)


def _row_idioms(axes):
    def total(x):
        return f"(along.addf.{axes} {x} 0)"

    def mean(x):
        return f"(divf {total(x)} (sitofp:T (count.{axes}:i64)))"

    def shifted(x):
        return f"(subf {x} (along.maximumf.{axes} {x} -inf))"

    def softmax(x):
        return f"(divf (exp {shifted(x)}) {total(f'(exp {shifted(x)})')})"

    centred, scale, bias = f"(subf a {mean('a')})", f"(only.{axes} b)", f"(only.{axes} c)"
    variance = f"(addf {mean(f'(mulf {centred} {centred})')} 0.125)"
    scores = "(mulf (dot a (swap.01 b) 0) 0.25)"
    masks = [
        scores,
        f"(addf {scores} (only.0 c))",
        f"(select (cmpi.sle (index.0:i64) (index.1:i64)) {scores} -inf)",
        f"(select (cmpf.ogt c 1) -8 {scores})",
    ]
    return [
        softmax("a"),
        f"(divf (exp a) {total('(exp a)')})",
        f"(select (along.andi.{axes} (cmpf.oeq a -inf) 1) 0 {softmax('a')})",
        f"(subf {shifted('a')} (log {total(f'(exp {shifted(INPUTS[0])})')}))",
        f"(mulf {centred} (rsqrt {variance}))",
        f"(addf (mulf (divf {centred} (sqrt {variance})) {scale}) {bias})",
        f"(mulf (mulf a (rsqrt (addf {mean('(mulf a a)')} 0.125))) {scale})",
        *(f"(dot {softmax(each)} c 0)" for each in masks if axes == "0"),
        *["(maximumf (addf (dot a b 0) (only.0 c)) 0)"] * (axes == "0"),
    ]


def _exact_idiom(rng, element):
    cases = bounds.cases(bounds.SPELLINGS, element) + bounds.cases(bounds.NEAR_MISSES, element)
    # A fast-math flag leaves some results open, and stock MLIR gets math.clampf wrong.
    return read(rng.choice([text for text, _ in cases if not re.search(r"[a-z]\+|clampf", text)]))


def idiom(rng):
    """A tree, its element type, and whether its family is the exact one."""
    kind = rng.choice(["exact", "exact", "activation", "rows"])
    if kind == "exact":
        element = rng.choice(f"{bounds.INTEGERS} {bounds.FLOATS} f32 f32".split())
        tree = _exact_idiom(rng, element)
        if rng.random() < 0.3:
            tree = substitute(tree, rng.choice("aab"), _exact_idiom(rng, element))
        return tree, element, True
    element = rng.choice(["f32", "f32", "f32", "f64", "f16", "bf16"])
    texts = [text for _, text, _, _ in activations.CASES]
    rows = _row_idioms(rng.choice(["0", "0", "1", "01"]))
    tree = read(rng.choice(rows if kind == "rows" else texts).replace(":T", f":{element}"))
    if rng.random() < 0.2:
        tree = substitute(
            tree, "a", read(rng.choice(["(addf a b)", "(mulf a 0.5)", "(swap.01 a)"]))
        )
    if rng.random() < 0.2:
        tree = (rng.choice(["addf", "mulf", "maximumf"]), tree, rng.choice(["0", "2", "a", "c"]))
    return tree, element, False
