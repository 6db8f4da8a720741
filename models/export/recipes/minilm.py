"""Sentence Transformers' multilingual MiniLM (Apache-2.0), in 8 bits and with the ports of the
hub's ONNX copy."""

from pathlib import Path

from ..sources import hub_file
from ..text_cases import write_cases

FILES = [
    "multilingual-minilm-export.onnx",
    "multilingual-minilm-export.spm",
    "multilingual-minilm-cases.json",
]

REPOSITORY = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
SOURCES = {
    "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
}
TOKENS = 128


def export(scratch: Path) -> None:
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from transformers import BertModel, PreTrainedTokenizerFast

    from ..torch_graphs import Adapted, trace

    for name, sha256 in SOURCES.items():
        hub_file(scratch, *REPOSITORY, name, sha256)
    (scratch / "sentencepiece.bpe.model").rename(scratch / FILES[1])
    network = BertModel.from_pretrained(scratch, attn_implementation="eager")
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(scratch / "tokenizer.json"))

    def answer(text: str) -> dict[str, object]:
        ids = tokenizer(text, truncation=True, max_length=TOKENS)["input_ids"]
        with torch.no_grad():
            mean = network(torch.tensor([ids])).last_hidden_state[0].mean(dim=0)
        return {"ids": ids, "embedding": (mean / mean.norm()).tolist()}

    write_cases(scratch / FILES[2], answer)

    # The table of words is four fifths of the weights, so all that follows is quicker once it is
    # small.
    table = network.embeddings.word_embeddings.weight.detach()
    steps = table.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / 127
    words = table.div_(steps).round_().to(torch.int8)
    del network.embeddings.word_embeddings

    def run(ids: torch.Tensor, mask: torch.Tensor, segments: torch.Tensor) -> object:
        states = network.embeddings(inputs_embeds=words[ids] * steps[ids], token_type_ids=segments)
        penalties = (1.0 - mask[:, None, None, :]) * -1e4
        return network.encoder(states, attention_mask=penalties).last_hidden_state

    ids = torch.arange(5, 15).reshape(2, 5)
    inputs = {
        "input_ids": ids,
        "attention_mask": torch.ones_like(ids),
        "token_type_ids": torch.zeros_like(ids),
    }
    axes = {name: {0: "B", 1: "L"} for name in [*inputs, "last_hidden_state"]}
    trace(Adapted(network, run), scratch / "whole.onnx", inputs, ["last_hidden_state"], axes)
    quantize_dynamic(
        scratch / "whole.onnx",
        scratch / FILES[0],
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        weight_type=QuantType.QUInt8,
    )
