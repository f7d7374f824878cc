"""The summary of each suite of tasks, and the table of every task."""

from pathlib import Path

import pandas as pd

from bearingtwin.datasets.catalogue import DATA_SETS
from bearingtwin.recordings import HEALTHY
from bearingtwin.reporting.formats import counted, markdown, mean_sd, wide, write_csv, write_text
from bearingtwin.reporting.names import spaced
from bearingtwin.reporting.notes import write_notes
from bearingtwin.reporting.results import read_runs, summarise, test_data
from bearingtwin.tables.results import PREDICTIONS


def twin_tables(folder: Path, tables: Path) -> None:
    runs = read_runs(folder)
    windows = read_windows(folder, runs)
    caveats = caveats_of(windows)
    tasks = summarise(runs, ["task_number", "suite", "task", "method"]).sort_values(
        "task_number", kind="stable"
    )
    keys, healthy = ["suite", "method"], windows[windows["label"] == HEALTHY]
    further = {
        "worst_task": tasks.groupby(keys)["accuracy"].min(),
        "false_alarms": (healthy["predicted"] != HEALTHY).groupby([healthy[key] for key in keys]).mean(),
    }
    summary = summarise(runs.sort_values("task_number", kind="stable"), keys).join(
        pd.DataFrame(further), on=keys
    )
    write_csv(folder / "summary.csv", summary)
    shown = {
        "suite": summary["suite"].map(spaced),
        "method": summary["method"],
        "balanced accuracy": summary["balanced_accuracy"].combine(summary["balanced_accuracy_sd"], mean_sd),
        "worst task": summary["worst_task"].map(mean_sd),
        "false alarms": summary["false_alarms"].map(mean_sd),
        "tested on": summary["test_data"],
    }
    write_text(
        folder / "summary.md",
        f"## Diagnosis from the twin, tested on {test_data(runs)} data",
        f"Per cent, mean ± sd over each suite's tasks × {counted(runs['seed'].nunique(), 'seed')}. "
        "False alarms are healthy windows that were called faulty. Only twin_source uses a task's source, "
        "so for the other methods tasks with one target have one result.",
        markdown(pd.DataFrame(shown)),
        *caveats,
        *write_notes(folder, tables, runs),
    )

    write_csv(tables / "tasks.csv", tasks)
    cells = tasks["accuracy"].combine(tasks["accuracy_sd"], mean_sd)
    table = wide(cells, tasks["task"], tasks["method"]).reset_index()
    title = f"## Accuracy in per cent, mean ± sd over seeds, tested on {test_data(runs)} data"
    write_text(tables / "tasks.md", title, markdown(table), *caveats)


def read_windows(folder: Path, runs: pd.DataFrame) -> pd.DataFrame:
    """The prediction for each test window, with its task's suite."""
    columns = ["task", "method", "recording", "label", "predicted"]
    windows: pd.DataFrame = PREDICTIONS.read(folder / "predictions.parquet", columns).to_pandas()
    return windows.merge(runs[["task", "suite"]].drop_duplicates(), on="task")


def caveats_of(windows: pd.DataFrame) -> list[str]:
    """What must be said of the geometry that the tested rigs' twins were given."""
    rigs = {recording.partition("/")[0] for recording in windows["recording"].unique()}
    return [data.caveat for rig, data in DATA_SETS.items() if rig in rigs and data.caveat]
