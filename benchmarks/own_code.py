"""Runs a minute of the manual's DANN in bearingtwin's loop, beside the same classes in an ordinary one.

It trains tasks from CWRU at 0 hp to HIT, with the manual's CNN and with the built-in `cnn`.
"""

import tempfile
from functools import partial
from pathlib import Path

import torch
from racing import RIGS, SETTINGS, WORKFLOW, chosen_device, cut, labels_of, race
from torch import nn

from bearingtwin import Batch, Method, Model
from bearingtwin.studies.cross_rig.design import design
from bearingtwin.studies.cross_rig.settings import TaskTables
from bearingtwin.studies.cross_rig.training import train_cross_rig
from bearingtwin.training.domains import Domain
from bearingtwin.training.inputs.computing import read_rows
from bearingtwin.training.model import new_classifier
from bearingtwin.training.plugins import is_plugin, load_class
from bearingtwin.training.records import model_path
from bearingtwin.training.registry import network_class

CLASSES, TRAINING = SETTINGS.cross_rig.classes, SETTINGS.cross_rig.training
MINE = WORKFLOW / "docs" / "examples" / "mine.py"


def ours(folder, network, tasks, tests, device, seed):
    training = TRAINING.model_copy(update={"network": network})
    train_cross_rig(folder, tasks, f"{MINE}:DANN", {}, seed, CLASSES, training, device)
    models = (Model.load(model_path(folder, task), network if is_plugin(network) else None) for task in tasks)
    return (model.probabilities(read_rows(test)).argmax(1) for model, test in zip(models, tests, strict=True))


def ordinary(network, tasks, tests, device, seed):
    models = []
    for tables in tasks.values():
        source, target = (Domain(path, "time", CLASSES).inputs for path in tables[:2])
        model = new_classifier(load_class(network_class(network), nn.Module), {}, source, len(CLASSES), 64)
        method = load_class(f"{MINE}:DANN", Method)(model).to(device).train()
        source, target, labels = (
            each.to(device) for each in (source, target, labels_of(tables.source, CLASSES))
        )
        optimiser = torch.optim.Adam(method.parameters(), TRAINING.learning_rate)
        for step in torch.arange(TRAINING.steps):
            rows, others = (torch.randperm(len(each))[: TRAINING.batch_size] for each in (source, target))
            losses = method.losses(
                Batch(source[rows], labels[rows], target[others], others, step, step / TRAINING.steps)
            )
            optimiser.zero_grad()
            sum(losses.values()).backward()
            optimiser.step()
        models.append(model.cpu())
    unseen = (Domain(test, "time", CLASSES).inputs for test in tests)
    return (model.layers(each).logits.argmax(1).numpy() for model, each in zip(models, unseen, strict=True))


def main(folder, device):
    study = design(SETTINGS.cross_rig, RIGS)
    task = study.tasks[2]
    tasks = {task.name: TaskTables(**{role: cut(study, name, folder) for role, name in task.train.items()})}
    tests = [cut(study, task.test, folder)]
    for network in (f"{MINE}:CNN", "cnn"):
        print(Path(network).name)
        contenders = {
            "bearingtwin": partial(ours, folder, network, tasks, tests, device),
            "plain PyTorch": partial(ordinary, network, tasks, tests, device),
        }
        race(contenders, [labels_of(test, CLASSES) for test in tests], seeds=3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), chosen_device(__doc__))
