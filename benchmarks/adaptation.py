"""Runs a minute of DDC, the MMD method that skada has too, beside ordinary PyTorch and skada, in float32.

It trains tasks from CWRU at 0 hp to HIT. skada takes part after `pip install skada skorch`.
"""

import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import torch
from racing import (
    RIGS,
    SETTINGS,
    chosen_device,
    cut,
    labels_of,
    our_predictions,
    plain,
    print_share_of_peak,
    race,
)
from torch import nn

from bearingtwin.studies.cross_rig.design import design
from bearingtwin.studies.cross_rig.settings import TaskTables
from bearingtwin.studies.cross_rig.training import train_cross_rig as train
from bearingtwin.tables.windows import read_windows

CLASSES, TRAINING = SETTINGS.cross_rig.classes, SETTINGS.cross_rig.training
ADAPTATION = SETTINGS.cross_rig.adaptation.model_copy(update={"warm_up_steps": 0})  # skada has no warm-up
SIZE = TRAINING.batch_size
FLOP_A_WINDOW = 2 * (2 * 1024 * 16 * 16 + 3 * (80 * 64 + 64 * 3))


def ours(folder, tasks, tests, device, seed):
    tables = {task: TaskTables(**roles) for task, roles in tasks.items()}
    train(folder, tables, "ddc", ADAPTATION.model_dump(mode="json"), seed, CLASSES, TRAINING, device)
    return our_predictions(folder, tasks, tests)


def ordinary(loop, tasks, tests, device, seed):
    def standardised(path):
        windows = torch.tensor(read_windows(path)[:, 0], device=device)
        return (windows - windows.mean(1, keepdim=True)) / windows.std(1, keepdim=True)

    networks = []
    for tables in tasks.values():
        network, target = plain.Envelope(len(CLASSES)).to(device), standardised(tables["target"])
        loop(network, standardised(tables["source"]), labels_of(tables["source"], CLASSES).to(device), target)
        network.train().norm.momentum = 1
        with torch.no_grad():
            network(target)  # so that it normalises by the target's moments, as ours does
        networks.append(network.eval())
    return (n(standardised(test))[1].argmax(1).cpu().numpy() for n, test in zip(networks, tests, strict=True))


def eager(network, source, labels, target):
    optimiser = torch.optim.Adam(network.parameters(), TRAINING.learning_rate)
    for _ in range(TRAINING.steps):
        rows = torch.randperm(len(source))[:SIZE]
        features, logits = network(source[rows])
        both = torch.cat([features, network.flatten(target[torch.randperm(len(target))[:SIZE]])])
        squared = torch.cdist(both, both).square()
        scale = squared.detach().sum() / (2 * SIZE * (2 * SIZE - 1))
        kernel = sum((-squared / (scale * each)).exp() for each in ADAPTATION.bandwidths)
        mmd = kernel[:SIZE, :SIZE].mean() + kernel[SIZE:, SIZE:].mean() - 2 * kernel[:SIZE, SIZE:].mean()
        optimiser.zero_grad()
        (nn.functional.cross_entropy(logits, labels[rows]) + mmd).backward()
        optimiser.step()


class Interleaved(nn.Module):
    """skada's batches take from the source and the target in turn."""

    def __init__(self, network):
        super().__init__()
        self.network, self.features = network, nn.Identity()

    def forward(self, windows, sample_weight=None):
        halves = [self.network.flatten(windows[domain::2]) for domain in (0, 1)]
        return self.network.head(self.features(torch.stack(halves, 1).flatten(0, 1)))


def skada(network, source, labels, target):
    from skada.deep import DAN

    model = DAN(
        Interleaved(network),
        "features",
        optimizer=torch.optim.Adam,
        lr=TRAINING.learning_rate,
        max_epochs=TRAINING.steps // (len(source) // SIZE),  # so a few steps fewer than the others take
        batch_size=SIZE,
        train_split=None,
        device=source.device,
        verbose=0,
    )
    domains = np.r_[np.ones(len(source)), -np.ones(len(target))].astype(int)
    windows = torch.cat([source, target]).cpu().numpy()
    model.fit(windows, np.r_[labels.cpu(), [-1] * len(target)], sample_domain=domains)


def main(folder, device):
    study = design(SETTINGS.cross_rig, RIGS)
    chosen = study.tasks if device == "cuda" else study.tasks[:18]  # as many as train side by side
    tasks = {
        task.name: {role: cut(study, name, folder) for role, name in task.train.items()} for task in chosen
    }
    tests = [cut(study, task.test, folder) for task in chosen]
    contenders = {
        "bearingtwin": partial(ours, folder, tasks, tests, device),
        "plain PyTorch": partial(ordinary, eager, tasks, tests, device),
    }
    if find_spec("skada"):
        contenders["skada"] = partial(ordinary, skada, tasks, tests, device)
    runs_a_second = race(contenders, [labels_of(test, CLASSES) for test in tests], seeds=1)
    print_share_of_peak(runs_a_second * FLOP_A_WINDOW * 2 * SIZE * TRAINING.steps)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), chosen_device(__doc__))
