"""What is known of a bearing's defect frequencies: exact orders, or the ranges that they can lie in."""

from collections.abc import Sequence
from dataclasses import dataclass

from bearingtwin.bearings import Bearing

PARTS = ("inner", "outer", "ball", "cage")
Span = tuple[float, float]

# What holds for nearly all ball and roller bearings: 7 to 26 elements, of 0.08 to 0.3 pitch diameters.
ANY_BEARING: dict[str, Span] = {
    "inner": (4.3, 14.5),
    "outer": (2.5, 12.0),
    "ball": (3.1, 12.0),
    "cage": (0.35, 0.46),
}


@dataclass(frozen=True)
class Orders:
    """The lowest and highest order (multiple of the shaft speed) of each part's defect frequency."""

    spans: dict[str, Span]

    @classmethod
    def of(cls, bearings: Sequence[Bearing]) -> "Orders":
        """Return the ranges that cover all of `bearings`, or any bearing if there are none."""
        if not bearings:
            return cls(ANY_BEARING)
        each = [bearing.fault_orders | {"cage": bearing.ftf} for bearing in bearings]
        return cls({part: (min(o[part] for o in each), max(o[part] for o in each)) for part in PARTS})

    @property
    def exact(self) -> bool:
        """Whether one geometry is known."""
        return all(low == high for low, high in self.spans.values())

    @property
    def impact_orders(self) -> Span:
        """The lowest BPFO and BPFI, which set how wide a demodulated band must be."""
        return self.spans["outer"][0], self.spans["inner"][0]

    @property
    def top(self) -> float:
        """The highest order that the analysis reads: the fifth harmonic of BPFI."""
        low, high = self.spans["inner"]
        return max(33.5, 5.6 * low, 2.3 * high)
