"""Trains the detector's networks on simulated lessons, with the project's training loop."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from bearingtwin.signals.spectra import Floats
from bearingtwin.software import software
from bearingtwin.training.classifier import Classifier
from bearingtwin.training.engine.loop import Labelled, Run, fit
from bearingtwin.training.method import Batch, Losses, Method, Optimiser
from bearingtwin.training.networks.families import Families
from bearingtwin.training.settings import Training
from bearingtwin.twin.detector.lessons import Lessons
from bearingtwin.twin.detector.machines import STATES
from bearingtwin.twin.detector.network import Detector, read
from bearingtwin.twin.detector.orders import PARTS
from bearingtwin.twin.detector.settings import DetectorSettings

WEIGHT_DECAY = 0.1
FEATURE_NOISE = 0.04  # s.d., added in training so that no verdict hangs on a detail of the simulations
# Most simulated bearings are damaged. This makes a sound and a damaged one equally likely beforehand.
DAMAGE_WEIGHT = STATES[()] / (1 - STATES[()])
WARM_UP = 0.05  # of the steps


class Findings(Method):
    """Learns each family's kind, whether it is a defect's, and whether the bearing is damaged at all.

    A row of labels holds the kinds of a recording's families, then their defects, and last `Lessons.damaged`.
    """

    uses_target = False

    def __init__(self, example: Tensor, width: int, learning_rate: float) -> None:
        network = Families(example.shape[-1], width)
        super().__init__(Classifier(network, example, classes=2, hidden_units=0))
        self.weights, self.peak_rate = dict(network.weights), learning_rate

    def losses(self, batch: Batch) -> Losses:
        # One draw serves all families of a recording, which is far quicker and as good.
        noise = FEATURE_NOISE * torch.randn_like(batch.source[:, :1])
        family, whole = read(self.weights, batch.source + noise, torch)
        kinds, defects = batch.labels[:, :-2].chunk(2, dim=1)
        of_bearing = kinds < len(PARTS)
        severity = binary_cross_entropy_with_logits(family[..., -1], defects.float(), reduction="none")
        damaged = self.model.classify(whole).logits
        return {
            "kind": 4 * cross_entropy(family[..., :-1].flatten(0, 1), kinds.flatten()),
            "defect": 0.3 * (severity * of_bearing).sum() / of_bearing.sum().clamp(min=1),
            "damaged": binary_cross_entropy_with_logits(
                damaged, batch.labels[:, -2:].float(), pos_weight=torch.tensor(DAMAGE_WEIGHT)
            ),
        }

    def optimisers(self, learning_rate: float) -> Sequence[Optimiser]:
        self.adam = torch.optim.AdamW(self.parameters(), learning_rate, weight_decay=WEIGHT_DECAY, fused=True)
        return [self.adam]

    def update(self, batch: Batch, optimisers: Sequence[Optimiser]) -> Losses:
        progress = float(batch.progress)
        self.adam.param_groups[0]["lr"] = self.peak_rate * min((progress + 1e-3) / WARM_UP, 1 - progress)
        return super().update(batch, optimisers)


def fit_member(lessons: Lessons, width: int, training: Training, seed: int, member: int) -> dict[str, Floats]:
    """Return the weights of one of the detector's networks, after its last step."""
    inputs = torch.from_numpy(lessons.features).float()
    columns = (lessons.kinds, lessons.defects, lessons.damaged)
    labels = torch.cat([torch.from_numpy(each).long() for each in columns], dim=1)
    run = Run(
        lambda: Findings(inputs[:2], width, training.learning_rate),
        [Labelled(inputs, labels)],
        None,
        seed,
        f"detector {member}",
    )
    (fitted,) = fit([run], training, torch.device("cpu"))
    model = fitted.method.model
    weights = {name.removeprefix("weights."): each for name, each in model.network.state_dict().items()}
    weights |= {"damaged_weight": model.logits.weight.T, "damaged_bias": model.logits.bias}
    return {name: each.detach().contiguous().numpy() for name, each in weights.items()}


def write_detector(
    path: Path, lessons: Sequence[Path], settings: DetectorSettings, made_with: Mapping[str, str], omc: Path
) -> None:
    """Train every network on all lessons, and store them with their provenance and a `summary.md`.

    `made_with` holds hashes of the code, and the file `omc` the version of OpenModelica.
    """
    rows = Lessons.load(lessons)
    members = [
        fit_member(rows, settings.width, settings.training, settings.seed, member)
        for member in range(settings.members)
    ]
    provenance = {
        "data": "simulations alone",
        "settings": settings.model_dump(),
        "code": dict(made_with),
        "software": software() | {"openmodelica": omc.read_text().strip()},
    }
    Detector(members, provenance).save(path)
    machines = settings.bearings * settings.machines
    path.with_name("summary.md").write_text(
        f"## The detector\n\nThe detector learnt from {machines:,} "
        f"simulated machines around {settings.bearings} bearings, and from no real recording. "
        f"`{path.name}` holds its weights and provenance in {path.stat().st_size / 1000:.0f} kB.\n"
    )
