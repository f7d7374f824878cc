"""Replays a training step on a GPU, where launching its many small kernels takes longer than running them."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache

import torch
from torch import Tensor

Batch = tuple[Tensor, ...]
Values = Mapping[str, Tensor]


def replayed(
    update: Callable[[Batch], Values], batches: Iterator[Batch], device: torch.device
) -> Iterator[Values]:
    """`update` on each batch in turn, as a CUDA graph. Each result overwrites the last.

    `update` must run the same operations on every batch, and never wait for the GPU.
    """
    held = tuple(part.to(device, copy=True) for part in next(batches))
    graph, stream = torch.cuda.CUDAGraph(), _stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        values = update(held)  # also sets up the libraries, which cannot be recorded
    torch.cuda.current_stream().wait_stream(stream)
    yield values
    with torch.cuda.graph(graph, stream=stream):
        values = update(held)
    for batch in batches:
        for place, part in zip(held, batch, strict=True):
            place.copy_(part)
        graph.replay()
        yield values


@cache
def _stream() -> torch.cuda.Stream:
    """cuBLAS keeps a workspace for each stream, so all runs share one."""
    return torch.cuda.Stream()
