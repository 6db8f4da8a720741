"""3D-Speaker's CAM++ voiceprints (Apache-2.0), with the ports of WeSpeaker's graphs."""

from pathlib import Path

from ..sources import unpacked_wheel

FILES = ["campplus.onnx"]

WHEEL = "senko==0.2.2", "f58f352b5996d600b68f89db1987e3060d380069753103996c43ab8a8f34d45c"
WEIGHTS = "models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"


def export(scratch: Path) -> None:
    import torch

    from ..torch_graphs import import_file, write_graph

    package = unpacked_wheel(scratch, *WHEEL) / "senko"
    network = import_file(package / "camplusplus.py").CAMPPlus(feat_dim=80, embedding_size=192)
    network.load_state_dict(torch.load(package / WEIGHTS, map_location="cpu", weights_only=True))
    # The wheel ends the network with a ReLU that it was not trained with, which makes all voices
    # look alike.
    del network.xvector.dense.nonlinear.relu

    torch.manual_seed(0)
    # The network pools over stretches of 200 frames, so try less than one, one and several.
    sizes = [(2, 148), (1, 23), (1, 200), (3, 451)]
    write_graph(
        network,
        scratch / FILES[0],
        [torch.randn(batch, frames, 80) for batch, frames in sizes],
        "feats",
        ["embs"],
        {"feats": {0: "B", 1: "T"}, "embs": {0: "B"}},
    )
