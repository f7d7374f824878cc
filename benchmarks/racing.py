"""Shared by the benchmarks of training: the development data, and a race between ways to train on it."""

import argparse
import multiprocessing
import sys
import time
import warnings
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from bearingtwin.datasets.catalogue import catalogue
from bearingtwin.datasets.ingest import ingest
from bearingtwin.evaluation.intervals import mean_interval
from bearingtwin.files import WORKFLOW
from bearingtwin.segments.cutting import write_segments
from bearingtwin.tables.windows import read_trace
from bearingtwin.training.inputs.computing import read_rows
from bearingtwin.training.model import Model
from bearingtwin.training.records import model_path
from bearingtwin.workflow.config import load_config
from bearingtwin.workflow.rigs import Rigs

# The ordinary versions are in tests/plain.py, where the tests hold them equal to ours.
sys.path.append(str(WORKFLOW / "tests"))
import plain as plain

SETTINGS = load_config([WORKFLOW / "benchmarks" / "development.yaml"]).settings
RIGS = Rigs(SETTINGS.simulated_rigs).recordings


def chosen_device(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    return parser.parse_args().device


def cut(design, name, folder):
    path, chosen = folder / f"{name}.parquet", design.cuts[name]
    signals = [folder / f"{each.rig}_{each.name}.parquet" for each in chosen.recordings]
    for recording, signal in zip(chosen.recordings, signals, strict=True):
        ingest(signal, catalogue(recording.rig)[recording], Path("data"))
    write_segments(path, chosen, signals)
    return path


def labels_of(path, classes):
    return torch.tensor([classes.index(label) for label in read_trace(path)["label"].to_pylist()])


def our_predictions(folder, tasks, tests):
    for task, test in zip(tasks, tests, strict=True):
        yield Model.load(model_path(folder, task)).probabilities(read_rows(test)).argmax(1)


def race(contenders, truths, seeds):
    """A contender trains on every task for a seed, and returns a generator of the predictions.

    Each has a process of its own, so that none gains from how another sets torch up. They take turns, so that
    they meet the same load on the machine. A first, untimed turn pays for imports. Times are those of the
    processor, or of the clock where a GPU takes part.
    """
    seconds, accuracies = defaultdict(float), defaultdict(list)
    with ExitStack() as stack:
        context = multiprocessing.get_context("spawn")
        processes = {name: stack.enter_context(ProcessPoolExecutor(1, context)) for name in contenders}
        for name, contender in contenders.items():
            processes[name].submit(_turn, contender, seeds).result()
        for seed in range(seeds):
            for name, contender in contenders.items():
                taken, predictions = processes[name].submit(_turn, contender, seed).result()
                seconds[name] += taken
                accuracies[name] += [
                    np.mean(p == t.numpy()) for p, t in zip(predictions, truths, strict=True)
                ]
    ours = next(iter(contenders))
    for name in contenders:
        gap = mean_interval(100 * (pd.Series(accuracies[name]) - accuracies[ours]))
        print(
            f"{name:14} {60 * seeds * len(truths) / seconds[name]:6.1f} runs a minute, "
            f"{seconds[name] / seconds[ours]:4.1f}× our time, "
            f"accuracy {100 * np.mean(accuracies[name]):.1f} % (from ours: {gap.low:+.1f} to {gap.high:+.1f})"
        )
    return seeds * len(truths) / seconds[ours]


def _turn(contender, seed):
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    torch.backends.cudnn.allow_tf32 = False
    torch.manual_seed(seed)
    wall, processor = time.perf_counter(), time.process_time()
    predictions = contender(seed)
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    seconds = time.perf_counter() - wall if torch.cuda.is_initialized() else time.process_time() - processor
    with torch.no_grad():
        return seconds, list(predictions)


def print_share_of_peak(flop_a_second):
    torch.set_num_threads(1)
    matrix, times = torch.randn(1024, 1024), []
    for _ in range(10):
        started = time.perf_counter()
        torch.mm(matrix, matrix)
        times.append(time.perf_counter() - started)
    peak = 2 * 1024**3 / min(times)
    print(
        f"{flop_a_second / 1e9:.0f} GFLOP/s of ordinary work: "
        f"{flop_a_second / peak:.0%} of torch.mm's {peak / 1e9:.0f} on one core"
    )
