"""Build a target of the pipeline. Options that are not listed here go to Snakemake."""

import argparse
import io
import logging
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from threading import Event
from types import FrameType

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
    from snakemake.cli import args_to_api
    from snakemake.exceptions import print_exception
    from snakemake.utils import available_cpu_count

    from bearingtwin.datasets.download import DATA_VARIABLE
    from bearingtwin.files import WORKFLOW
    from bearingtwin.workflow.config import load_config
    from bearingtwin.workflow.runner import INTERRUPTED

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
    argv += ["--rerun-incomplete", "--scheduler=greedy", "--force-use-threads", *arguments.others]
    try:
        parser, options = _parsed(argv)
        _check_targets(options.targets)
        builds = not any(getattr(options, name) for name in _OWN_OUTPUT)
        if options.cores is None and options.jobs is None:
            options.cores = available_cpu_count()
        if builds and not options.logger:
            options.logger = ["bearingtwin"]
        _check_writable(directory)
        with _noting(INTERRUPTED):
            succeeded = args_to_api(options, parser)
    except (BearingtwinError, OSError):
        raise
    except Exception as error:
        print_exception(error)
        return 1
    if INTERRUPTED.is_set():
        print("Interrupted. The same command carries on from here.", file=sys.stderr)
        return 130
    if succeeded and builds:
        print(closing_words(options.targets, directory))
    return 0 if succeeded else 1


def _parsed(argv: list[str]) -> tuple[argparse.ArgumentParser, argparse.Namespace]:
    """Snakemake's options, without its remark on which profiles it uses."""
    from snakemake.cli import parse_args

    try:
        with redirect_stderr(io.StringIO()) as said:
            parser, options = parse_args(argv)
    finally:
        sys.stderr.writelines(
            line for line in said.getvalue().splitlines(True) if not line.startswith("Using ")
        )
    return parser, options


@contextmanager
def _noting(interrupted: Event) -> Iterator[None]:
    """Snakemake catches Ctrl-C itself, and only says that the run has failed."""
    interrupted.clear()

    def note(number: int, frame: FrameType | None) -> None:
        interrupted.set()
        logging.disable()  # all that follows is the jobs' failure, which the user asked for
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _check_writable(directory: Path) -> None:
    """Snakemake keeps notes in the work folder, even on a dry run."""
    try:
        (notes := directory / ".snakemake").mkdir(parents=True, exist_ok=True)
        for folder in (directory, notes):
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BearingtwinError(
            f"cannot write in the work folder {directory}: {error.strerror}. Name another with --directory"
        ) from None


def _check_targets(targets: list[str]) -> None:
    from bearingtwin.schema import unknown

    for target in targets:
        if "/" not in target and target not in NAMED:
            raise BearingtwinError(unknown("target", target, NAMED))
