"""One job: how it is described, and how it reports a failure."""

import gc
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from bearingtwin.errors import BearingtwinError


class Job(NamedTuple):
    """A job runs again when any of these changes."""

    inputs: Sequence[Path | str]
    arguments: dict[str, Any]  # of the library function that the rule's script calls
    versions: str  # of the code and data that are not among the inputs


@contextmanager
def logged(log: str) -> Iterator[None]:
    """Put the cause of a failure in the job's log: a message for the user's errors, a traceback for ours."""
    Path(log).write_text("")
    # A job is short and makes few cycles. Sweeping torch's objects, at import and exit, only costs time.
    gc.set_threshold(1_000_000)
    try:
        yield
    except (BearingtwinError, OSError) as error:
        Path(log).write_text(f"error: {error}\n")
        sys.exit(1)
    except Exception:
        Path(log).write_text(traceback.format_exc())
        sys.exit(1)
    gc.freeze()
