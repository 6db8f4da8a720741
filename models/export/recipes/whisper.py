"""OpenAI's Whisper base (Apache-2.0 on the hub), in whisper.cpp's format with 8-bit weights."""

import json
import re
import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..sources import hub_file

FILES = ["ggml-base.bin"]

REPOSITORY = "openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb"
SOURCES = {
    "config.json": "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
    "model.safetensors": "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    "preprocessor_config.json": "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666",
    "vocab.json": "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9",
}

MAGIC = 0x67676D6C
MOSTLY_Q8_0 = 2007  # File type 7, in version 2 of the quantised layouts.
F32, F16, Q8_0 = 0, 1, 8
Q8_BLOCK = np.dtype([("scale", "<f2"), ("values", "i1", 32)])
HEADER = [
    "vocab_size",
    "max_source_positions",
    "d_model",
    "encoder_attention_heads",
    "encoder_layers",
    "max_target_positions",
    "d_model",
    "decoder_attention_heads",
    "decoder_layers",
    "num_mel_bins",
]
# From the names of Transformers to OpenAI's own, applied in order.
RENAMES = [
    (r"^model\.", ""),
    (r"\.layers\.", ".blocks."),
    (r"embed_positions\.weight", "positional_embedding"),
    (r"embed_tokens", "token_embedding"),
    (r"^encoder\.layer_norm", "encoder.ln_post"),
    (r"^decoder\.layer_norm", "decoder.ln"),
    (r"final_layer_norm", "mlp_ln"),
    (r"_layer_norm", "_ln"),
    (r"self_attn", "attn"),
    (r"encoder_attn", "cross_attn"),
    (r"q_proj", "query"),
    (r"k_proj", "key"),
    (r"v_proj", "value"),
    (r"out_proj", "out"),
    (r"fc1", "mlp.0"),
    (r"fc2", "mlp.2"),
]


def write_integers(file: BinaryIO, *values: int) -> None:
    file.write(struct.pack(f"<{len(values)}i", *values))


def write_vocabulary(file: BinaryIO, ids: dict[str, int]) -> None:
    # Tokens are bytes, spelt as Latin-1 where that is visible, and counted on from U+0100 if not.
    visible = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
    hidden = [byte for byte in range(256) if byte not in visible]
    byte_of = {chr(byte): byte for byte in visible}
    byte_of |= {chr(256 + index): byte for index, byte in enumerate(hidden)}

    # whisper.cpp adds the special tokens itself.
    tokens = [token for token in sorted(ids, key=ids.__getitem__) if token != "<|endoftext|>"]
    write_integers(file, len(tokens))
    for token in tokens:
        write_integers(file, len(token))
        file.write(bytes(byte_of[letter] for letter in token))


def quantised(weights: NDArray[np.float32]) -> bytes:
    groups = weights.reshape(-1, 32)
    scales = np.abs(groups).max(axis=1, keepdims=True) / 127
    blocks = np.empty(len(groups), Q8_BLOCK)
    blocks["scale"] = scales[:, 0]
    blocks["values"] = np.rint(groups / np.where(scales == 0, 1, scales))
    return blocks.tobytes()


def write_tensor(file: BinaryIO, name: str, weights: NDArray[np.float32]) -> None:
    for pattern, replacement in RENAMES:
        name = re.sub(pattern, replacement, name)
    if ".conv" in name and name.endswith("bias"):
        weights = weights.reshape(-1, 1)

    if name.endswith("weight") and weights.ndim == 2:
        kind, content = Q8_0, quantised(weights)
    elif weights.ndim == 3:
        kind, content = F16, weights.astype("<f2").tobytes()
    else:
        kind, content = F32, weights.astype("<f4").tobytes()
    write_integers(file, weights.ndim, len(name), kind, *reversed(weights.shape))
    file.write(name.encode() + content)


def export(scratch: Path) -> None:
    from safetensors.numpy import load_file

    for name, sha256 in SOURCES.items():
        hub_file(scratch, *REPOSITORY, name, sha256)
    config = json.loads((scratch / "config.json").read_bytes())
    preprocessor = json.loads((scratch / "preprocessor_config.json").read_bytes())
    filters = np.array(preprocessor["mel_filters"], "<f4")

    with (scratch / FILES[0]).open("wb") as file:
        write_integers(file, MAGIC, *(config[key] for key in HEADER), MOSTLY_Q8_0)
        write_integers(file, *filters.shape)
        file.write(filters.tobytes())
        write_vocabulary(file, json.loads((scratch / "vocab.json").read_bytes()))
        for name, weights in sorted(load_file(scratch / "model.safetensors").items()):
            write_tensor(file, name, weights)
