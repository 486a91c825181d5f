"""dynamic_shapes."""

import copy
import io

import pytest
import torch
import transformers
from eager import Holding, assert_agree
from torch import nn
from torch.export import Dim

import upraise
from upraise._call.runtime import Library


def test_batch_and_length_of_a_transformer_vary():
    config = transformers.BertConfig(
        vocab_size=50,
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=40,
    )
    model = transformers.BertModel(config).eval()

    def inputs(batch, length):
        mask = (torch.arange(length) <= length // 2).long().repeat(batch, 1)
        return {"input_ids": torch.randint(50, (batch, length)), "attention_mask": mask}

    sizes = {0: Dim("batch", max=32), 1: Dim("length", max=512)}
    compiled = upraise.compile(
        model, inputs(1, 8), dynamic_shapes=dict.fromkeys(inputs(1, 1), sizes)
    )
    assert compiled.report.named_ops == {"up.attention": 1, "up.gelu": 1, "up.layer_norm": 3}
    for given in (inputs(1, 1), inputs(1, 70), inputs(17, 5)):
        torch.testing.assert_close(compiled(**given), model(**given))
    with pytest.raises(ValueError, match="from 1 to 32"):
        compiled(**inputs(33, 2))
    with pytest.raises(ValueError, match=r"attention_mask. \(.length.\) must equal size 1 of"):
        compiled(input_ids=inputs(2, 3)["input_ids"], attention_mask=inputs(2, 4)["attention_mask"])


def test_batch_and_sides_of_an_image_vary():
    module = nn.Sequential(
        nn.Conv2d(3, 8, 5, 2), nn.ReLU(), nn.MaxPool2d(2), nn.AdaptiveAvgPool2d(1)
    ).eval()
    compiled = upraise.compile(
        module, (torch.ones(2, 3, 20, 24),), dynamic_shapes=[dict.fromkeys((0, 2, 3), Dim.DYNAMIC)]
    )
    for shape in ((1, 3, 31, 15), (20, 3, 12, 13)):
        assert_agree(compiled, module, torch.randn(shape))
    with pytest.raises((ValueError, RuntimeError), match=r"must|smaller"):
        compiled(torch.ones(1, 3, 2, 9))


def test_sizes_derive_from_each_other():
    def function(x, y):
        return torch.cat([x, x]) + y, y[1::2] * x.shape[0], x.shape[0] // 2

    n = Dim("n", max=50)
    compiled = upraise.compile(
        function, (torch.ones(3), torch.ones(6)), dynamic_shapes=[{0: n}, {0: 2 * n}]
    )
    assert_agree(compiled, function, torch.randn(5), torch.randn(10))
    with pytest.raises((ValueError, RuntimeError), match="must"):
        compiled(torch.ones(5), torch.ones(8))


class Branching(nn.Module):
    def forward(self, x):
        return x + 1 if x.shape[0] % 3 else x - 1


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_branch_on_a_size_is_checked_in_each_call(is_saved):
    program = torch.export.export(Branching(), (torch.ones(4),), dynamic_shapes=[{0: Dim.AUTO}])
    if is_saved:
        torch.export.save(program, file := io.BytesIO())
        program = torch.export.load(file)
    compiled = upraise.compile(program)
    assert_agree(compiled, Branching(), torch.randn(5))
    with pytest.raises(RuntimeError, match="the sizes must satisfy"):
        compiled(torch.ones(6))


def test_one_token_takes_its_own_branch():
    def attend(q, k):
        return nn.functional.scaled_dot_product_attention(q, k, k, is_causal=q.shape[2] > 1)

    def inputs(batch, tokens):
        return torch.randn(batch, 2, tokens, 16), torch.randn(batch, 2, 9, 16)

    batch = Dim("batch", max=8)
    compiled = upraise.compile(
        attend, inputs(1, 1), dynamic_shapes=[{0: batch, 2: Dim("n")}, {0: batch}]
    )
    for sizes in ((1, 1), (3, 1), (1, 4), (3, 9)):
        assert_agree(compiled, attend, *inputs(*sizes))


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.squeeze().softmax(0),
        lambda x: x + 1 if x.shape[0] * x.shape[1] != 1 else x - 1,
        lambda x: (x[:2] * min(2, x.shape[0]), x[-2:].sum(0), x[:, -1]),
        lambda x: nn.functional.interpolate(x[None], x.shape[0], mode="linear", align_corners=True),
        lambda x: ((y := x + 1).T.reshape(-1).zero_(), y),
    ],
    ids=["squeeze", "both", "slices", "decomposition", "reshape"],
)
def test_sizes_of_one_get_eagers_answer(function):
    shapes = [{0: Dim("rows"), 1: Dim("columns")}]
    compiled = upraise.compile(function, torch.ones(3, 4), dynamic_shapes=shapes)
    for shape in ((1, 1), (1, 5), (5, 1), (2, 3)):
        assert_agree(compiled, function, torch.randn(shape))


def test_a_question_that_changes_nothing_costs_no_variant(monkeypatch):
    def function(x, is_causal=False):
        row = torch.arange(3)[None]
        row = row if x.shape[0] == 1 else row.expand(x.shape[0], -1)
        return x.tril() if x.shape[0] > 1 and is_causal else x * row

    loads, load = [], Library.__init__
    monkeypatch.setattr(Library, "__init__", lambda *args: loads.append(1) or load(*args))
    compiled = upraise.compile(function, torch.ones(1, 3), dynamic_shapes=[{0: Dim("n")}])
    assert_agree(compiled, function, torch.randn(1, 3))
    assert len(loads) == 1


def test_variants_share_their_state_and_keep_the_weights_of_the_day():
    def step(m, x):
        return m.linear(x) + (m.total.add_(x.sum(0)) if x.shape[0] > 1 else m.total)

    module = Holding(step, linear=nn.Linear(3, 3), total=torch.zeros(3))
    twin = copy.deepcopy(module)
    compiled = upraise.compile(module, torch.ones(2, 3), dynamic_shapes=[({0: Dim("n")},)])
    module.linear.weight.data.zero_()
    del module
    for rows in (1, 4, 1):
        assert_agree(compiled, twin, torch.randn(rows, 3))


def test_a_size_of_one_whose_path_does_not_compile_is_refused():
    def function(x):
        return x * 2 if x.shape[0] > 1 else x.nonzero()

    compiled = upraise.compile(function, torch.ones(3), dynamic_shapes=[{0: Dim("n")}])
    with pytest.raises(
        ValueError, match=r"size 0 of input .x. \(.n.\) must not be 1.*aten\.nonzero"
    ):
        compiled(torch.ones(1))


def test_a_derived_size_of_one_is_refused_where_it_decides():
    for function in (lambda x: x[::4].squeeze(), lambda x: x if x[::4].shape[0] != 1 else -x):
        compiled = upraise.compile(function, torch.ones(9), dynamic_shapes=[{0: Dim.AUTO}])
        assert_agree(compiled, function, torch.randn(12))
        with pytest.raises((ValueError, RuntimeError), match=r"must satisfy|must be from 5"):
            compiled(torch.ones(3))


def test_an_exported_program_refuses_a_one_that_an_op_would_treat_otherwise():
    module = Holding(lambda m, x: x.squeeze() * 2)
    shapes = [({0: Dim("n")},)]
    compiled = upraise.compile(
        torch.export.export(module, (torch.ones(2, 3),), dynamic_shapes=shapes)
    )
    assert_agree(compiled, module, torch.randn(4, 3))
    with pytest.raises(RuntimeError, match="the sizes must satisfy"):
        compiled(torch.ones(1, 3))


@pytest.mark.parametrize("other", [1, 2, 4])
def test_an_automatic_size_of_one_varies_unless_it_broadcasts(other):
    def function(x, y):
        return x + y

    example = torch.randn(1, 1), torch.randn(1, other)
    compiled = upraise.compile(function, example, dynamic_shapes=[[Dim.AUTO] * 2] * 2)
    assert_agree(compiled, function, *example)
    assert_agree(compiled, function, torch.randn(7, 1), torch.randn(7, other))


def test_a_guard_with_an_integer_beyond_an_index():
    def function(x, weight):
        return torch.nn.functional.conv1d(x, weight, padding="same", dilation=2)

    shapes = [{2: Dim.AUTO}] * 2
    compiled = upraise.compile(
        function, (torch.ones(1, 2, 6), torch.ones(3, 2, 4)), dynamic_shapes=shapes
    )
    assert_agree(compiled, function, torch.randn(1, 2, 9), torch.randn(3, 2, 3))
