"""What `python -m upraise compile` does. Unlike `save`, it may be for another CPU."""

from collections.abc import Sequence
from pathlib import Path

from torch import Tensor

from upraise._build import Built
from upraise._call.arrays import NUMPY
from upraise._call.runtime import Library
from upraise._decoder.compiling import build_decoder
from upraise._decoder.decoder import import_transformers
from upraise._deploy.contents import Unprepared, refuse_callbacks
from upraise._deploy.saving import contents_of
from upraise._errors import CompileError, first_line
from upraise._model import describe
from upraise._options import Options
from upraise._progress import stage
from upraise._report import Report
from upraise._source import Source
from upraise._tensors import TENSORS, as_weights, library_of
from upraise._variants import Variant, Variants


def _prepared_if_possible(
    built: Built, arguments: Sequence[Tensor], options: Options
) -> Library | Unprepared:
    """Only a CPU that can run the library can prepare its weights."""
    refuse_callbacks(built.report.callbacks)
    weights = [arguments[i] for i in built.interface.weights]
    try:
        library = library_of(built)
    except RuntimeError:
        if not options.cpu:
            raise
        return Unprepared(built.library, [NUMPY.adopt(TENSORS.dense(x)) for x in weights])
    library.prepare(as_weights(weights))
    return library


@stage("weights")
def deploy(source: Source, options: Options, directory: Path) -> Report:
    only = Variant.of(source, options)
    interface = only.built.interface
    for i in interface.inputs:
        needs_strides = interface.reads_strides or i in interface.laid_out
        if needs_strides and not source.program.arguments[i].is_contiguous():
            raise CompileError(
                f"the model depends on the strides of '{source.names[i]}'; "
                "export it with contiguous inputs"
            )
    description, _, homes = describe(Variants(only, (), {frozenset(): only}))
    library = _prepared_if_possible(only.built, source.state, options)
    state = [home.view(spec, NUMPY) for home, spec in zip(homes, description.state, strict=True)]
    contents_of(description, [library], state).write(directory, *description.tensors())
    return only.built.report


@stage("weights")
def deploy_decoder(name: str, max_length: int, options: Options, directory: Path) -> Report:
    """`name` is what `from_pretrained` takes."""
    try:
        model = import_transformers().AutoModelForCausalLM.from_pretrained(name)
    except Exception as error:  # Each of its readers has its own kind.
        raise CompileError(f"{name}: {first_line(error)}") from error
    try:
        description, built, weights = build_decoder(model, max_length, options)
    except (TypeError, ValueError) as error:
        raise CompileError(f"{name}: {first_line(error)}") from error
    from upraise._decoder.generation import settings_of  # Now that transformers is there.

    library = _prepared_if_possible(built, weights, options)
    description.contents(library, settings_of(model)).write(directory, *description.tensors())
    return built.report
