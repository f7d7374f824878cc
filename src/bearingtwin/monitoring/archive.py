"""The work of the pipeline's target `trend`: measuring a batch of files, and judging all batches."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bearingtwin.monitoring.exports import write_csv, write_json
from bearingtwin.monitoring.measuring import measure_file
from bearingtwin.monitoring.records import read_measurements, write_measurements
from bearingtwin.monitoring.report import report_page
from bearingtwin.monitoring.routes import RouteFile
from bearingtwin.monitoring.states import STATES
from bearingtwin.monitoring.trends import judge


def measure_batch(path: Path, files: Sequence[RouteFile]) -> None:
    """Write the measurements of `files`. One that cannot be read is stored with its error."""
    write_measurements(path, [each for file in files for each in measure_file(file)])


def write_trends(folder: Path, page: Path, batches: Sequence[Path], bad_rows: Sequence[str]) -> None:
    """Judge every point. Write the report, and `trend.json`, `measurements.csv` and `summary.md`."""
    trends = judge(each for batch in batches for each in read_measurements(batch))
    problems = [*bad_rows, *(each.error for trend in trends for each in trend.errors)]
    for name, write in (("trend.json", write_json), ("measurements.csv", write_csv)):
        with (folder / name).open("w", encoding="utf-8", errors="replace", newline="") as file:
            write(file, trends)
    page.write_text(report_page(trends, problems), "utf-8", "replace")
    counts = Counter(trend.status.state for trend in trends)
    states = ", ".join(f"{state} {counts[state]:,}" for state in reversed(STATES))
    unread = f"\nFiles or rows that could not be read: {len(problems):,}. The report lists them.\n"
    (folder / "summary.md").write_text(
        f"## Trends\n\nMeasuring points in each state: {states}.\n{unread if problems else ''}", "utf-8"
    )
