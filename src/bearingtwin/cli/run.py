"""Build a target of the pipeline. Options that are not listed here go to Snakemake."""

import argparse
import os
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow.targets import DEFAULT, OTHER_TARGETS, TARGETS, closing_words

NAMED = [*TARGETS, *OTHER_TARGETS]
# With any of these, Snakemake builds nothing, or its own log is what the user wants to see.
_OWN_OUTPUT = (
    *("dryrun", "verbose", "printshellcmds", "lint", "summary", "detailed_summary", "dag", "rulegraph"),
    *("filegraph", "list_rules", "list_target_rules", "list_changes", "report", "unlock", "touch"),
    *("delete_all_output", "cleanup_metadata", "conda_create_envs_only"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [TARGET] [--directory DIR] [--configfile FILE] [other Snakemake options]"
    parser.epilog = f"TARGET is {', '.join(NAMED)}, or a file under results/. The default is {DEFAULT}."
    parser.add_argument("-d", "--directory", type=Path, default=Path(), metavar="DIR", help="the work folder")
    parser.add_argument(
        "--configfile",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="settings to lay over the defaults and the work folder's config.yaml",
    )
    parser.set_defaults(others=[])


def execute(arguments: argparse.Namespace) -> int:
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    from bearingtwin.datasets.download import DATA_VARIABLE
    from bearingtwin.files import WORKFLOW
    from bearingtwin.workflow.config import load_config

    directory = arguments.directory.resolve()
    # Snakemake reads these files too, but says less about what is wrong with one.
    load_config([*arguments.directory.glob("config.yaml"), *arguments.configfile])
    for path in arguments.configfile:
        if b"\0" in path.read_bytes():  # UTF-16, which YAML allows and Snakemake cannot read
            raise BearingtwinError(f"{path} is not UTF-8 text; save it as UTF-8")
    if folder := os.environ.get(DATA_VARIABLE):
        os.environ[DATA_VARIABLE] = str(Path(folder).expanduser().resolve())

    argv = ["--snakefile", str(WORKFLOW / "Snakefile"), "--directory", str(directory)]
    if arguments.configfile:
        argv += ["--configfiles", *(str(path.resolve()) for path in arguments.configfile)]
    argv += ["--rerun-incomplete", "--scheduler=greedy", *arguments.others]
    try:
        parser, options = parse_args(argv)
        _check_targets(options.targets)
        builds = not any(getattr(options, name) for name in _OWN_OUTPUT)
        if options.cores is None and options.jobs is None:
            options.cores = len(os.sched_getaffinity(0))
        if builds and not options.logger:
            options.logger = ["bearingtwin"]
        succeeded = args_to_api(options, parser)
    except BearingtwinError:
        raise
    except Exception as error:
        print_exception(error)
        return 1
    if succeeded and builds:
        print(closing_words(options.targets, directory))
    return 0 if succeeded else 1


def _check_targets(targets: list[str]) -> None:
    from bearingtwin.schema import unknown

    for target in targets:
        if "/" not in target and target not in NAMED:
            raise BearingtwinError(unknown("target", target, NAMED))
