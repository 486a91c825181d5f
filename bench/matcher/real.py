"""torch-mlir's linalg for two real models. Their weights play no part, so they are random."""

from pathlib import Path


def _export(name: str) -> str:
    import torch
    from torch_mlir import fx

    from models import zoo

    model = zoo.RESNET50 if name == "ResNet-50" else zoo.BERT
    module = model.build(False)
    weights = dict(module.named_parameters()) | dict(module.named_buffers())
    # As arguments, the weights stay out of the text.
    outer = torch.nn.Module()
    outer.forward = lambda given, inputs: torch.func.functional_call(module, given, inputs)
    with torch.no_grad():
        program = torch.export.export(outer, (weights, tuple(model.make_inputs())))
    return str(fx.export_and_import(program, output_type="linalg-on-tensors"))


def model_files(directory: Path) -> dict[str, Path]:
    files = {name: directory / f"{name}.mlir" for name in ("BERT-base", "ResNet-50")}
    for name, path in files.items():
        if not path.exists():
            partial = path.with_suffix(".part")
            partial.write_text(_export(name))
            partial.rename(path)
    return files
