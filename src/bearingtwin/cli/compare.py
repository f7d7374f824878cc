"""Say whether two folders of results agree, and which settings or inputs differ."""

import argparse
from itertools import groupby
from pathlib import Path

SHOWN = 12  # differences of each kind


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The exit status is 0 if every run gave the same predictions in both, and 1 otherwise."
    parser.add_argument(
        "folders", type=Path, nargs=2, metavar="DIR", help="a work folder, or one under results/"
    )


def execute(arguments: argparse.Namespace) -> int:
    from bearingtwin.reporting.comparison import compare

    first, second = arguments.folders
    comparisons = compare(first, second)
    for each in comparisons:
        counts = {
            "with the same predictions": each.same,
            "with other predictions": each.different,
            f"only in {first}": each.only_first,
            f"only in {second}": each.only_second,
        }
        details = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        print(f"{each.name}: {'agree' if each.agrees else 'differ'}. Runs: {details}.")
        for kind, group in groupby(sorted(each.changes), key=lambda key: key.split(".")[0]):
            keys = list(group)
            for key in keys[:SHOWN]:
                print("  {}: {} → {}".format(key, *each.changes[key]))
            if len(keys) > SHOWN:
                print(f"  and {len(keys) - SHOWN} more differences in {kind}")
    return 0 if all(each.agrees for each in comparisons) else 1
