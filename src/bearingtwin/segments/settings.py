"""How recordings are cut."""

from dataclasses import dataclass

from pydantic import Field

from bearingtwin.recordings import Recording
from bearingtwin.schema import Settings


class Windowing(Settings):
    samples: int = Field(ge=256, le=2**17)
    sample_rate_hz: float = Field(ge=1000, le=200_000)
    train_share: float = Field(gt=0, lt=1)


# Windows for each class, or a total that is spread over the recordings without a look at their labels.
Counts = dict[str, int] | int


@dataclass(frozen=True)
class Cut:
    """One side of the split of some recordings. Where `counts` is a total, the table gets no labels."""

    recordings: tuple[Recording, ...]
    windowing: Windowing
    side: str  # "train", "test", or "whole" for recordings that are never tested on
    counts: Counts
