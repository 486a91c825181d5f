"""torch-mlir's linalg for two real models. Their weights play no part, so they are random."""

from pathlib import Path


def _export(name: str) -> str:
    import timm
    import torch
    import transformers

    from models.zoo import Encoder
    from upraise._export import export

    if name == "ResNet-50":
        return export(timm.create_model("resnet50").eval(), (torch.randn(1, 3, 224, 224),)).mlir
    bert = Encoder(transformers.BertModel(transformers.BertConfig())).eval()
    tokens, mask = (torch.ones(1, 128, dtype=torch.long) for _ in range(2))
    return export(bert, (tokens, mask)).mlir


def model_files(directory: Path) -> dict[str, Path]:
    files = {name: directory / f"{name}.mlir" for name in ("BERT-base", "ResNet-50")}
    for name, path in files.items():
        if not path.exists():
            partial = path.with_suffix(".part")
            partial.write_text(_export(name))
            partial.rename(path)
    return files
