"""Runs a minute of the training engine, beside ordinary PyTorch and skada, on one core in float32.

    python benchmarks/training.py adaptation    needs `pip install skada skorch`
    python benchmarks/training.py lenet
    python benchmarks/training.py features

Each uses CWRU at 0 hp and HIT, with the default settings. Times are CPU seconds without imports. The ordinary
versions are in tests/plain.py, where the tests hold them equal to ours.
"""

import argparse
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import nn

from bearingtwin.data.catalogue import catalogue
from bearingtwin.data.ingest import ingest
from bearingtwin.evaluation.intervals import mean_interval
from bearingtwin.features.extraction import extract
from bearingtwin.features.table import write_features
from bearingtwin.files import WORKFLOW
from bearingtwin.segments.cutting import write_segments
from bearingtwin.studies.cross_rig import design as cross_rig_design
from bearingtwin.studies.cross_rig import training as cross_rig
from bearingtwin.studies.sim_to_real import design as sim_to_real_design
from bearingtwin.studies.sim_to_real import training as sim_to_real
from bearingtwin.tables.windows import read_inputs, read_trace
from bearingtwin.training.model import Model
from bearingtwin.training.records import model_path
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.rigs import Rigs

sys.path.append(str(WORKFLOW / "tests"))
import plain

SETTINGS = load_config([WORKFLOW / "benchmarks" / "development.yaml"]).settings
RIGS = Rigs(SETTINGS.simulated_rigs).recordings
SEEDS = range(3)


def cut(design, name, folder):
    path, chosen = folder / f"{name}.parquet", design.cuts[name]
    signals = [folder / f"{each.rig}_{each.name}.parquet" for each in chosen.recordings]
    for recording, signal in zip(chosen.recordings, signals, strict=True):
        ingest(signal, catalogue(recording.rig)[recording], Path("data"))
    write_segments(path, chosen, signals)
    return path


def labels_of(path, classes):
    return torch.tensor([classes.index(label) for label in read_trace(path)["label"].to_pylist()])


def standardised(path):
    windows = torch.tensor(read_inputs(path))
    return (windows - windows.mean(1, keepdim=True)) / windows.std(1, keepdim=True)


def race(contenders, truths, flop_a_run):
    """Each contender trains on every task for a seed, and returns a function that gives the predictions."""
    seconds, accuracies = defaultdict(float), defaultdict(list)
    for seed in SEEDS:  # They take turns, so that they meet the same load on the machine.
        for name, contender in contenders.items():
            torch.manual_seed(seed)
            started = time.process_time()
            predict = contender(seed)
            seconds[name] += time.process_time() - started
            with torch.no_grad():
                accuracies[name] += [
                    np.mean(np.equal(p, t.numpy())) for p, t in zip(predict(), truths, strict=True)
                ]
    runs, ours = len(SEEDS) * len(truths), next(iter(contenders))
    for name in contenders:
        gap = mean_interval(100 * (pd.Series(accuracies[name]) - accuracies[ours]))
        print(
            f"{name:14} {60 * runs / seconds[name]:6.1f} runs a minute, "
            f"{seconds[name] / seconds[ours]:4.1f}× our time, "
            f"accuracy {100 * np.mean(accuracies[name]):.1f} % (from ours: {gap.low:+.1f} to {gap.high:+.1f})"
        )
    matrix = torch.randn(1024, 1024)
    peak = 2 * 1024**3 / min(timed(partial(torch.mm, matrix, matrix)) for _ in range(10))
    reached = flop_a_run * runs / seconds[ours]
    print(
        f"{reached / 1e9:.0f} GFLOP/s of ordinary work: {reached / peak:.0%} of torch.mm's {peak / 1e9:.0f}"
    )


def timed(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def adaptation(folder):
    """DDC, which is the MMD method that skada has too, on six tasks."""
    from skada.deep import DAN

    settings, design = SETTINGS.cross_rig, cross_rig_design.design(SETTINGS.cross_rig, RIGS)
    training, classes, chosen = settings.training, settings.classes, design.tasks[1::5]
    adapting = settings.adaptation.model_copy(update={"warm_up_steps": 0})  # skada has no warm-up
    tasks = {
        task.name: {role: cut(design, name, folder) for role, name in task.train.items()} for task in chosen
    }
    tests = [cut(design, task.test, folder) for task in chosen]
    size, steps = training.batch_size, training.steps

    def ours(seed):
        cross_rig.train(folder, tasks, "ddc", seed, classes, training, adapting, "cpu")
        models = [Model.load(model_path(folder, task)) for task in tasks]
        return lambda: [
            m.probabilities(read_inputs(test)).argmax(1) for m, test in zip(models, tests, strict=True)
        ]

    def eager(network, source, labels, target):
        optimiser = torch.optim.Adam(network.parameters(), training.learning_rate)
        for _ in range(steps):
            rows = torch.randperm(len(source))[:size]
            features, logits = network(source[rows])
            both = torch.cat([features, network.flatten(target[torch.randperm(len(target))[:size]])])
            squared = torch.cdist(both, both).square()
            scale = squared.detach().sum() / (2 * size * (2 * size - 1))
            kernel = sum((-squared / (scale * each)).exp() for each in adapting.bandwidths)
            mmd = kernel[:size, :size].mean() + kernel[size:, size:].mean() - 2 * kernel[:size, size:].mean()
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
        # Whole epochs, so a few steps fewer than the others take.
        options = {"max_epochs": steps // (len(source) // size), "batch_size": size, "train_split": None}
        model = DAN(
            Interleaved(network),
            "features",
            optimizer=torch.optim.Adam,
            lr=training.learning_rate,
            verbose=0,
            **options,
        )
        domains = np.r_[np.ones(len(source)), -np.ones(len(target))].astype(int)
        model.fit(
            torch.cat([source, target]).numpy(), np.r_[labels, [-1] * len(target)], sample_domain=domains
        )

    def ordinary(loop, seed):
        networks = []
        for tables in tasks.values():
            network, target = plain.Envelope(len(classes)), standardised(tables["target"])
            loop(network, standardised(tables["source"]), labels_of(tables["source"], classes), target)
            network.train().norm.momentum = 1
            with torch.no_grad():
                network(target)  # so that it normalises by the target's moments, as ours does
            networks.append(network.eval())
        return lambda: [
            n(standardised(test))[1].argmax(1).numpy() for n, test in zip(networks, tests, strict=True)
        ]

    contenders = {
        "bearingtwin": ours,
        "plain PyTorch": partial(ordinary, eager),
        "skada": partial(ordinary, skada),
    }
    flop_a_window = 2 * (2 * 1024 * 16 * 16 + 3 * (80 * 64 + 64 * 3))
    race(contenders, [labels_of(test, classes) for test in tests], flop_a_window * 2 * size * steps)


def lenet(folder):
    """Case A with 150 samples, so that every batch is full, at both fault sizes."""
    settings, design = SETTINGS.sim_to_real, sim_to_real_design.design(SETTINGS.sim_to_real, RIGS)
    training, shape, classes, count = settings.training, settings.lenet, list(settings.samples_per_class), 150

    def features(name):
        path = folder / f"features_{name}.parquet"
        write_features(path, cut(design, name, folder), design.cuts[name].recordings, settings.spectrum)
        return path

    chosen = [task for task in design.tasks if set(task.train) == {"real"}]
    tasks = {task.name: {"real": features(task.train["real"])} for task in chosen}
    tests = [features(task.test) for task in chosen]

    def ours(seed):
        samples = {task: {"real": count} for task in tasks}
        sim_to_real.train(folder, tasks, samples, "lenet", seed, classes, training, shape, "cpu")
        models = [Model.load(model_path(folder, task)) for task in tasks]
        return lambda: [
            m.probabilities(read_inputs(test)).argmax(1) for m, test in zip(models, tests, strict=True)
        ]

    def eager(layout, seed):
        predictors = []
        for tables, test in zip(tasks.values(), tests, strict=True):
            inputs, labels = torch.tensor(read_inputs(tables["real"])), labels_of(tables["real"], classes)
            subset = torch.randperm(len(inputs))[:count]
            mean, sd = inputs[subset].mean(0), inputs[subset].std(0)
            inputs, network = (inputs - mean) / sd, plain.LeNet(len(classes), shape).to(memory_format=layout)
            optimiser = torch.optim.Adam(
                network.parameters(), training.learning_rate, fused=layout != torch.contiguous_format or None
            )
            for _ in range(training.steps):
                rows = subset[torch.randperm(count)[: training.batch_size]]
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(inputs[rows]), labels[rows]).backward()
                optimiser.step()
            predictors.append(partial(network.eval(), (torch.tensor(read_inputs(test)) - mean) / sd))
        return lambda: [predictor().argmax(1).numpy() for predictor in predictors]

    contenders = {
        "bearingtwin": ours,
        "plain PyTorch": partial(eager, torch.contiguous_format),
        "tuned PyTorch": partial(eager, torch.channels_last),
    }
    flop_a_sample = 2 * (2 * 81 * 25 * 128 + 3 * (4 * 1152 * 256 + 256 * 512 + 512 * 4))
    race(
        contenders,
        [labels_of(test, classes) for test in tests],
        flop_a_sample * training.batch_size * training.steps,
    )


def features(folder):
    design = sim_to_real_design.design(SETTINGS.sim_to_real, RIGS)
    name = design.tasks[0].test
    arguments = (12000, 1797, design.cuts[name].recordings[0].bearing, "envelope")
    pool = read_inputs(cut(design, name, folder))
    loop = min(timed(lambda: [plain.features(window, *arguments) for window in pool]) for _ in range(3))
    loop /= len(pool)
    print(f"scipy loop: {1e6 * loop:.0f} µs a window")
    for windows in (pool[:100], pool, np.tile(pool, (10, 1))):
        each = min(timed(partial(extract, windows, *arguments)) for _ in range(5)) / len(windows)
        print(f"ours, {len(windows)} windows: {1e6 * each:.0f} µs a window, {loop / each:.1f}× faster")


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (adaptation, lenet, features)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", choices=benchmarks)
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    torch.optim.Adam([torch.zeros(1)])  # The first optimiser imports torch's compiler, which is not training.
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks[parser.parse_args().benchmark](Path(scratch))
