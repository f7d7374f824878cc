"""The accuracy of each training set, and what the simulated samples in it gain."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bearingtwin.evaluation.intervals import mean_interval
from bearingtwin.reporting.formats import (
    interval,
    markdown,
    markdown_text,
    mean_sd,
    p_value,
    percent,
    wide,
    write_csv,
    write_text,
)
from bearingtwin.reporting.names import condition_title, mix_title
from bearingtwin.reporting.notes import write_notes
from bearingtwin.reporting.results import read_runs, summarise, test_data
from bearingtwin.studies.sim_to_real.accuracies import Accuracies
from bearingtwin.studies.sim_to_real.design import COUNTS
from bearingtwin.studies.sim_to_real.settings import Case, CaseName

MIX = ["data_set", "other_data_set", *COUNTS, "mixing"]
CALIBRATED = (
    " Those that join samples of the rig are first calibrated to their levels, unless the row says not."
)


def sim_to_real_tables(
    folder: Path, tables: Path, cases: Mapping[CaseName, Case], folds: Sequence[str] = ()
) -> None:
    """Write the study's tables. `folds` names the data sets that each test on other bearings of one rig."""
    runs = read_runs(folder)
    _summary(folder, tables, runs)
    _gains(tables, runs.dropna(subset="accuracy"), Accuracies(folder), folds)
    summary = summarise(runs, ["task", *MIX])
    for name, case in cases.items():
        write_csv(tables / f"case_{name}.csv", in_case(summary, case))


def in_case(table: pd.DataFrame, case: Case) -> pd.DataFrame:
    """The rows whose training set belongs to `case`. Beside calibrated mixes, direct ones are controls."""
    if (table["mixing"] == "calibrated").any():
        table = table[table["mixing"] != "direct"]
    return table[table[list(COUNTS)].isin({f"{role}_samples": counts for role, counts in case}).all(axis=1)]


def _summary(folder: Path, tables: Path, runs: pd.DataFrame) -> None:
    summary = summarise(runs, ["task", *MIX])
    write_csv(folder / "summary.csv", summary)
    summary = summary.assign(added=summary["simulated_samples"] + summary["noise_samples"])
    summary = summary.assign(row=summary.apply(_row_name, axis=1), of_noise=summary["noise_samples"] > 0)
    summary = summary.sort_values(["other_samples", "real_samples", "of_noise", "mixing"])
    seeds = runs["seed"].nunique()
    spread = "with one seed" if seeds == 1 else f"mean ± standard deviation over {seeds} seeds"
    paragraphs = [
        f"## Simulation to rig, tested on {test_data(runs)} data",
        f"Accuracy in per cent, {spread}. "
        "A sample is one window. Each column adds that many samples to the row's training set. They come "
        "from the simulated twin, unless the row says noise."
        + CALIBRATED
        * ("calibrated" in {*runs["mixing"]}),
    ]
    for name, own in summary.groupby("data_set"):
        title = markdown_text(condition_title(str(name)))
        if own["accuracy"].isna().all():
            paragraphs.append(f"{title} has no labels.")
            continue
        cells = own["accuracy"].combine(own["accuracy_sd"], mean_sd)
        table = wide(cells, own["row"].rename("trained on"), own["added"]).sort_index(axis=1)
        majority = mean_sd(own["majority_accuracy"].mean())
        paragraphs += [
            f"Tested on {title}, where always naming the commonest class scores {majority}:",
            markdown(table.rename(columns="+ {}".format).reset_index()),
        ]
    write_text(folder / "summary.md", *paragraphs, *write_notes(folder, tables, runs))


def _row_name(row: "pd.Series[Any]") -> str:
    names = {"real": "of the rig", "other": f"of {condition_title(row['other_data_set'])}"}
    parts = [f"{row[f'{role}_samples']} {name}" for role, name in names.items() if row[f"{role}_samples"]]
    remarks = {"adding noise": row["noise_samples"], "not calibrated": row["mixing"] == "direct"}
    return ", ".join(
        [*(parts or ["none of the rig"]), *(remark for remark, holds in remarks.items() if holds)]
    )


def _gains(folder: Path, runs: pd.DataFrame, accuracies: Accuracies, folds: Sequence[str]) -> None:
    tasks: dict[Any, str] = runs.groupby(MIX)["task"].first().to_dict()
    errors, by_fold = 1 - runs.groupby("task")["accuracy"].mean(), defaultdict(list)
    rows: list[tuple[object, ...]] = []
    for mix, task in tasks.items():
        for other in _baselines(dict(zip(MIX, mix, strict=True))):
            if base := tasks.get(tuple(other.values())):
                rows.append((task, base, errors[base], errors[task], *accuracies.gain(task, base)))
                if mix[0] in folds:
                    names = (f"all_folds{name.removeprefix(mix[0])}" for name in (task, base))
                    by_fold[tuple(names)].append((errors[base], errors[task]))
    for pair, values in by_fold.items():
        if len(values) == len(folds) > 1:
            before, after = (pd.Series(each) for each in zip(*values, strict=True))
            rows.append((*pair, before.mean(), after.mean(), *mean_interval(before - after)))
    gains = pd.DataFrame(
        rows, columns=["task", "against", "error_before", "error", "gain", "low", "high", "p"]
    )
    write_csv(folder / "gains.csv", gains.assign(test_data=test_data(runs)))
    if gains.empty:
        return
    facts = {task: dict(zip(MIX, mix, strict=True)) for mix, task in tasks.items()}
    facts |= {
        f"all_folds{task.removeprefix(mix['data_set'])}": mix | {"data_set": "all folds"}
        for task, mix in facts.items()
        if mix["data_set"] in folds
    }
    shown = {
        "tested on": gains["task"].map(lambda task: condition_title(facts[task]["data_set"])),
        "training set": gains["task"].map(lambda task: mix_title(facts[task])),
        "compared with": gains["against"].map(lambda task: mix_title(facts[task])),
        "error before": gains["error_before"].map(percent),
        "error after": gains["error"].map(percent),
        "gain": gains["gain"].map(percent),
        "95 % interval": gains["low"].combine(gains["high"], interval),
        "p-value": gains["p"].map(p_value),
    }
    write_text(
        folder / "gains.md",
        f"## What added samples gain, tested on {test_data(runs)} data",
        "Per cent. The gain in accuracy is paired by seed and by test window. Its interval and p-value need "
        "two seeds. They cover the training samples, the initial weights and the test windows, which count "
        "in blocks because they overlap. They do not cover the choice of bearings"
        + (", except in the rows of all folds, where each fold counts once." if len(folds) > 1 else "."),
        markdown(pd.DataFrame(shown)),
    )


def _baselines(mix: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The same without the samples that were added to it, and with noise in place of simulated ones."""
    if mix["simulated_samples"] or mix["noise_samples"]:
        yield mix | {"simulated_samples": 0, "noise_samples": 0, "mixing": ""}
    if mix["simulated_samples"]:
        yield mix | {"simulated_samples": 0, "noise_samples": mix["simulated_samples"]}
