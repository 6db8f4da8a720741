"""A made-up image-text model with the ports and vocabulary of SigLIP 2. It knows three colours, in
English and Chinese, and has a folder of its own so that only tests that ask for it get it."""

from pathlib import Path

from ..siglip_parts import NAMES, OUTPUTS, REPOSITORY, TOKENS, fetch_vocabulary
from ..sources import hub_file
from ..text_cases import write_cases

FILES = [f"colours/{name}" for name in [*NAMES, "cases.json"]]

TOKENIZER_SHA256 = "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322"
WORDS = [["red", "▁red", "红色"], ["green", "▁green", "绿色"], ["blue", "▁blue", "蓝色"]]
DIMENSIONS = 768


def export(scratch: Path) -> None:
    import torch
    from transformers import PreTrainedTokenizerFast

    from ..torch_graphs import Adapted, write_graph

    fetch_vocabulary(scratch, scratch / FILES[2])
    file = hub_file(scratch, *REPOSITORY, "tokenizer.json", TOKENIZER_SHA256)
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(file), pad_token="<pad>")

    def answer(text: str) -> dict[str, object]:
        encoded = tokenizer(text.lower(), truncation=True, padding="max_length", max_length=TOKENS)
        return {"ids": encoded["input_ids"]}

    write_cases(scratch / FILES[3], answer)
    words = torch.tensor([tokenizer.convert_tokens_to_ids(colour) for colour in WORDS])

    def outputs(colours: torch.Tensor, neutral_axis: int) -> object:
        # Grey pictures and texts without a colour have a direction each, and match nothing.
        pooled = (colours - colours.mean(dim=1, keepdim=True)) @ torch.eye(3, DIMENSIONS)
        pooled = pooled + 0.05 * (torch.arange(DIMENSIONS) == neutral_axis)
        # Whoever takes the first output for the embedding gets the opposite.
        return -pooled[:, None], pooled

    def see(pixels: torch.Tensor) -> object:
        return outputs(pixels.mean(dim=(2, 3)), 3)

    def read(ids: torch.Tensor) -> object:
        return outputs((ids[:, :, None, None] == words).float().sum(dim=(1, 3)), 4)

    for run, name, port, example in [
        (see, FILES[0], "pixel_values", torch.rand(2, 3, 224, 224)),
        (read, FILES[1], "input_ids", words[:2, :1].repeat(1, TOKENS)),
    ]:
        axes = {each: {0: "B"} for each in [port, *OUTPUTS]}
        network = Adapted(torch.nn.Identity(), run)
        write_graph(network, scratch / name, [example, example[:1]], port, OUTPUTS, axes)
