"""DANN, CORAL and DAN beside skada's, with WDCNN on CWRU from 0 to 3 hp: accuracy and CPU time.

pip install skada==0.6.0 skorch
python benchmarks/against_skada.py [--seeds 4]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from skada.deep import DAN, DANN, DeepCoral
from torch import nn

from bearingtwin import Method, load_windows, reverse_gradient
from bearingtwin.training.device import use_device
from bearingtwin.training.engine.loop import Labelled, Run, fit
from bearingtwin.training.methods.adversarial import adversary
from bearingtwin.training.model import new_classifier
from bearingtwin.training.networks.wdcnn import WDCNN
from bearingtwin.training.plugins import load_class
from bearingtwin.training.registry import method_class
from bearingtwin.training.settings import Training
from bearingtwin.workflow.config import load_config

CLASSES = load_config().settings.benchmark.suites["cwru_loads"].classes
PER_CLASS, UNITS, EPOCHS = 320, 100, 3
TRAINING = Training(steps=EPOCHS * PER_CLASS * len(CLASSES) // 32, batch_size=32, learning_rate=0.002)


class Module(nn.Module):
    """Our classifier, with its hidden layer under a name that skada can hook."""

    def __init__(self, model):
        super().__init__()
        self.model, self.hidden = model, nn.Identity()

    def forward(self, inputs, sample_weight=None):
        return self.model.logits(self.hidden(self.model.hidden(self.model.network(inputs)).relu()))


class Discriminator(nn.Module):
    """skada's own ends in a softmax over one unit, which is always 1, and so passes no gradient."""

    def __init__(self):
        super().__init__()
        self.layers = adversary(UNITS)

    def forward(self, features):
        return self.layers(reverse_gradient(features)).sigmoid()[:, 0]


def classifier(source):
    return new_classifier(WDCNN, {}, source.inputs, len(CLASSES), UNITS)


def ours(method, source, target, seeds):
    kind, labelled = load_class(method_class(method), Method), Labelled(source.inputs, source.labels)
    runs = [Run(lambda: kind(classifier(source)), [labelled], target.inputs, seed) for seed in seeds]
    return [each.method.model for each in fit(runs, TRAINING, use_device("cpu"))]


def theirs(method, source, target, seeds):
    inputs = torch.cat([source.inputs, target.inputs]).numpy()
    labels, domains = np.r_[source.labels, [-1] * len(target)], np.r_[[1] * len(source), [-2] * len(target)]
    settings = {
        "optimizer": torch.optim.Adam,
        "lr": TRAINING.learning_rate,
        "batch_size": TRAINING.batch_size,
    }
    settings |= {"max_epochs": EPOCHS, "train_split": None, "verbose": 0}
    models = []
    for seed in seeds:
        torch.manual_seed(seed)
        own = {"domain_classifier": Discriminator()} if method == "dann" else {}
        kind = {"dann": DANN, "coral": DeepCoral, "dan": DAN}[method]
        net = kind(Module(classifier(source)), "hidden", **own, **settings)
        net.fit(inputs, labels, sample_domain=domains)
        assert sum(len(epoch["batches"]) for epoch in net.history) == TRAINING.steps
        models.append(net.module_.base_module_.model)
    return models


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=4)
    seeds = range(parser.parse_args().seeds)
    with tempfile.TemporaryDirectory() as scratch:
        (config := Path(scratch, "config.yaml")).write_text("cross_rig: {windows: {samples: 1024}}")
        source, target, test = (
            load_windows("cwru", role, load=load, classes=CLASSES, per_class=PER_CLASS, config=config)
            for role, load in (("source", 0), ("target", 3), ("test", 3))
        )

    def accuracy(models):
        each = [
            (model.layers(test.inputs).logits.argmax(1) == test.labels).float().mean() for model in models
        ]
        return f"{100 * np.mean(each):.1f} ± {100 * np.std(each, ddof=1):.1f} %"

    torch.optim.Adam(nn.Linear(1, 1).parameters())  # its first use imports much, which is no part of a run
    for method in ("dann", "coral", "dan"):
        for name, train in {"ours": ours, "skada": theirs}.items():
            started = time.process_time()
            models = train(method, source, target, seeds)
            seconds = (time.process_time() - started) / len(seeds)
            line = f"{method}, {name}: {seconds:.1f} s a run, {accuracy(models)}"
            if train is theirs:
                for model in models:
                    model.normalise_for(target.inputs)
                line += f", and with the target's statistics {accuracy(models)}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
