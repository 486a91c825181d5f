"""torch-mlir's linalg for two real models. Their weights play no part, so they are random."""

from pathlib import Path


def _export(name: str) -> str:
    from models import zoo
    from upraise._export import export

    model = zoo.RESNET50 if name == "ResNet-50" else zoo.BERT
    return export(model.build(False), model.make_inputs()).mlir


def model_files(directory: Path) -> dict[str, Path]:
    files = {name: directory / f"{name}.mlir" for name in ("BERT-base", "ResNet-50")}
    for name, path in files.items():
        if not path.exists():
            partial = path.with_suffix(".part")
            partial.write_text(_export(name))
            partial.rename(path)
    return files
