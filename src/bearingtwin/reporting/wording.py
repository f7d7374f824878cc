"""What the report says of each study, figure and term. None of it may depend on a run's data or settings."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class About(NamedTuple):
    """The heading of a study or a target, and what it does in one sentence."""

    title: str
    purpose: str


ABOUT = {
    "cross_rig": About(
        "Adapting from one rig to another",
        "A network learns bearing faults from a labelled source, and is tested on a target whose labels it "
        "never sees.",
    ),
    "sim_to_real": About(
        "Training with simulated samples",
        "A network learns bearing faults from samples of a rig, of its simulated twin or of both, and is "
        "tested on that rig.",
    ),
    "twin": About(
        "Learning from a simulated twin",
        "A network learns bearing faults from simulations of a target rig's bearing, and is tested on that "
        "rig, whose labels it does not train on.",
    ),
    "benchmark": About(
        "Benchmark of adaptation methods",
        "In each suite of tasks, a network learns bearing faults from a labelled source, and is tested on a "
        "target whose labels it never sees.",
    ),
    "validate": About(
        "The simulator beside rigs",
        "The level, impulsiveness and envelope spectrum of each rig are compared with its simulated twin's.",
    ),
    "tune": About(
        "Search for hyperparameters",
        "A particle swarm searches the settings of the network that learns from simulated samples. It never "
        "sees the test windows.",
    ),
    "detector": About(
        "Building the fault detector",
        "The detector with which bearingtwin diagnoses a recording is trained anew, on simulations alone.",
    ),
    "diagnosis": About(
        "The diagnosis on labelled recordings",
        "Each recording is diagnosed with the detector that bearingtwin ships, and the verdict is compared "
        "with its label.",
    ),
}

_CONFUSION = (
    "Confusion matrices. Each row is a true class, and gives the per cent of its test windows that got each "
    "prediction. A perfect result has 100 along the diagonal."
)
_BAND = " Lines are means over seeds, and bands are 95 % intervals where there are two seeds or more."
_SIGNALS = (
    "The vibration of a healthy bearing and of each fault, and its envelope spectrum, which shows how often "
    "impacts repeat. Vertical lines mark the defect frequencies that the bearing's geometry predicts: "
    "BPFI for the inner race, BPFO for the outer race, and 2×BSF for a ball."
)
# By the name of a figure's file, in the order in which they are shown.
CAPTIONS = {
    "cross_rig": {
        "figure5": "Each method's accuracy on each task, as the mean over seeds. The table of accuracy by "
        "task gives the tasks' numbers.",
        "confusion": _CONFUSION,
        "curves": "The losses during training, and the weights that a method gives the classes, if any.",
    },
    "sim_to_real": {
        "figure9": "Accuracy when the network learns from samples of the rig alone." + _BAND,
        "figure10": "Accuracy when it learns from no sample of the rig." + _BAND,
        "figure11": "Accuracy as samples of the rig are added to a fixed number from the twin." + _BAND,
        "figure12": "Accuracy as samples of the twin are added to a fixed number from the rig." + _BAND,
        "calibration": "Controls for the calibration, which scales added samples to the levels of the rig's: "
        "the same samples without it, and noise in their place." + _BAND,
        "confusion": _CONFUSION,
    },
    "twin": {
        "accuracy": "Each method's accuracy in each suite. A mark is one task, and a dash the suite's mean.",
        "confusion": _CONFUSION,
    },
    "simulator": {
        "comparison": "Each rig beside its simulated twin. A mark is one recording: its r.m.s. level, its "
        "kurtosis, and the height of the defect's peak. In the envelope spectra, the rig points up and the "
        "twin down, and vertical lines mark the defect's frequency and its harmonics.",
        "figure5": f"The simulator beside a rig. {_SIGNALS}",
        "simulated": f"What the simulator gives. {_SIGNALS}",
    },
}

# Each is shown only if the page uses it: by the pattern that finds it, its name and its meaning.
_TERMS = {
    r"\bwindow": ("Window", "A short stretch of a recording, which the network classifies on its own."),
    r"\btask": ("Task", "One choice of the data to train on and the data to test on."),
    r"\bseed": (
        "Seed",
        "The start of a run's random numbers. Runs that differ only in their seed show what chance does.",
    ),
    r"\btwin": ("Twin", "A simulation of a rig's bearing."),
    r"\bdomain": ("Domain", "The source or the target."),
    r"[Bb]alanced": ("Balanced accuracy", "The mean of the classes' own accuracies."),
    r"F1": ("Macro F1", "The mean over classes of the harmonic mean of precision and recall."),
    r"H-score": ("H-score", "The harmonic mean of the accuracies on known classes and on unknown ones."),
    r"MMD|marginal": ("MMD", "Maximum mean discrepancy: a distance between two sets of features."),
    r"marginal": ("Marginal term", "The MMD between all of the source's windows and all of the target's."),
    r"conditional (part|_c)|conditional_c": (
        "Conditional term",
        "The MMD between the source's windows of one class and the target's that seem to be of that class.",
    ),
    r"IDMMD": (
        "IDMMD",
        "A weighted sum of the marginal term and each class's conditional term, with weights μ.",
    ),
    r"pseudo-label|soft label": (
        "Pseudo-labels",
        "The network's own guesses for the target's windows: hard ones name a class, and soft ones give each "
        "class a probability.",
    ),
    r"Eqs?\. \d": ("Eq.", "An equation's number in the paper that describes the method."),
    r"t-SNE": ("t-SNE", "A map in two dimensions that keeps windows with similar features close together."),
    r"[Nn]ot held out": ("Not held out", "The tested rig had a part in choosing the method or its settings."),
    r"[Nn]ot blind": ("Not blind", "The tested rig's recordings were known when the settings were chosen."),
    r"wrong part": (
        "Outcomes",
        "The tables count recordings. Damaged: a defect was found, but its part not named. Inconclusive: "
        "there was no verdict. Missed: a defect was called healthy. Wrong part: a part was named that the "
        "label lacks. False alarm: a healthy bearing was called defective.",
    ),
    r"[Bb]earing withheld": ("Bearing withheld", "The diagnosis was not told the bearing's geometry."),
    r"[Kk]urtogram": (
        "Kurtogram rule",
        "The textbook baseline: seek each defect's peaks in the envelope of the most impulsive band.",
    ),
    r"[Kk]urtosis": ("Kurtosis", "How impulsive a signal is. Gaussian noise has 3."),
}


def caption(study: str, figure: str, suites: Iterable[str] = ()) -> str:
    """Return the caption of the figure whose file has that name. A benchmark's are named after its suites."""
    if study != "benchmark":
        return CAPTIONS[study].get(figure, f"{figure.replace('_', ' ').capitalize()}.")
    if figure in suites:
        return (
            f"Accuracy in the suite “{figure.replace('_', ' ')}”. A dot is the mean over tasks and seeds, "
            "and a stroke the mean of one task. The best comes first."
        )
    suite = figure.removesuffix("_confusion").replace("_", " ")
    return f"The best method of the suite “{suite}”, and any baseline without adaptation. {_CONFUSION}"


def terms_in(text: str) -> dict[str, str]:
    """Return the meaning of each term of the field that `text` uses."""
    return dict(term for pattern, term in _TERMS.items() if re.search(pattern, text))
