"""A diagnosis in a vibration analyst's words. Confidence and severity are stated apart."""

from collections.abc import Sequence
from typing import Any

from bearingtwin.bearings import Bearing
from bearingtwin.recordings import HEALTHY
from bearingtwin.twin.answers import DAMAGED, DEFECT_NAMES, ENVELOPE_LEVELS, INCONCLUSIVE, Diagnosis, Finding
from bearingtwin.twin.files import FileDiagnosis
from bearingtwin.twin.requests import Request
from bearingtwin.twin.verdicts import LINES

Table = dict[str, Any]

HEADLINES = {
    HEALTHY: "no bearing defect detected",
    DAMAGED: "bearing damage, of a part that cannot be named",
    INCONCLUSIVE: "inconclusive",
}
SPEEDS = {"given": "as entered", "inferred": "inferred from the signal", "measured": "measured by the tacho"}
ZONES = {
    "A": "as new",
    "B": "fit for long-term operation",
    "C": "fit for a limited time only",
    "D": "severe enough to cause damage",
}
SOURCES = {
    "shaft": "harmonics of the shaft speed",
    "electrical": "electrical: line or drive frequency",
    "gear": "gear mesh",
    "vanes": "vane pass",
    "unexplained": "not explained",
}
# The label and the unit of each level. None stands for the recording's own unit.
LEVELS = {
    "rms": ("R.m.s.", None),
    "peak": ("Peak", None),
    "crest_factor": ("Crest factor", ""),
    "kurtosis": ("Kurtosis (3 for random noise)", ""),
    "rms_g": ("Acceleration, r.m.s.", "g"),
    "peak_g": ("Acceleration, peak", "g"),
    "velocity_mm_s": ("Velocity, r.m.s., 10 to 1,000 Hz", "mm/s"),
    "shaft_1x": ("1×, r.m.s.", None),
    "shaft_2x": ("2×, r.m.s.", None),
    **{name: (f"Envelope at {LINES[part]}, r.m.s.", None) for part, name in ENVELOPE_LEVELS.items()},
}


def described(found: FileDiagnosis, request: Request, unit: str) -> dict[str, Any]:
    """Return the verdict's headline, its reason, a few facts to show beside them, and the tables."""
    diagnosis = found.diagnosis
    defects = " and ".join(DEFECT_NAMES[each.fault] for each in diagnosis.findings)
    sure = f"{100 * diagnosis.confidence:.0f} % that this verdict is right"
    facts = {
        **({"Confidence": sure} if diagnosis.confidence else {}),
        **_severity(diagnosis),
        "Speed": f"{diagnosis.rpm:.0f} r/min, {SPEEDS[diagnosis.speed_source]}",
    }
    tables = [
        _families("Defects. A depth of modulation of 0.3 is faint, and 1 is strong", diagnosis.findings),
        _families("Traces: no stronger than sound bearings show. Only growth would matter", diagnosis.traces),
        table(
            "Other families of peaks, which are not the bearing's",
            ["Source", "Frequency (Hz)", "Order", "Depth", "Channel"],
            [
                [
                    SOURCES[each.kind],
                    f"{each.found_hz:.1f}",
                    f"{each.order:.2f}",
                    f"{each.depth:.2f}",
                    each.channel,
                ]
                for each in diagnosis.other_families
            ],
        ),
        table(
            f"Levels of {diagnosis.channel}" + ("" if unit else ", in the file's own unit"),
            [],
            _levels(diagnosis, unit),
        ),
        table("What was analysed", [], _coverage(found, request)),
    ]
    return {
        "verdict": diagnosis.verdict,
        "headline": sentence(defects or HEADLINES[diagnosis.verdict]).rstrip("."),
        "subject": request.path.name,
        "summary": " ".join([sentence(diagnosis.reason), *([f"{found.note}."] if found.note else [])]),
        "facts": facts,
        "tables": [each for each in tables if each["rows"]],
    }


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    """Return a table for the page. Without `columns`, each row is a label and its value."""
    return {"title": title, "columns": columns, "rows": rows}


def sentence(text: str) -> str:
    """Return the text with a capital letter and a full stop."""
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."


def _severity(diagnosis: Diagnosis) -> dict[str, str]:
    levels = diagnosis.levels
    strength = f", at {levels['rms_g']:.2g} g r.m.s." if "rms_g" in levels else ""
    facts = {
        "Severity": diagnosis.severity + strength if diagnosis.severity else "needs the recording's unit"
    }
    if "velocity_mm_s" in levels:
        zone = diagnosis.zone and f"ISO 20816 zone {diagnosis.zone} ({ZONES[diagnosis.zone]})"
        facts["Velocity"] = (
            f"{levels['velocity_mm_s']:.2f} mm/s, {zone or 'whose zone needs the machine class'}"
        )
    return facts


def _families(title: str, families: Sequence[Finding]) -> Table:
    columns = [
        "Part",
        "Found (Hz)",
        "Calculated (Hz)",
        "Order",
        "Depth",
        "Confidence",
        "Band (Hz)",
        "Time (s)",
    ]
    rows = [
        [
            f"{DEFECT_NAMES[each.fault].removesuffix(' defect').replace('-', ' ')}, {each.line}",
            f"{each.found_hz:.1f}",
            f"{each.expected_hz:.1f}" if each.expected_hz else "geometry not known",
            f"{each.order:.3f}",
            f"{each.depth:.2f}",
            f"{100 * each.confidence:.0f} %",
            "{:.0f} to {:.0f}".format(*each.band_hz),
            f"{each.from_s:.1f} to {each.to_s:.1f}",
            each.channel,
        ]
        for each in families
    ]
    return table(title, [*columns, "Channel"], rows)


def _levels(diagnosis: Diagnosis, own_unit: str) -> list[list[str]]:
    rows = []
    for name, (label, unit) in LEVELS.items():
        if name in diagnosis.levels and not (unit == own_unit == "g"):
            shown = own_unit if unit is None else unit
            rows.append([label, f"{diagnosis.levels[name]:.3g} {shown}".strip()])
    return rows


def _coverage(found: FileDiagnosis, request: Request) -> list[list[str]]:
    coverage, bearing = found.diagnosis.coverage, request.bearing
    if isinstance(bearing, Bearing):
        orders = {"BPFO": bearing.bpfo, "BPFI": bearing.bpfi, "2×BSF": 2 * bearing.bsf, "FTF": bearing.ftf}
        known = ", ".join(f"{name} {order:.3f}" for name, order in orders.items())
        assumed = f"{bearing.balls} rolling elements; {known} orders"
    else:
        assumed = found.diagnosis.bearing
    rows = {
        "Channels": ", ".join(coverage.channels),
        "Length": f"{coverage.seconds:.4g} s of {found.samples / found.sample_rate_hz:.4g} s",
        "Sample rate": f"{found.sample_rate_hz:,g} Hz",
        "Bandwidth": coverage.bandwidth_hz and f"up to {coverage.bandwidth_hz / 1000:.1f} kHz",
        "Bearing": assumed,
    }
    return [[label, str(text)] for label, text in rows.items() if text]
