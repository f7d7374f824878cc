"""The time that the 157 features take for a window of CWRU at 0 hp, beside a loop over windows with scipy."""

import tempfile
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
from racing import RIGS, SETTINGS, cut, plain

from bearingtwin.features.extraction import extract
from bearingtwin.studies.sim_to_real.design import design
from bearingtwin.tables.windows import read_windows


def main(folder):
    study = design(SETTINGS.sim_to_real, RIGS)
    name = study.tasks[0].test
    arguments = (12000, 1797, study.cuts[name].recordings[0].bearing, "envelope")
    pool = read_windows(cut(study, name, folder))[:, 0]
    loop = min(repeat(lambda: [plain.features(window, *arguments) for window in pool], number=1)) / len(pool)
    print(f"scipy loop: {1e6 * loop:.0f} µs a window")
    for windows in (pool[:100], pool, np.tile(pool, (10, 1))):
        each = min(repeat(partial(extract, windows, *arguments), number=1)) / len(windows)
        print(f"ours, {len(windows)} windows: {1e6 * each:.0f} µs a window, {loop / each:.1f}× faster")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
