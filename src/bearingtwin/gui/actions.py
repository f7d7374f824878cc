"""What each button does. The process that jobs are forked from imports this, and so all that they need."""

import traceback
from collections.abc import Callable

from threadpoolctl import threadpool_limits

from bearingtwin.errors import BearingtwinError
from bearingtwin.gui import bench, diagnosis, recordings, sweeps, trend
from bearingtwin.gui.entries import RefusedError
from bearingtwin.gui.task import Messages, Task

ACTIONS: dict[str, Callable[[Task], Messages]] = {
    "channels": recordings.channels,
    "diagnose": diagnosis.diagnose,
    "overlay": bench.overlay,
    "trend": trend.show_trend,
    "report": trend.download_report,
    "simulate": bench.show_simulation,
    "signal": bench.download_signal,
    "sweep": sweeps.download_sweep,
}


def answer(task: Task) -> Messages:
    """Yield a task's messages. If it fails, the last holds `problems`: a text for each field at fault."""
    try:
        # The products here are small, and idle threads of the matrix library would spin between them.
        with threadpool_limits(1, "blas"):
            yield from ACTIONS[task.action](task)
        return
    except RefusedError as refused:
        problems = refused.problems
    except (BearingtwinError, OSError) as error:
        problems = {"": str(error)}
    except Exception:
        traceback.print_exc()
        problems = {"": "This is a fault of bearingtwin. The terminal that runs it shows the details."}
    yield {"problems": {field: task.without_folders(text) for field, text in problems.items()}}
