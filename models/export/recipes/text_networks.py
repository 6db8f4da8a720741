"""The planner's two networks (Apache-2.0) as the hub has them, and what transformers makes of some
pairs with the reranker. The embedder's cases are those of the recipe `minilm`."""

from pathlib import Path

from ..sources import hub_file
from ..text_cases import write_pair_cases
from . import minilm

FILES = [
    "multilingual-minilm-l12.safetensors",
    "mmarco-minilm-l12.safetensors",
    "multilingual-minilm.spm",
    "mmarco-minilm-cases.json",
]

REPOSITORY = (
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "1427fd652930e4ba29e8149678df786c240d8825",
)
SOURCES = {
    "config.json": "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77",
    "model.safetensors": "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    "tokenizer.json": "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
}
TOKENS = 256


def export(scratch: Path) -> None:
    import torch
    from transformers import PreTrainedTokenizerFast, XLMRobertaForSequenceClassification

    weights = "model.safetensors"
    hub_file(scratch, *minilm.REPOSITORY, weights, minilm.SOURCES[weights]).rename(
        scratch / FILES[0]
    )
    for name, sha256 in SOURCES.items():
        hub_file(scratch, *REPOSITORY, name, sha256)
    network = XLMRobertaForSequenceClassification.from_pretrained(scratch)
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(scratch / "tokenizer.json"))

    def answer(query: str, passage: str) -> dict[str, object]:
        # As lists, or an empty passage would be taken for none.
        (ids,) = tokenizer([query], [passage], truncation=True, max_length=TOKENS)["input_ids"]
        with torch.no_grad():
            return {"ids": ids, "logit": network(torch.tensor([ids])).logits.item()}

    write_pair_cases(scratch / FILES[3], answer)
    (scratch / weights).rename(scratch / FILES[1])
    (scratch / "sentencepiece.bpe.model").rename(scratch / FILES[2])
