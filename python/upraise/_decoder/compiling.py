"""upraise.compile_decoder."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor

from upraise._build import Built, build
from upraise._call.signature import TensorSpec
from upraise._decoder.decoder import Decoder, DecoderDescription, import_transformers
from upraise._errors import CompileError
from upraise._locks import compiling
from upraise._options import File, Options
from upraise._progress import stage
from upraise._tensors import as_weights, library_of


@stage("read the model")
def build_decoder(
    model: Any, max_length: int, options: Options
) -> tuple[DecoderDescription, Built, Sequence[Tensor]]:
    """The tensors are the first arguments of the program."""
    transformers = import_transformers()
    from upraise._decoder.step import step_of

    if not isinstance(max_length, int) or isinstance(max_length, bool):
        raise TypeError(f"max_length must be an int, but is {type(max_length).__name__}")
    if max_length < 1:
        raise ValueError(f"max_length must be at least 1, but is {max_length}")
    is_model = isinstance(model, transformers.PreTrainedModel)
    if not is_model or not model.can_generate() or model.config.is_encoder_decoder:
        raise TypeError(
            "model must be a causal language model of transformers, as AutoModelForCausalLM "
            f"gives, but is {type(model).__name__}"
        )
    with compiling:
        step = step_of(model, max_length)
        built = build(step.program, options)
    for i in built.interface.updates:
        if i < len(step.weights):
            raise CompileError(f"the model writes to '{step.names[i]}', an unknown kind of cache")
    (logits,) = built.interface.outputs
    assert isinstance(logits, TensorSpec) and logits.shape[1]
    facts = max_length, logits.shape[1], logits.dtype, step.slabs, built.report
    return DecoderDescription(*facts), built, step.weights


def compile_decoder(
    model: Any,
    max_length: int,
    *,
    fallback: bool = False,
    rules: File | Sequence[File] = (),
    link: File | Sequence[File] = (),
    fp: str = "rounding",
    print_after: str | Sequence[str] = (),
) -> Decoder:
    """Compiles a causal language model of transformers, for up to `max_length` tokens.

    The weights are copied, so the model may be deleted. The options are those of `compile`.

    Raises:
        CompileError: For an unknown kind of cache, and for each op that cannot be compiled.
    """
    options = Options.of(rules, print_after, link, fallback=fallback, fp=fp)
    with stage("weights"):
        description, built, arguments = build_decoder(model, max_length, options)
        library = library_of(built)
        library.prepare(as_weights([arguments[i] for i in built.interface.weights]))
        return Decoder(description, library, model)
