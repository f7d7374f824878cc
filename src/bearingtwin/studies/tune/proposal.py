"""The steps of the search that train nothing: proposing a generation, and naming the best trial."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from bearingtwin.reporting.formats import markdown, write_csv, write_text
from bearingtwin.reporting.names import spaced
from bearingtwin.studies.tune.settings import Hyperparameters
from bearingtwin.studies.tune.swarm import Ranges, next_positions
from bearingtwin.tables.results import PROPOSALS, TRIALS


def propose(
    path: Path,
    earlier: Sequence[Sequence[Path]],
    start: Hyperparameters,
    ranges: Ranges,
    particles: int,
    seed: int,
) -> None:
    """`earlier` holds the trial of each particle in each earlier generation."""
    scores = [TRIALS.gather(trials)["score"].to_pylist() for trials in earlier]
    positions = next_positions(ranges, start.flat(), particles, seed, scores)
    PROPOSALS.write(path, {"hyperparameters": [start.replaced(each).model_dump_json() for each in positions]})


def write_best(folder: Path, trials: Sequence[Path], start: Hyperparameters) -> None:
    """The first trial is that of the config's own values, and it wins a tie."""
    table = TRIALS.gather(trials).to_pandas()
    write_csv(folder / "trials.csv", table)
    best = table.loc[table["score"].idxmin()]
    tuned = start.replaced({name: float(best[name]) for name in start.flat()})
    write_text(
        folder / "config.yaml",
        f"# The best of {len(table)} trials on validation data. Use it with --configfile.",
        yaml.safe_dump({"version": 1, "sim_to_real": tuned.model_dump()}, sort_keys=False).strip(),
    )
    shown = table.loc[[0, best.name], ["validation_error", *start.flat()]].map("{:.4g}".format)
    write_text(
        folder / "summary.md",
        f"## Hyperparameter search, {len(table)} trials, validated on {table['validation_data'][0]} data",
        "The first trial has the config's own values. The error is a share of the validation windows.",
        markdown(
            shown.rename(columns=spaced)
            .set_axis(["first trial", "best trial"])
            .T.reset_index(names="setting")
        ),
    )
