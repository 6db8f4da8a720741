"""From PyTorch to ONNX, with a check that both compute the same."""

import importlib.util
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
import onnx
import onnxruntime
import torch

from .sources import ExportError


def import_file(file: Path) -> ModuleType:
    """Imports one file of an unpacked wheel, without its package and that package's needs."""
    spec = importlib.util.spec_from_file_location(file.stem, file)
    if spec is None or spec.loader is None:
        raise ExportError(f"{file} is no Python module")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def mend_pooling(file: Path) -> None:
    """ONNX Runtime counts what a last, short pooling window lacks as padding; PyTorch does not."""
    model = onnx.load(file)
    for node in model.graph.node:
        settings = {attribute.name: attribute for attribute in node.attribute}
        if "count_include_pad" in settings and not any(settings["pads"].ints):
            settings["count_include_pad"].i = 0
    onnx.save(model, file)


class Adapted(torch.nn.Module):
    """A network with other inputs or outputs than its own: `run` calls it."""

    def __init__(self, network: torch.nn.Module, run: Callable[..., object]) -> None:
        super().__init__()
        self.network = network
        self.run = run

    def forward(self, *values: torch.Tensor) -> object:
        return self.run(*values)


def trace(
    network: torch.nn.Module,
    file: Path,
    inputs: dict[str, torch.Tensor],
    output_names: Sequence[str],
    free_axes: dict[str, dict[int, str]],
) -> None:
    network.eval()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            str(file),
            input_names=list(inputs),
            output_names=list(output_names),
            dynamic_axes=free_axes,
            opset_version=17,
            dynamo=False,
        )


def write_graph(
    network: torch.nn.Module,
    file: Path,
    examples: Sequence[torch.Tensor],
    input_name: str,
    output_names: Sequence[str],
    free_axes: dict[str, dict[int, str]],
    tolerance: float = 1e-3,
) -> None:
    """Traces a network of one input on the first example, and checks the graph on all of them."""
    trace(network, file, {input_name: examples[0]}, output_names, free_axes)
    mend_pooling(file)

    session = onnxruntime.InferenceSession(str(file))
    for example in examples:
        with torch.no_grad():
            result = network(example)
        expected = result if isinstance(result, tuple) else (result,)
        found = session.run(None, {input_name: example.numpy()})
        for name, theirs, ours in zip(output_names, expected, found, strict=True):
            if ours.shape != theirs.shape or not np.allclose(ours, theirs.numpy(), atol=tolerance):
                raise ExportError(
                    f"{name} of {file.name} differs from PyTorch's "
                    f"for an input of shape {list(example.shape)}"
                )
