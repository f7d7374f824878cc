"""The jobs of rules/trend.smk, which follow the measuring points of an archive."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import PACKAGE, sha256
from bearingtwin.monitoring.routes import RouteFile, files_in_folders, files_in_sheet
from bearingtwin.seeding import digest
from bearingtwin.workflow import library
from bearingtwin.workflow.detector import WEIGHTS
from bearingtwin.workflow.jobs import Job, call, job
from bearingtwin.workflow.plan import Plan
from bearingtwin.workflow.studies.base import RESULTS, WORK, named

FILES_A_BATCH = 200  # on average


class _State(NamedTuple):
    """What shows that a file has changed. Hashing a whole archive would take as long as measuring it."""

    modified_ns: int = 0
    changed_ns: int = 0  # of the inode, which no program can set back
    size: int = -1


def measurements(plan: Plan, batch: str) -> Job:
    """Measure the files of one batch."""
    states, files = zip(*named("batch", batch, _listed(plan)[0]), strict=True)
    weights = sha256(PACKAGE / "twin" / "detector" / WEIGHTS)
    return job(call(library.measure_batch, _path(batch), files), versions=[weights, digest(states)])


def trends(plan: Plan) -> Job:
    """Judge all measurements, and write the tables and the report."""
    batches, bad_rows = _listed(plan)
    paths = [*map(_path, batches)]
    return job(
        call(library.write_trends, RESULTS / "trend", RESULTS / "trend.html", paths, bad_rows),
        inputs=paths,
        versions=map(sha256, sorted(PACKAGE.glob("monitoring/templates/*"))),
    )


@cache
def _listed(plan: Plan) -> tuple[dict[str, list[tuple[_State, RouteFile]]], list[str]]:
    """The batches by their names, and the sheet's bad rows.

    Files are taken in the order of their arrival, and whether one starts a batch depends on its name alone.
    So new files, of whichever points, join the last batch, and a deleted one shifts no later batch.
    """
    archive = plan.settings.trend
    try:
        options, asset = archive.options(), str(archive.asset)
    except BearingtwinError as error:
        raise BearingtwinError(f"config: trend: {error}") from None
    if archive.sheet:
        files, bad_rows = files_in_sheet(archive.sheet, options, asset)
    else:
        for folder in (each for each in archive.folders if not each.exists()):
            raise BearingtwinError(f"config: trend: there is no folder {folder}")
        files, bad_rows = files_in_folders([*map(str, archive.folders)], options, asset), []
    batches: dict[str, list[tuple[_State, RouteFile]]] = {}
    batch: list[tuple[_State, RouteFile]] = []
    for state, file in sorted(((_state(each), each) for each in files), key=lambda pair: pair[0].modified_ns):
        name = digest(file.visit.asset, file.visit.point, file.visit.file, file.request.channel)
        if not batch or int(name, 16) % FILES_A_BATCH == 0:
            batch = batches.setdefault(name, [])
        batch.append((state, file))
    return batches, [*map(str, bad_rows)]


def _state(file: RouteFile) -> _State:
    try:
        status = file.request.path.stat()
    except OSError:  # measuring it will say why
        return _State()
    return _State(status.st_mtime_ns, status.st_ctime_ns, status.st_size)


def _path(batch: str) -> Path:
    return WORK / "trend" / f"{batch}.parquet"
