"""The planner's two networks (Apache-2.0) as the hub has them, and what transformers makes of some
pairs with the entailment model. The embedder's cases are those of the recipe `minilm`."""

from pathlib import Path

from ..sources import hub_file
from ..text_cases import write_pair_cases
from . import minilm

FILES = [
    "multilingual-minilm-l12.safetensors",
    "multilingual-minilm.spm",
    "nli-minilm-l6.safetensors",
    "nli-minilm-tokenizer.json",
    "nli-minilm-cases.json",
]

REPOSITORY = ("cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d")
SOURCES = {
    "config.json": "8b0e41caff7567c0f53e6983f35591c3dec59507c9173ab125c5823394fb57f3",
    "model.safetensors": "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
    "tokenizer.json": "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6",
}
TOKENS = 192
MARKS = 4


def export(scratch: Path) -> None:
    import torch
    from transformers import PreTrainedTokenizerFast, RobertaForSequenceClassification

    for name, ours in (("model.safetensors", FILES[0]), ("sentencepiece.bpe.model", FILES[1])):
        hub_file(scratch, *minilm.REPOSITORY, name, minilm.SOURCES[name]).rename(scratch / ours)
    for name, sha256 in SOURCES.items():
        hub_file(scratch, *REPOSITORY, name, sha256)
    network = RobertaForSequenceClassification.from_pretrained(scratch)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(scratch / "tokenizer.json"), split_special_tokens=True
    )

    def answer(premise: str, hypothesis: str) -> dict[str, object]:
        cut = "only_first"
        # transformers will not cut a text to nothing.
        if len(tokenizer.tokenize(hypothesis)) >= TOKENS - MARKS:
            premise, cut = "", "only_second"
        # As lists, or an empty hypothesis would be taken for none.
        (ids,) = tokenizer([premise], [hypothesis], truncation=cut, max_length=TOKENS)["input_ids"]
        with torch.no_grad():
            (shares,) = network(torch.tensor([ids])).logits.log_softmax(-1).tolist()
        return {"ids": ids, **{network.config.id2label[i]: x for i, x in enumerate(shares)}}

    write_pair_cases(scratch / FILES[4], answer)
    (scratch / "model.safetensors").rename(scratch / FILES[2])
    (scratch / "tokenizer.json").rename(scratch / FILES[3])
