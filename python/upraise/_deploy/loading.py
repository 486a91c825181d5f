"""upraise.load, which needs only NumPy and runs nothing that a folder names but its library."""

import contextlib
import errno
import importlib
import json
import math
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from upraise._call.arrays import numpy_dtype
from upraise._call.description import Description
from upraise._call.runtime import ELEMENTS, Library, Role, Tensors
from upraise._compiled import CompiledModel, OwnState
from upraise._decoder.decoder import Decoder, DecoderDescription
from upraise._deploy.contents import IMAGE, LIBRARY, WEIGHT, WEIGHTS, Contents
from upraise._deploy.undescribed import infer_description
from upraise._options import File

_ATTEMPTS = 4
_LACKS_WEIGHTS = "does not have the model's weights"


def _plain_weights(library: Library, stored: Sequence[Any]) -> Tensors:
    dtypes = {element: dtype for dtype, element in ELEMENTS.items()}
    wanted = [(dtypes[element], shape) for element, shape in library.ports(Role.WEIGHT)]
    sizes = [numpy_dtype(dtype).itemsize * math.prod(shape) for dtype, shape in wanted]
    if sizes != list(map(len, stored)):
        raise ValueError
    return Tensors([(*x, data.ctypes.data) for x, data in zip(wanted, stored, strict=True)], stored)


def _library(
    contents: Contents,
    outputs: Sequence[str],
    variant: dict[str, Any],
    donors: Sequence[Library] = (),
) -> Library:
    """With no donors it is model.so. Else `variant` has the entries of its code and its image."""
    code = contents.entries[variant["code"]][1].tobytes() if donors else contents.code
    images = [contents.entries[variant["image"]][1]] if donors else contents.holding(IMAGE)
    library = Library(code, outputs, name=contents.folder / (WEIGHTS if donors else LIBRARY))
    try:
        if images:
            library.restore(
                images[0].ctypes.data, len(images[0]), variant.get("weights", ()), donors
            )
        else:
            library.prepare(_plain_weights(library, contents.holding(WEIGHT)))
    except ValueError:
        raise contents.fault(_LACKS_WEIGHTS) from None
    return library


def _model(contents: Contents, stored: dict[str, Any]) -> CompiledModel:
    description, libraries = Description.from_json(stored), list[Library]()
    for form, variant in zip(description.variants, stored["variants"], strict=True):
        libraries.append(_library(contents, form.interface.results, variant, libraries))
    state = [
        OwnState(contents.entries[entry][1].copy().view(numpy_dtype(x.dtype)).reshape(x.shape))
        for x, entry in zip(description.state, stored["values"], strict=True)
    ]
    return CompiledModel(description, libraries, state)


def _restore(contents: Contents) -> CompiledModel | Decoder:
    try:
        stored = contents.description() or infer_description(contents)
        if stored["kind"] == "model":
            return _model(contents, stored)
        decoder = DecoderDescription.from_json(stored)
        return Decoder(decoder, _library(contents, [decoder.dtype], {}))
    except (LookupError, TypeError, json.JSONDecodeError, zlib.error) as error:
        raise contents.fault("has a malformed description") from error


def _read(folder: Path) -> Contents:
    if not folder.is_dir():
        if not folder.exists():
            raise FileNotFoundError(errno.ENOENT, "There is no such folder", str(folder))
        why = f"A saved model is a folder with {LIBRARY} and {WEIGHTS}, but this is a file"
        raise NotADirectoryError(errno.ENOTDIR, why, str(folder))
    # A save may come between the two files.
    for _ in range(_ATTEMPTS - 1):
        with contextlib.suppress(FileNotFoundError, ValueError):
            return Contents.read(folder)
    return Contents.read(folder)


def load(folder: File) -> Any:
    """The `CompiledModel` or the `Decoder` that `save` or `python -m upraise compile` has written.

    The folder holds native code, so load only one that you trust. It may be deleted afterwards.

    Raises:
        OSError: If one of its files cannot be read.
        ValueError: If one is damaged, belongs to another model, or is from a later release.
        RuntimeError: If this CPU cannot run the model.
    """
    return _restore(_read(Path(os.path.expanduser(folder))))


def unpickle(code: bytes, weights: bytes, modules: Sequence[str]) -> CompiledModel | Decoder:
    """Stored pickles name this function, so it must stay where it is."""
    for module in modules:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    return _restore(Contents.parse(code, weights, Path("<pickle>")))
