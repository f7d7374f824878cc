"""Follow measuring points over time: their state, the fault, its onset and its growth."""

import argparse
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.cli.recording_options import add_recording_options, shared_request
from bearingtwin.parallel import in_parallel

if TYPE_CHECKING:
    from bearingtwin.monitoring.trends import Trend

ALARM_STATUS = 3  # 1 is for errors, and 2 for wrong options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The files of one folder are one measuring point. States: stable, watch, alarm. "
        "The exit status is 1 if any file or row could not be read."
    )
    add_recording_options(parser)
    parser.add_argument("--asset", default="", metavar="NAME", help="the one machine that all points are on")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a list with one object a point")
    form.add_argument("--csv", action="store_true", help="print a table with one row a measurement")
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="write one page on all points")
    parser.add_argument("--force", action="store_true", help="let the report replace a file of your own")
    parser.add_argument(
        "--fail-on",
        choices=("alarm", "watch"),
        help=f"exit with status {ALARM_STATUS} if any point is in this state, or a worse one",
    )


def execute(arguments: argparse.Namespace) -> int:
    """Measure every file, and judge every point. A bad file or row stops none of the rest."""
    from bearingtwin.monitoring import routes
    from bearingtwin.monitoring.measuring import measure_file
    from bearingtwin.monitoring.states import STATES
    from bearingtwin.monitoring.trends import judge
    from bearingtwin.outputs import output_file

    options = shared_request(arguments)
    if arguments.sheet:
        listed, bad_rows = routes.files_in_sheet(arguments.sheet, options, arguments.asset)
    else:
        listed, bad_rows = routes.files_in_folders(arguments.files, options, arguments.asset), []
    # A report that would replace a file of the user's is refused before the long work.
    with output_file(arguments.report, arguments.force) if arguments.report else nullcontext() as page:
        measure = partial(measure_file, envelopes=bool(page))
        trends = judge(each for found in in_parallel(measure, listed) for each in found)
        problems = [*map(str, bad_rows), *(each.error for trend in trends for each in trend.errors)]
        for problem in dict.fromkeys(problems):
            print(f"error: {problem}", file=sys.stderr)
        if page:
            from bearingtwin.monitoring.report import report_page

            page.write_text(report_page(trends, problems, forks=True), "utf-8", "replace")
    _print(trends, arguments)
    failing = STATES[STATES.index(arguments.fail_on) :] if arguments.fail_on else ()
    return ALARM_STATUS if any(trend.status.state in failing for trend in trends) else int(bool(problems))


def _print(trends: list["Trend"], arguments: argparse.Namespace) -> None:
    from bearingtwin.monitoring import advice, exports
    from bearingtwin.monitoring.trends import by_urgency

    if arguments.json:
        exports.write_json(sys.stdout, trends)
    elif arguments.csv:
        exports.write_csv(sys.stdout, trends)
    else:
        for trend in by_urgency(trends):
            state, severity = trend.status.state, trend.status.severity
            grade = "" if severity == "none" else f" ({severity})"
            print(f"{trend.name}: {state}{grade}. {advice.reason(trend)} {advice.advice(trend)}")
