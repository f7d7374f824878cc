"""What the field's usual shortcuts add to the accuracy on `cwru_loads`. The pipeline can take none of them.

python benchmarks/shortcuts.py [--tasks 03 30 12] [--seeds 1]
"""

import argparse
import copy
import itertools
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from bearingtwin.datasets.catalogue import catalogue
from bearingtwin.datasets.ingest import ingest
from bearingtwin.recordings import Selection
from bearingtwin.signals.resampling import resample
from bearingtwin.tables.signals import read_samples
from bearingtwin.training.device import use_device
from bearingtwin.training.engine.loop import Labelled, Run, fit
from bearingtwin.training.inputs.time import standardised
from bearingtwin.training.methods.dann import DANN
from bearingtwin.training.methods.source_only import SourceOnly
from bearingtwin.training.model import new_classifier
from bearingtwin.training.networks.wdcnn import WDCNN
from bearingtwin.workflow.config import load_config

SUITE = load_config().settings.benchmark.suites["cwru_loads"]
STEPS_AN_EPOCH = 20
# Whether windows are split at random, and whether the healthy files stay at 48 kHz.
PROTOCOLS = {"ours": (False, False), "random split": (True, False), "healthy at 48 kHz": (False, True)}


@cache
def signals(load, keeps_rate):
    """One a class, in their order."""
    files, found = {each.name: public for each, public in catalogue("cwru").items()}, {}
    for recording in Selection(rig="cwru", load=load).pick(catalogue("cwru"), SUITE.classes):
        public = files[recording.name]
        with tempfile.TemporaryDirectory() as scratch:
            ingest(Path(scratch, "signal"), public, Path("data"))
            samples = read_samples(Path(scratch, "signal"))
        found[recording.label] = samples if keeps_rate else resample(samples, public.sample_rate_hz, 12_000)
    return [found[label] for label in SUITE.classes]


def sides(load, count, at_random, keeps_rate, random):
    """`count` windows of each class to train on, and as many to test on."""

    def cut(signal, number):
        windows = np.lib.stride_tricks.sliding_window_view(signal, SUITE.windows.samples)
        return windows[np.linspace(0, len(windows) - 1, number).astype(int)]

    halves = [
        np.split(random.permutation(cut(signal, 2 * count)), 2)
        if at_random
        else [cut(half, count) for half in np.array_split(signal, 2)]
        for signal in signals(load, keeps_rate)
    ]
    labels = torch.arange(len(halves)).repeat_interleave(count)
    return [
        Labelled(torch.from_numpy(standardised(np.concatenate(side)))[:, None], labels)
        for side in zip(*halves, strict=True)
    ]


def accuracies(kind, source, target, test, seed):
    """On the test windows after each epoch, which is what picking the best epoch needs."""
    found = []

    class Peeking(kind):
        def update(self, batch, optimisers):
            losses = super().update(batch, optimisers)
            if (batch.step + 1) % STEPS_AN_EPOCH == 0:
                model = copy.deepcopy(self.model)
                model.normalise_for(target.inputs if kind.uses_target else source.inputs)
                found.append(
                    (model.layers(test.inputs).logits.argmax(1) == test.labels).float().mean().item()
                )
            return losses

    def build():
        return Peeking(
            new_classifier(WDCNN, {}, source.inputs, len(SUITE.classes), SUITE.training.hidden_units)
        )

    run = Run(build, [source], target.inputs if kind.uses_target else None, seed)
    list(fit([run], SUITE.training, use_device("cpu")))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    every_task = ["".join(pair) for pair in itertools.permutations("0123", 2)]
    parser.add_argument("--tasks", nargs="+", default=every_task, help="the source's load, then the target's")
    parser.add_argument("--seeds", type=int, default=1)
    arguments, results = parser.parse_args(), defaultdict(lambda: defaultdict(list))
    for task, seed in itertools.product(arguments.tasks, range(arguments.seeds)):
        for protocol, shortcuts in PROTOCOLS.items():
            random = np.random.default_rng(seed)
            source, _ = sides(int(task[0]), SUITE.source_windows_per_class, *shortcuts, random)
            target, test = sides(int(task[1]), SUITE.target_windows_per_class, *shortcuts, random)
            for kind in (SourceOnly, DANN):
                epochs = accuracies(kind, source, target, test, seed)
                results[kind.__name__][protocol].append(epochs[-1])
                results[kind.__name__][f"{protocol}, best epoch"].append(max(epochs))
                print(
                    f"{task}, {protocol}, {kind.__name__}: {epochs[-1]:.2%}, at best {max(epochs):.2%}",
                    flush=True,
                )
    print((100 * pd.DataFrame(results).map(np.mean)).to_markdown(floatfmt=".1f"))


if __name__ == "__main__":
    main()
