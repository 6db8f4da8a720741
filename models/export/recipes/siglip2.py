"""Google's SigLIP 2 base (Apache-2.0), with the ports of the hub's ONNX copy. It is too large for
the tests, and has a folder of its own so that they do not take it up."""

from pathlib import Path

from ..siglip_parts import NAMES, OUTPUTS, REPOSITORY, TOKENS, fetch_vocabulary
from ..sources import hub_file

ON_REQUEST = True
FILES = [f"siglip2/{name}" for name in NAMES]

SOURCES = {
    "config.json": "fe8b5fe6d5734360678fd71c11c21e1ea3364bd8598d34295d9206335973ffd7",
    "model.safetensors": "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
}


def export(scratch: Path) -> None:
    import torch
    from transformers import SiglipModel

    from ..torch_graphs import Adapted, write_graph

    for name, sha256 in SOURCES.items():
        hub_file(scratch, *REPOSITORY, name, sha256)
    fetch_vocabulary(scratch, scratch / FILES[2])
    network = SiglipModel.from_pretrained(scratch, attn_implementation="eager")

    def write(half: torch.nn.Module, file: str, port: str, example: torch.Tensor) -> None:
        adapted = Adapted(half, lambda values: half(values).to_tuple()[:2])
        axes = {name: {0: "B"} for name in [port, *OUTPUTS]}
        write_graph(adapted, scratch / file, [example, example[:1]], port, OUTPUTS, axes, 1e-2)

    torch.manual_seed(0)
    write(network.vision_model, FILES[0], "pixel_values", torch.rand(2, 3, 224, 224) * 2 - 1)
    write(network.text_model, FILES[1], "input_ids", torch.randint(1000, (2, TOKENS)))
