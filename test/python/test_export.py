"""Export runs the model as eager does."""

import pytest
import torch
from torch import nn

import upraise


def test_a_graph_module_takes_keywords_in_any_order_and_runs_its_hooks():
    graph = torch.fx.symbolic_trace(lambda a, b: a - b)
    named = {"b": torch.ones(3), "a": torch.arange(3.0)}
    assert upraise.compile(graph, (), named)(**named).tolist() == [-1, 0, 1]
    graph.register_forward_hook(lambda module, inputs, y: y * 2)
    assert upraise.compile(graph, (), named)(**named).tolist() == [-2, 0, 2]


@pytest.mark.skipif(not hasattr(torch.jit, "script"), reason="this PyTorch scripts no modules")
@pytest.mark.filterwarnings("ignore")
def test_a_torchscript_module_is_refused():
    with pytest.raises(upraise.CompileError, match=r"(?s)is TorchScript.*that it was made from"):
        upraise.compile(torch.jit.script(nn.ReLU()), (torch.ones(2),))
