"""Replays a training step on a GPU, where launching its many small kernels takes longer than running them."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

import torch
from torch import Tensor

T = TypeVar("T")


def replayed(update: Callable[[Tensor], T], steps: Tensor) -> Iterator[T]:
    """Yield `update` of each of `steps` in turn, as a CUDA graph. Each result overwrites the last.

    `update` must run the same operations in every step, and never wait for the GPU.
    """
    step, graph, stream = steps[0].clone(), torch.cuda.CUDAGraph(), _stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        values = update(step)  # also sets up the libraries, which cannot be recorded
    torch.cuda.current_stream().wait_stream(stream)
    yield values
    with torch.cuda.graph(graph, stream=stream):
        values = update(step)
    for _ in range(len(steps) - 1):
        step += 1
        graph.replay()
        yield values


@cache
def _stream() -> torch.cuda.Stream:
    """cuBLAS keeps a workspace for each stream, so all runs share one."""
    return torch.cuda.Stream()
