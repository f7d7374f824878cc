"""Runs a minute of the LeNet beside ordinary PyTorch, in float32.

It trains case A on CWRU at 0 hp, at both fault sizes, with 150 samples, so that every batch is full.
"""

import tempfile
from functools import partial
from pathlib import Path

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

from bearingtwin.studies.sim_to_real.design import design
from bearingtwin.studies.sim_to_real.settings import Mix
from bearingtwin.studies.sim_to_real.training import train_sim_to_real as train
from bearingtwin.training.inputs.computing import read_rows, write_inputs

STUDY, SAMPLES, INPUT = SETTINGS.sim_to_real, 150, "envelope_features"
CLASSES, TRAINING = list(STUDY.samples_per_class), STUDY.training
FLOP_A_SAMPLE = 2 * (2 * 81 * 25 * 128 + 3 * (4 * 1152 * 256 + 256 * 512 + 512 * 4))


def ours(folder, tasks, tests, device, seed):
    mixes = {task: (tables, Mix({"real": SAMPLES}, None)) for task, tables in tasks.items()}
    train(folder, mixes, seed, CLASSES, INPUT, TRAINING, STUDY.lenet, device)
    return our_predictions(folder, tasks, tests)


def eager(tuned, tasks, tests, device, seed):
    """`tuned` adds the two usual switches: channels last in memory, and fused Adam."""
    predictors = []
    for tables, test in zip(tasks.values(), tests, strict=True):
        inputs, unseen = (
            torch.tensor(read_rows(path)[:, 0], device=device) for path in (tables["real"], test)
        )
        labels, subset = labels_of(tables["real"], CLASSES).to(device), torch.randperm(len(inputs))[:SAMPLES]
        mean, sd = inputs[subset].mean(0), inputs[subset].std(0)
        inputs, network = (inputs - mean) / sd, plain.LeNet(len(CLASSES), STUDY.lenet).to(device)
        if tuned:
            network.to(memory_format=torch.channels_last)
        optimiser = torch.optim.Adam(network.parameters(), TRAINING.learning_rate, fused=tuned or None)
        for _ in range(TRAINING.steps):
            rows = subset[torch.randperm(SAMPLES)[: TRAINING.batch_size]]
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(inputs[rows]), labels[rows]).backward()
            optimiser.step()
        predictors.append(partial(network.eval(), (unseen - mean) / sd))
    return (predictor().argmax(1).cpu().numpy() for predictor in predictors)


def main(folder, device):
    study = design(STUDY, RIGS)

    def features(name):
        path = folder / f"features_{name}.parquet"
        write_inputs(path, cut(study, name, folder), study.cuts[name].recordings, INPUT, labelled=True)
        return path

    chosen = [task for task in study.tasks if set(task.train) == {"real"}]
    tasks = {task.name: {"real": features(task.train["real"])} for task in chosen}
    tests = [features(task.test) for task in chosen]
    contenders = {
        "bearingtwin": partial(ours, folder, tasks, tests, device),
        "plain PyTorch": partial(eager, False, tasks, tests, device),
        "tuned PyTorch": partial(eager, True, tasks, tests, device),
    }
    runs_a_second = race(contenders, [labels_of(test, CLASSES) for test in tests], seeds=5)
    print_share_of_peak(runs_a_second * FLOP_A_SAMPLE * TRAINING.batch_size * TRAINING.steps)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), chosen_device(__doc__))
