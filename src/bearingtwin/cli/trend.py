"""Follow measuring points over time: their state, the fault, its onset and its growth."""

import argparse
import sys
from functools import partial

from bearingtwin.cli.recording_options import add_recording_options, shared_request
from bearingtwin.parallel import in_parallel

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
    parser.add_argument(
        "--fail-on",
        choices=("alarm", "watch"),
        help=f"exit with status {ALARM_STATUS} if any point is in this state, or a worse one",
    )


def execute(arguments: argparse.Namespace) -> int:
    """Measure every file, and judge every point. A bad file or row stops none of the rest."""
    from bearingtwin.monitoring import advice, exports, routes
    from bearingtwin.monitoring.measuring import measure_file
    from bearingtwin.monitoring.states import STATES
    from bearingtwin.monitoring.trends import by_urgency, judge

    options = shared_request(arguments)
    if arguments.sheet:
        listed, bad_rows = routes.files_in_sheet(arguments.sheet, options, arguments.asset)
    else:
        listed, bad_rows = routes.files_in_folders(arguments.files, options, arguments.asset), []
    measure = partial(measure_file, envelopes=False)
    trends = judge(each for found in in_parallel(measure, listed) for each in found)
    problems = [*map(str, bad_rows), *(each.error for trend in trends for each in trend.errors)]
    for problem in dict.fromkeys(problems):
        print(f"error: {problem}", file=sys.stderr)
    if arguments.json:
        exports.write_json(sys.stdout, trends)
    elif arguments.csv:
        exports.write_csv(sys.stdout, trends)
    else:
        for trend in by_urgency(trends):
            state, severity = trend.status.state, trend.status.severity
            grade = "" if severity == "none" else f" ({severity})"
            print(f"{trend.name}: {state}{grade}. {advice.reason(trend)} {advice.advice(trend)}")
    failing = STATES[STATES.index(arguments.fail_on) :] if arguments.fail_on else ()
    return ALARM_STATUS if any(trend.status.state in failing for trend in trends) else int(bool(problems))
