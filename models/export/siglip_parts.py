"""What the two recipes with the ports of SigLIP 2 share."""

from pathlib import Path

from .sources import hub_file

REPOSITORY = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
NAMES = [
    "siglip2-base-vision-export.onnx",
    "siglip2-base-text-export.onnx",
    "siglip2-base-text-export.spm",
]
OUTPUTS = ["last_hidden_state", "pooler_output"]
TOKENS = 64


def fetch_vocabulary(scratch: Path, target: Path) -> None:
    sha256 = "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"
    hub_file(scratch, *REPOSITORY, "tokenizer.model", sha256).rename(target)
