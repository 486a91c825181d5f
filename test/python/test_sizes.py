"""dynamic_shapes."""

import io

import pytest
import torch
import transformers
from eager import assert_agree
from torch import nn
from torch.export import Dim

import upraise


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
    with pytest.raises(ValueError, match="input 1 must be"):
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
