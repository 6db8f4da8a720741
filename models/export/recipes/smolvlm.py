"""Hugging Face's SmolVLM 256M (Apache-2.0) for llama.cpp, in 8 bits: a Llama, and its projector."""

import json
import re
from pathlib import Path
from typing import Any

from ..sources import hub_file

FILES = ["SmolVLM-256M-export.gguf", "mmproj-SmolVLM-256M-export.gguf"]

REPOSITORY = "HuggingFaceTB/SmolVLM-256M-Instruct", "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"
SOURCES = {
    "config.json": "b70fb4bfde88df9eeebc9d8ff523733b8bf70d6c9b06c610325960e06ae9db52",
    "model.safetensors": "74dea5904032e5ae99a2e0eef5179e6ac0f1dedc3ab0c7c2a5d4d387c843203e",
    "tokenizer.json": "5ece781dc8d2b2f3e2f289ca0ae50b17cfc27dd27bfe7971bb8241e0b964331a",
    "tokenizer_config.json": "8a68fb58021bc3df79d70f3d5fa79d2e709083872be1f6965cc9bcd12f3ba66a",
}


def add_tensors(writer: Any, tensors: dict[str, Any], names: Any) -> None:
    """Adds those that have a name in GGUF, and finishes the file."""
    import gguf

    for source, tensor in tensors.items():
        name = names.get_name(source, try_suffixes=(".weight", ".bias"))
        if name is None:
            continue
        values = tensor.float().numpy()
        if values.ndim == 2 and "position" not in name:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
        else:
            writer.add_tensor(name, values)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_vocabulary(writer: Any, scratch: Path) -> None:
    import gguf

    tokenizer = json.loads((scratch / "tokenizer.json").read_bytes())
    settings = json.loads((scratch / "tokenizer_config.json").read_bytes())
    marks = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | marks
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in marks else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(ids[settings["bos_token"]])
    writer.add_eos_token_id(ids[settings["eos_token"]])
    writer.add_add_bos_token(False)  # The template has it.
    writer.add_chat_template(settings["chat_template"])


def write_llama(scratch: Path, config: dict[str, Any], weights: dict[str, Any]) -> None:
    import gguf

    writer = gguf.GGUFWriter(scratch / FILES[0], "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    add_vocabulary(writer, scratch)

    tensors = {}
    for name, tensor in weights.items():
        if re.search(r"text_model.*[qk]_proj", name):
            # transformers rotates one half of a head against the other, and llama.cpp neighbours.
            halves = tensor.unflatten(0, (-1, 2, config["head_dim"] // 2))
            tensor = halves.transpose(1, 2).flatten(0, 2)
        tensors[name.replace("text_model.", "")] = tensor
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    add_tensors(writer, tensors, names)


def write_projector(scratch: Path, config: dict[str, Any], weights: dict[str, Any]) -> None:
    import gguf

    vision = config["vision_config"]
    writer = gguf.GGUFWriter(scratch / FILES[1], "clip")
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type("idefics3")
    # With no `preproc_image_size`, a picture is encoded once and whole, not also as up to 16 tiles.
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])
    add_tensors(writer, weights, names)


def export(scratch: Path) -> None:
    from safetensors.torch import load_file

    for name, sha256 in SOURCES.items():
        hub_file(scratch, *REPOSITORY, name, sha256)
    config = json.loads((scratch / "config.json").read_bytes())
    weights = load_file(scratch / "model.safetensors")
    write_llama(scratch, config["text_config"], weights)
    write_projector(scratch, config, weights)
