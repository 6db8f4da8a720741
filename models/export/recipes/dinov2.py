"""Meta's DINOv2 small (Apache-2.0), with the ports of the hub's ONNX copy."""

from pathlib import Path

from ..sources import hub_file

FILES = ["dinov2-small-export.onnx"]

REPOSITORY = "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SOURCES = {
    "config.json": "1809f83e3bdb1609a501a610ad4a742f4fd8ae44d72ca4aa0df52d1f2ac8628d",
    "model.safetensors": "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
}


def export(scratch: Path) -> None:
    import torch
    from transformers import Dinov2Model

    from ..torch_graphs import Adapted, write_graph

    for name, sha256 in SOURCES.items():
        hub_file(scratch, *REPOSITORY, name, sha256)
    network = Dinov2Model.from_pretrained(scratch, attn_implementation="eager")

    torch.manual_seed(0)
    examples = [torch.randn(batch, 3, 224, 224) for batch in (2, 1)]
    # The network resizes its table of positions on every run. For one size, once is enough.
    with torch.no_grad():
        tokens = network.embeddings(examples[1])
        positions = network.embeddings.interpolate_pos_encoding(tokens, 224, 224)
    network.embeddings.interpolate_pos_encoding = lambda *_: positions
    write_graph(
        Adapted(network, lambda pixels: network(pixels).last_hidden_state),
        scratch / FILES[0],
        examples,
        "pixel_values",
        ["last_hidden_state"],
        {"pixel_values": {0: "B"}, "last_hidden_state": {0: "B"}},
    )
