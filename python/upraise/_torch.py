"""All that Upraise uses of PyTorch's private API, so that a new release is checked in one place.

It has private names, what we know of PyTorch's source, and the methods that we override. A class
that is named here may be used elsewhere, through its members that have no underscore.

Modules that are slow to load, as `torch._dynamo` is, are imported where they are used.
"""

# ruff: noqa: F401

import contextlib
import importlib
import operator
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from types import FrameType, MethodType
from typing import IO, Any

import torch
from torch import _C, Tensor
from torch import _check as check_number
from torch import _foreach_copy_ as copy_each
from torch._C import DisableTorchFunction, DispatchKey
from torch._decomp import decomposition_table
from torch._dispatch.python import enable_python_dispatcher, no_python_dispatcher
from torch._guards import detect_fake_mode
from torch._ops import HigherOrderOperator, OpOverload, OpOverloadPacket
from torch._subclasses.fake_tensor import (
    DataDependentOutputException,
    DynamicOutputShapeException,
    FakeTensor,
    FakeTensorMode,
    UnsupportedOperatorException,
)
from torch.autograd import forward_ad
from torch.autograd.grad_mode import _enter_inference_mode as enter_inference_mode
from torch.autograd.grad_mode import _unsafe_preserve_version_counter as preserving_versions
from torch.export import ExportedProgram
from torch.export.dynamic_shapes import _combine_args as combine_args
from torch.export.dynamic_shapes import _DerivedDim as DerivedDim
from torch.export.dynamic_shapes import _DimHint as DimHint
from torch.export.dynamic_shapes import _IntWrapper as IntWrapper
from torch.fx.experimental.proxy_tensor import disable_proxy_modes_tracing, get_proxy_mode
from torch.fx.experimental.symbolic_shapes import (
    DimDynamic,
    GuardOnDataDependentSymNode,
    ShapeEnv,
    free_symbols,
    free_unbacked_symbols,
    guard_or_false,
    has_free_unbacked_symbols,
    statically_known_true,
)
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode, is_traceable_wrapper_subclass
from torch.utils._python_dispatch import _disable_current_modes as without_dispatch_modes
from torch.utils._python_dispatch import _get_current_dispatch_mode as current_dispatch_mode
from torch.utils._sympy.printers import PythonPrinter
from torch.utils._sympy.value_ranges import ValueRanges, bound_sympy
from torch.utils.weak import WeakTensorKeyDictionary

# Its stubs leave much out.
_native: Any = _C

# Tensors.

DATA_ATTRIBUTE: Any = vars(_C.TensorBase)["data"]
are_aliases: Callable[[Tensor, Tensor], bool] = _native._is_alias_of
empty_strided_cpu: Callable[..., Tensor] = _native._dynamo.guards._empty_strided_cpu
version_of: Callable[[Tensor], int] = operator.attrgetter("_version")


def base_of(tensor: Tensor) -> Tensor:
    """A view shares its history with this, and a detached tensor does not."""
    return tensor if tensor._base is None else tensor._base


def storage_id(tensor: Tensor) -> int:
    return int(tensor.untyped_storage()._cdata)


# Ops.

schema_of: Callable[[Any], Any] = operator.attrgetter("_schema")


def has_any_kernel(op: Any) -> bool:
    return _C._dispatch_has_kernel(op.name())


def has_autocast_rule(op: Any) -> bool:
    return bool(op.has_kernel_for_dispatch_key(DispatchKey.AutocastCPU))


def is_composite(op: Any) -> bool:
    return bool(op._can_decompose())


def call_generic_kernel(op: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """The one that serves all devices."""
    return op._op_dk(DispatchKey.CompositeExplicitAutograd, *args, **kwargs)


# Modules.

BUFFERS = "_buffers"
MEMBERS = ("_modules", BUFFERS, "_parameters")
"""The dicts in which a module keeps what it holds."""


def is_module_call(function_name: str) -> bool:
    return function_name == "_call_impl"


def refresh_weights(module: torch.nn.RNNBase) -> None:
    """It keeps a list of them, which goes stale when they are replaced."""
    module._update_flat_weights()


def with_weights(module: torch.nn.Module, weights: dict[str, Any]) -> Any:
    """`torch.func.functional_call`, as a context."""
    return torch.nn.utils.stateless._reparametrize_module(module, weights, tie_weights=True)


def hooks_of(module: torch.nn.Module) -> list[Any]:
    return [*module._forward_pre_hooks.values(), *module._forward_hooks.values()]


# Dynamic sizes.

formula_of: Callable[[Any], Any] = operator.attrgetter("node.expr")
"""Of a SymInt, a SymFloat or a SymBool, in sympy."""
hint_of: Callable[[Any], Any] = operator.attrgetter("node.hint")
"""Its value for the example, or None if it depends on data."""
shape_env_of: Callable[[Any], ShapeEnv] = operator.attrgetter("node.shape_env")

# Where the shapes and strides of results are worked out. Under `hearing_questions`, a guard names
# this file.
SHAPE_CODE = r"/torch/_(refs|prims|subclasses|decomp|meta_|ops\.py)|/upraise/_torch\.py"
# Where a question only leads to a shortcut, or to strides that no value depends on.
SHORTCUTS = (
    r"/torch/_prims_common/|:(_broadcast_shapes|_maybe_broadcast|_max_unpoolnd|should_fold|isin|"
    r"vector_norm|channel_shuffle)\b"
)


def new_size(shape_env: ShapeEnv, name: str, hint: int, most: int | None = None) -> Any:
    from torch._dynamo.source import ConstantSource

    symbol = shape_env.create_symbol(hint, ConstantSource(name), DimDynamic.DYNAMIC)
    if most is not None:
        shape_env.constrain_symbol_range(symbol, 2, most)
    return shape_env.create_symintnode(symbol, hint=hint)


def new_int(shape_env: ShapeEnv, name: str, hint: int) -> Any:
    """Unlike a size, it may be 0."""
    from torch._dynamo.source import ConstantSource

    source = ConstantSource(name)
    return shape_env.create_unspecified_symint_and_symbol(hint, source, DimDynamic.DYNAMIC)


def size_names(shape_env: Any) -> dict[str, str]:
    """For each symbol, the name of its Dim, or else PyTorch's text for where it comes from."""
    dims = shape_env.source_name_to_debug_name
    names = {}
    for symbol, sources in shape_env.var_to_sources.items():
        for source in sources[:1]:
            dim = dims.get(source.name, "")
            names[str(symbol)] = dim if dim.isidentifier() else source.name
    return names


def is_shapes_spec(dynamic_shapes: Any) -> bool:
    from torch.fx.experimental.dynamic_spec import ParamsSpec, ShapesSpec

    return isinstance(dynamic_shapes, ShapesSpec | ParamsSpec)


def evaluate_by_ranges(shape_env: Any, expression: Any) -> Any:
    """Its value if the ranges of its symbols settle it, or else None."""
    return shape_env._maybe_evaluate_static(expression, axioms=())


def file_of_guard(guard: Any) -> str:
    return getattr(guard.sloc.framework_loc, "filename", "")


# The modes, tracers and transforms of this thread.

set_grad_enabled = _C._set_grad_enabled
_INFERENCE = _C.DispatchKeySet(DispatchKey.BackendSelect)
# What a thread has when nothing is active, in inference mode and outside it.
_PLAIN_KEYS = {_INFERENCE.raw_repr(), _INFERENCE.add(DispatchKey.ADInplaceOrView).raw_repr()}


def is_thread_plain() -> bool:
    """A quick test that no mode, tracer or transform is active."""
    keys = _C._dispatch_tls_local_include_set()
    return keys.raw_repr() in _PLAIN_KEYS and forward_ad._current_level < 0


def is_in_dual_level() -> bool:
    return forward_ad._current_level >= 0


def has_mode_or_transform() -> bool:
    return bool(_C._len_torch_dispatch_stack()) or _C._are_functorch_transforms_active()


def is_in_dispatch_mode() -> bool:
    """Whether a mode is handling an op just now."""
    return _C._dispatch_tls_is_dispatch_key_excluded(DispatchKey.PythonTLSSnapshot)


def active_tracer() -> str | None:
    """As a user would call it. vmap does not count."""
    keys, modes = _C._dispatch_tls_local_include_set(), _C._TorchDispatchModeKey
    if torch.jit.is_tracing():
        return "torch.jit.trace"
    if keys.has(DispatchKey.PreDispatch) or _C._get_dispatch_mode(modes.PROXY):
        return "make_fx or torch.export"
    if _C._get_dispatch_mode(modes.FAKE):
        return "fake tensors"
    if keys.has(DispatchKey.Functionalize) or _C._get_dispatch_mode(modes.FUNCTIONAL):
        return "functionalization"
    transforms = _C._functorch.get_interpreter_stack() or ()
    if any(each.key() != _C._functorch.TransformType.Vmap for each in transforms):
        return "a transform of torch.func"
    return None


# The graphs of torch.compile.

get_data_attribute = _native._autograd._get_data_attr
# They change the state of PyTorch, or which memory a tensor has.
STATEFUL_CALLS = re.compile(
    r"functorch|_dual\b|_dual_level|saved_tensors|\._set_(?!grad_enabled)"
    r"|_tensor_version|_version_counter|shallow_copy_data"
)


def is_marked_static(x: Any) -> bool:
    """As torch.compile marks the parameters and the buffers of a module."""
    return hasattr(x, "_dynamo_static_input_type")


def current_compiler() -> Any:
    """In a backend: an object that all graphs of one call of torch.compile share."""
    from torch._dynamo.symbolic_convert import InstructionTranslator

    return InstructionTranslator.current_tx().output.compiler_fn


# Exported programs.

CAUSAL_HINT = "_detect_is_causal_mask"
"""The function in which nn.Transformer looks at a mask's values, only to choose a faster kernel."""


def import_export() -> None:
    """It takes a second or more, which should not make a short compile look like a long one."""
    importlib.import_module("torch.export._trace")


def guards_of(program: ExportedProgram) -> list[str]:
    """Its conditions on the sizes of the inputs, as Python code."""
    return program._guards_code


def guard_function_of(program: ExportedProgram) -> Callable[..., Any] | None:
    """It runs that code on the flat inputs."""
    return getattr(program.module(), "_guards_fn", None)


def is_buffer_assignment(node: torch.fx.Node) -> bool:
    """Export ends a graph with one of these for each `self.buffer = x`."""
    is_copy = node.target is torch.ops.aten.copy_.default
    return is_copy and node.name.startswith("copy__default") and not node.users


def load_archive(file: IO[bytes]) -> None:
    """Raises the fault that torch.export.load only logs."""
    from torch.export.pt2_archive._package import load_pt2

    load_pt2(file)


def register_quantized_ops() -> None:
    """Those that `convert_pt2e` leaves in a graph."""
    importlib.import_module("torch.ao.quantization.fx._decomposed")


def as_if_exporting() -> contextlib.AbstractContextManager[None]:
    """`torch.compiler.is_exporting` is true meanwhile, so that models avoid branches on data."""
    from torch._export.utils import _compiling_state_context

    return _compiling_state_context()


# Overrides, where PyTorch has no hook. Each is set on one object that belongs to the trace, and
# never on a class or a module, so no other thread meets it. A subclass would not do, since export
# makes these objects itself, and finds the rule for `cond` by the exact type of its mode.


@contextlib.contextmanager
def _overriding(owner: Any, name: str, method: Callable[..., Any]) -> Iterator[None]:
    vars(owner)[name] = method
    try:
        yield
    finally:
        del vars(owner)[name]


def _export_mode() -> Any:
    return get_proxy_mode()


@contextlib.contextmanager
def unrecorded() -> Iterator[None]:
    """During export, the ops in it go into no graph, which is much faster."""
    fake_mode: Any = detect_fake_mode()
    with disable_proxy_modes_tracing(), fake_mode.shape_env.ignore_fresh_unbacked_symbols():
        yield


def hearing_ops(hear: Callable[..., Any]) -> contextlib.AbstractContextManager[None]:
    """During export, `hear(op, args, kwargs, record)` handles each op, and calls `record()`.

    A mode of our own would come after export's, which breaks ops up and runs some on constants.
    """
    mode = _export_mode()
    usual = mode.__torch_dispatch__

    def dispatch(_: Any, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return hear(op, args, kwargs or {}, lambda: usual(op, types, args, kwargs))

    return _overriding(mode, "__torch_dispatch__", MethodType(dispatch, mode))


def noting_frames(is_kept: Callable[[str], bool]) -> contextlib.AbstractContextManager[None]:
    """Export notes only the lines of methods called `forward`. This adds those of chosen files."""

    def keep(stack: traceback.StackSummary) -> traceback.StackSummary:
        # The frames up to the first call of a module are the caller's, and then export's own.
        start = max(i for i, each in enumerate(stack) if each.name == "_make_fx_helper")
        frames = iter(stack[start:])
        next((each for each in frames if is_module_call(each.name)), None)
        kept = [each for each in frames if each.name == "forward" or is_kept(each.filename)]
        return traceback.StackSummary.from_list(kept)

    return _overriding(_export_mode().tracer, "_filter_traceback_frames", keep)


@contextlib.contextmanager
def hearing_guards(shape_env: Any, hear: Callable[[Any], None]) -> Iterator[None]:
    """`hear(relation)` is called from the code that makes PyTorch assume it of the sizes."""

    class Guards(list[Any]):
        def append(self, guard: Any) -> None:
            hear(guard.expr)
            super().append(guard)

    shape_env.guards = Guards(shape_env.guards)
    try:
        yield
    finally:
        shape_env.guards = list(shape_env.guards)


_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)


def hearing_comparisons(
    hear: Callable[[torch.SymBool, FrameType], Any],
) -> contextlib.AbstractContextManager[None]:
    """During export, Python code that compares sizes gets `hear(result, its frame)`.

    No mode sees a SymBool that PyTorch's parser of arguments refuses.
    """
    mode = _export_mode()
    usual = mode.__sym_dispatch__

    def dispatch(op: Any, *rest: Any) -> Any:
        result = usual(op, *rest)
        if op not in _COMPARISONS or not isinstance(result, torch.SymBool):
            return result
        frame: Any = sys._getframe(1)
        while frame.f_back.f_code.co_filename.endswith("sym_node.py"):
            frame = frame.f_back
        is_pythons = frame.f_code.co_name == "binary_magic_impl"
        return hear(result, frame.f_back) if is_pythons else result

    return _overriding(mode, "__sym_dispatch__", dispatch)


# They pass a question on.
_GO_BETWEEN = re.compile(
    r"/torch/(__init__|_export/non_strict_utils|fx/experimental/(sym_node|symbolic_shapes))\.py"
    r"|/upraise/_torch\.py"
)


@contextlib.contextmanager
def hearing_questions(shape_env: Any, hear: Callable[..., Any]) -> Iterator[None]:
    """Python code that needs the value of a formula gets `hear(formula, its frame, answer)`.

    `answer()` gives PyTorch's own. It keeps no guard for those that hold from a size of 2 on.
    """
    evaluate, know = shape_env.evaluate_sym_node, shape_env._maybe_evaluate_static

    def ask(formula: Any, answer: Callable[[], Any]) -> Any:
        frame: Any = sys._getframe()
        while _GO_BETWEEN.search(frame.f_back.f_code.co_filename):
            frame = frame.f_back
        # PyTorch's C++ asks in order to find strides and shortcuts.
        is_pythons = not frame.f_code.co_filename.endswith("sym_node.py")
        return hear(formula, frame.f_back, answer) if is_pythons else answer()

    def on_evaluate(node: Any, *args: Any, **kwargs: Any) -> Any:
        return ask(node.expr, lambda: evaluate(node, *args, **kwargs))

    def on_know(formula: Any, **kwargs: Any) -> Any:
        # As in `statically_known_true`, which simply gives the answer in eager.
        if sys._getframe(1).f_code.co_name != "_static_eval_sym_bool":
            return know(formula, **kwargs)
        return ask(formula, lambda: know(formula, **kwargs))

    on_know.cache_clear = know.cache_clear  # type: ignore[attr-defined]
    with (
        _overriding(shape_env, "evaluate_sym_node", on_evaluate),
        _overriding(shape_env, "_maybe_evaluate_static", on_know),
    ):
        yield
