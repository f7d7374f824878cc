"""Work that a network does on its input before any weight has a part, done once in place of in every step."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from torch import Tensor, nn


class Fixed(nn.Module):
    """A first layer of an `nn.Sequential` that has no weights or state, and treats each row apart."""


@contextmanager
def without_fixed_layer(networks: Sequence[nn.Module]) -> Iterator[Callable[[Tensor], Tensor]]:
    """Yield the equal `networks`' fixed first layer, which they pass over meanwhile."""
    chains = [each for each in networks if isinstance(each, nn.Sequential) and isinstance(each[0], Fixed)]
    layer = chains[0][0] if chains else nn.Identity()
    for chain in chains:
        chain[0] = nn.Identity()
    try:
        yield layer
    finally:
        for chain in chains:
            chain[0] = layer
