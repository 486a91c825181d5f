"""A seeded file of patterns over Ops.td, and functions that match them or nearly do."""

import random
from dataclasses import dataclass, field

# The kinds of each op's arguments, and their names in ODS.
OPS = {
    "Neg": [("value", "a")],
    "Add": [("value", "a"), ("value", "b")],
    "Three": [("value", "a"), ("value", "b"), ("value", "c")],
    "Cast": [("value", "a")],
    "Num": [("any", "value")],
    "Scale": [("int", "factor"), ("value", "a"), ("int", "offset"), ("text", "label")],
    "Shift": [("value", "a"), ("side", "side"), ("bits", "bits")],
    "Sum": [("value", "a"), ("group", "rest")],
    "Zip": [("group", "a"), ("group", "b")],
    "Split": [("value", "a"), ("value", "b")],
    "Drop": [("value", "a")],
}
INNER = [op for op in OPS if op != "Drop"]
TYPES = ["i32", "i64", "f32"]
# For each kind: constants with their spelling in the IR, and other constraints.
CONSTANTS = {
    "int": {f'ConstantAttr<I32Attr, "{n}">': f"{n} : i32" for n in (1, 2, -1)},
    "any": {
        'ConstantAttr<I32Attr, "1">': "1 : i32",
        'ConstantAttr<I64Attr, "1">': "1 : i64",
        'ConstantAttr<F32Attr, "0.5f">': "0.5 : f32",
    },
    "text": {f'ConstantStrAttr<StrAttr, "{text}">': f'"{text}"' for text in "ab"},
    "side": {
        f'ConstantEnumCase<Side, "{side}">': f"{n} : i32"
        for n, side in enumerate(["left", "right"])
    },
    "bits": {f'ConstantProp<I64Prop, "{n}">': f"{n} : i64" for n in (1, 2)},
}
TESTS = {
    "value": ["I32", "F32", "AnyInteger", "IsNarrow", "AnyType"],
    "int": ["IsOdd", "ConfinedAttr<I32Attr, [IntPositive]>"],
    "any": ["I32Attr", "F32Attr"],
    "text": ["IsNullAttr", "StrAttr"],
    "side": ["Side"],
    "bits": ["IsLong"],
}


@dataclass
class Node:
    """An op, a directive or a call if it has `children`, and else a leaf."""

    head: str = ""
    name: str = ""
    children: list | None = None

    def __str__(self):
        label = f":${self.name}" if self.name else ""
        if self.children is None:
            return self.head + label if self.head else f"${self.name or '_'}"
        return f"({self.head}{label} {', '.join(map(str, self.children))})"


@dataclass
class PatternWriter:
    random: random.Random
    names: dict = field(default_factory=dict)
    operands: list = field(default_factory=list)
    count: int = 0

    def chance(self, odds):
        return self.random.random() < odds

    def fresh(self, kind):
        self.count += 1
        self.names.setdefault(kind, []).append(name := f"{kind}_{self.count}")
        return name

    def known(self, kind):
        return "$" + self.random.choice(self.names[kind])

    def leaf(self, kind, is_listed=False):
        tests = [*TESTS[kind], *CONSTANTS.get(kind, [])]
        head = self.random.choice(tests) if self.chance(0.25 if kind == "value" else 0.5) else ""
        # mlir-tblgen takes no constraint on an operand in a group.
        head *= not is_listed
        if kind == "value" and self.operands and self.chance(0.2):
            return Node(head, self.random.choice(self.operands))
        node = Node(head, self.fresh(kind) if self.chance(0.85) else "")
        if kind == "value" and node.name:
            self.operands.append(node.name)
        return node

    def operand(self, depth, is_listed=False):
        if depth == 0 or self.chance(0.5):
            return self.leaf("value", is_listed)
        if is_listed or self.chance(0.85):
            return self.source(self.random.choice(INNER), depth - 1)
        if self.chance(0.5):
            return Node("MatchFirst", "", [Node("I32", self.fresh("value"))])
        return Node("MatchNum", "", [Node("I32Attr", self.fresh("any"))])

    def argument(self, kind, depth):
        if kind == "value":
            return self.operand(depth)
        if kind != "group":
            return self.leaf(kind)
        if self.chance(0.5):
            return Node("", self.fresh("group"))
        items = [self.operand(depth, is_listed=True) for _ in range(self.random.randrange(3))]
        return Node("variadic", self.fresh("group") if self.chance(0.3) else "", items)

    def source(self, op, depth):
        children = [self.argument(kind, depth) for kind, _ in OPS[op]]
        if op in ("Add", "Three", "Split") and self.chance(0.4):
            children[-2:] = [Node("either", "", children[-2:])]
        # Names are distinct, because mlir-tblgen mistakes a dag that stands twice in a pattern.
        self.count += 1
        node = Node(op, f"op_{self.count}", children)
        results = {"Split": [f"{node.name}__0", f"{node.name}__1"], "Drop": []}
        self.names.setdefault("value", []).extend(results.get(op, [node.name]))
        return node

    def location(self):
        places = [self.known("value") for _ in range(self.random.randrange(3))]
        places += ['"here"'] * (not places or self.chance(0.3))
        return [f"(location {', '.join(places)})"] * self.chance(0.25)

    def new_value(self, depth):
        if depth > 0 and self.chance(0.1):
            return f"(Wrap {', '.join([self.known('value'), *self.location()])})"
        if depth > 0 and self.chance(0.35):
            op = self.random.choice(INNER)
            self.count += 1
            return self.new_op(op, depth - 1, f"new_{self.count}__1" * (op == "Split"))
        return self.known("value")

    def new_argument(self, kind, depth):
        if kind == "value":
            return self.new_value(depth)
        if kind == "int" and kind in self.names and self.chance(0.4):
            return self.random.choice(["(Next {})", "Twice:{}"]).format(self.known(kind))
        if kind in self.names and self.chance(0.6):
            return self.known(kind)
        if kind == "group":
            # Here mlir-tblgen takes no name of an op.
            items = [f"${name}" for name in self.operands if self.chance(0.3)]
            return f"(variadic {', '.join(items)})"
        return self.random.choice(list(CONSTANTS[kind]))

    def new_op(self, op, depth, name="", replaces=False):
        arguments = [self.new_argument(kind, depth) for kind, _ in OPS[op]] + self.location()
        if not replaces and (op == "Cast" or (op in ("Add", "Neg") and self.chance(0.2))):
            value = self.known("value")
            given = self.random.choice([value, f"(TypeOf {value})", '"$_builder.getI64Type()"'])
            arguments.append(f"(returnType {given})")
        return f"({op}{':$' * bool(name)}{name} {', '.join(arguments)})"

    def replacement(self):
        if self.chance(0.2):
            return f"(replaceWithValue {self.known('value')})"
        if self.chance(0.1):
            return f"(Wrap {self.known('value')})"
        op = self.random.choice([op for op in INNER if op != "Split"])
        return self.new_op(op, 2, replaces=True)

    def results(self, root):
        results = []
        if self.chance(0.2):
            results.append(self.new_op("Add", 1, "helper"))
            self.names["value"].append("helper")
        if root == "Split" and self.chance(0.3):
            return [*results, self.new_op("Split", 1, replaces=True)]
        if root == "Split" and self.chance(0.3):
            return [*results, f"(Pair {self.known('value')}, {self.known('value')})"]
        return results + [self.replacement() for _ in range({"Split": 2, "Drop": 0}.get(root, 1))]

    def pattern(self, number, root):
        """Its source, its name and its text."""
        source = self.source(root, 2)
        # A result cannot use what it replaces.
        values = [name for name in self.names["value"] if name.split("__")[0] != source.name]
        # A source that is just one op would leave little to the others.
        if not values or (str(source).count("(") == 1 and self.chance(0.9)):
            return PatternWriter(self.random).pattern(number, root)
        tests = [f"(OneUse:{self.known('value')})", f"(IsNarrow {self.known('value')})"]
        tests.append(f"(SameType {self.known('value')}, {self.known('value')})")
        tests = [test for test in tests if self.chance(0.15)]
        self.names["value"] = values
        results = self.results(root)
        supplements = [f'(Say<"fired {number}">)']
        if self.chance(0.1):
            supplements.append(self.new_op("Drop", 1))
        lists = ", ".join(f"[{', '.join(each)}]" for each in (results, tests, supplements))
        benefit = self.random.choice([0, 0, 0, 1, 2, -1])
        name = f"P{self.random.randrange(10)}_{number}" * self.chance(0.7)
        return source, name, f"def {name} : Pattern<{source}, {lists}, (addBenefit {benefit})>;"


class FunctionWriter:
    """Builds what a source asks for, but for slips that come with the odds `slips`."""

    def __init__(self, generator, slips):
        self.random, self.slips = generator, slips
        self.lines, self.bound = [], {}
        self.values = [(f"%a{i}", type) for i, type in enumerate(["i32", *TYPES])]

    def slip(self):
        return self.random.random() < self.slips

    def value(self, node):
        if node.head == "MatchNum":
            return self.op(Node("Num", "", [Node('ConstantAttr<I32Attr, "1">')]))
        if node.head == "MatchFirst":
            return self.op(Node("Cast", "", node.children))
        if node.children is not None and not self.slip():
            return self.op(node)
        if node.name not in self.bound or not node.name or self.slip():
            fitting = [each for each in self.values if (each[1] == "f32") == (node.head == "F32")]
            self.bound[node.name] = self.random.choice(self.values if self.slip() else fitting)
        return self.bound[node.name]

    def op(self, node):
        children = []
        for child in node.children:
            is_either = child.head == "either"
            children += self.random.sample(child.children, 2) if is_either else [child]
        if self.slip() and node.head == "Add":
            children.reverse()
        groups, properties = [], []
        for (kind, name), child in zip(OPS[node.head], children, strict=True):
            if kind == "value":
                groups.append([self.value(child)])
            elif kind == "group":
                items = child.children
                if items is None or self.slip():
                    items = [Node()] * self.random.randrange(3)
                groups.append([self.value(item) for item in items])
            elif child.head in CONSTANTS[kind] and not self.slip():
                properties.append(f"{name} = {CONSTANTS[kind][child.head]}")
            elif name not in ("offset", "label") or self.random.random() < 0.5:
                properties.append(f"{name} = {self.random.choice([*CONSTANTS[kind].values()])}")
        if node.head == "Zip":
            properties.append(
                f"operandSegmentSizes = array<i32: {len(groups[0])}, {len(groups[1])}>"
            )
        operands = [value for group in groups for value in group]
        types = {"Split": ["i32"] * 2, "Drop": [], "Cast": [self.random.choice(TYPES)]}
        types = [operands[0][1]] if node.head == "Neg" else types.get(node.head, ["i32"])
        results = [(f"%v{len(self.lines)}_{i}", type) for i, type in enumerate(types)]
        self.lines.append(
            f"{', '.join(name for name, _ in results)}{' = ' * bool(results)}"
            f'"t.{node.head.lower()}"({", ".join(name for name, _ in operands)}) '
            f"{'<{' + ', '.join(properties) + '}>' if properties else ''} : "
            f"({', '.join(type for _, type in operands)}) -> ({', '.join(types)})"
        )
        self.values += results
        return self.random.choice(results) if results else None

    def function(self, name, source):
        arguments = ", ".join(f"{name}: {type}" for name, type in self.values)
        result, type = self.op(source) or self.values[0]
        body = "\n".join([*self.lines, f"return {result} : {type}"])
        return f"func.func @{name}({arguments}) -> {type} {{\n{body}\n}}"


def write(seed, count):
    """The text of `count` patterns, the names of those that have one, and a module."""
    generator = random.Random(seed)
    # Few roots, so that patterns compete.
    roots = ["Add"] * 3 + generator.sample([op for op in OPS if op != "Num"], 7)
    sources, names, texts = zip(
        *(PatternWriter(generator).pattern(i, generator.choice(roots)) for i in range(count)),
        strict=True,
    )
    functions = [
        FunctionWriter(generator, slips=i % 2 * 0.2).function(f"f{i}", source)
        for i, source in enumerate(source for source in sources for _ in range(12))
    ]
    return "\n".join(['include "Ops.td"', *texts, ""]), [*filter(None, names)], "\n".join(functions)
