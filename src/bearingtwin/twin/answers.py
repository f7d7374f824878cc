"""What a diagnosis says."""

from dataclasses import dataclass, field

from bearingtwin.signals.spectra import Floats

INCONCLUSIVE, DAMAGED = "inconclusive", "damaged"
DEFECT_NAMES = {
    "inner": "inner-race defect",
    "outer": "outer-race defect",
    "ball": "rolling-element defect",
    "cage": "cage defect",
}
SEVERITIES = ("none", "slight", "moderate", "severe")
DEFECT_LIMITS_G = (0.5, 2.0)  # the r.m.s. from which a defect is moderate, and severe; no standard sets these
# The name of the envelope's level at each part's defect frequency.
ENVELOPE_LEVELS = {
    "inner": "envelope_bpfi",
    "outer": "envelope_bpfo",
    "ball": "envelope_2bsf",
    "cage": "envelope_ftf",
}


@dataclass(frozen=True)
class Finding:
    """The family of peaks of one part of the bearing: that of a defect, or a trace of one."""

    fault: str  # inner, outer, ball or cage
    confidence: float  # that the family is this part's; it says nothing of severity
    channel: str
    line: str  # the name of the defect frequency, such as BPFO
    expected_hz: float | None  # calculated from the geometry and the speed; None if the geometry is not known
    found_hz: float
    order: float  # `found_hz` over the shaft's speed
    depth: float  # of the envelope's modulation; clear impacts give 0.5 or more
    band_hz: tuple[float, float]  # that was demodulated
    from_s: float
    to_s: float


@dataclass(frozen=True)
class OtherFamily:
    """A family of peaks that is not the bearing's."""

    kind: str  # shaft, electrical, gear, vanes or unexplained
    channel: str
    found_hz: float
    order: float
    depth: float


@dataclass(frozen=True)
class Coverage:
    """What a verdict rests on."""

    channels: tuple[str, ...] = ()
    seconds: float = 0.0  # of the longest channel, in which the machine ran
    bandwidth_hz: float = 0.0  # of the widest channel


@dataclass(frozen=True)
class EnvelopeSpectrum:
    """The evidence of the stretch that shows the verdict best, to draw."""

    band_hz: tuple[float, float]  # that was demodulated
    hertz: Floats
    depth: Floats  # of the modulation
    lines_hz: dict[str, float]  # each part's calculated frequency; empty if the geometry is not known
    shaft_hz: float
    waveform: Floats
    sample_rate_hz: float
    from_s: float


@dataclass(frozen=True)
class Diagnosis:
    """The verdict on a recording, with all that was found in it."""

    verdict: str  # healthy, inner, outer, ball, cage, damaged or inconclusive
    confidence: float  # that the verdict is right; zero for inconclusive
    reason: str
    rpm: float
    speed_source: str = "given"  # or measured, by a tacho, or inferred, from the signal
    findings: tuple[Finding, ...] = ()  # every defect, the strongest first
    traces: tuple[Finding, ...] = ()  # families that are no stronger than sound bearings show
    other_families: tuple[OtherFamily, ...] = ()
    coverage: Coverage = field(default_factory=Coverage)
    bearing: str = ""  # what was assumed of it, where its geometry is not known
    channel: str = ""  # in which the verdict is clearest
    levels: dict[str, float] = field(default_factory=dict)  # of that channel
    zone: str | None = None  # of its velocity, by ISO 20816-3
    probabilities: dict[str, float] = field(default_factory=dict)  # each on its own: they do not add up to 1
    spectrum: EnvelopeSpectrum | None = None
    severity: str | None = None  # one of SEVERITIES, from the level alone; None where the unit is not known

    @property
    def seconds(self) -> float:
        """The length that was analysed."""
        return self.coverage.seconds
