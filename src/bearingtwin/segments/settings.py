"""How recordings are cut."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from bearingtwin.recordings import Recording
from bearingtwin.schema import Settings


def _spaced(given: Any) -> Any:
    return re.sub(r"[\s_-]+", " ", given.lower()) if isinstance(given, str) else given


Split = Annotated[Literal["in time", "by bearing"], BeforeValidator(_spaced)]


class Windowing(Settings):
    """How long windows are, and how recordings are split into a training and a test side first."""

    samples: int = Field(ge=256, le=2**17)
    sample_rate_hz: float = Field(ge=1000, le=200_000)
    train_share: float = Field(gt=0, lt=1)
    split: Split | None = None  # None is by bearing for each class that has two, and in time for the others


# Windows for each class, or a total that is spread over the recordings without a look at their labels.
Counts = dict[str, int] | int
# From where to where a recording is used, from 0 to 1. The pieces of a series count as one recording.
Span = tuple[float, float]


@dataclass(frozen=True)
class Cut:
    """One side of the split of some recordings. Where `counts` is a total, the table gets no labels."""

    recordings: tuple[Recording, ...]
    windowing: Windowing
    side: str  # "train", "test", or "whole" for recordings that are never tested on
    counts: Counts
    spans: Mapping[str, Span] | None = None  # by recording's id, where they are not simply those of the side
    snr_db: float | None = None  # white noise is added to each window at this ratio of their powers
