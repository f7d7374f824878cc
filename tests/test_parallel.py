import os
import signal
import subprocess
import sys

import pytest

from bearingtwin.errors import BearingtwinError
from bearingtwin.parallel import in_parallel


def test_a_killed_worker_gives_a_message(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    with pytest.raises(BearingtwinError, match="memory may have run out"):
        list(in_parallel(os._exit, [1] * 8))


@pytest.mark.parametrize(("kill", "ending"), [(os.kill, signal.SIGKILL), (os.killpg, signal.SIGINT)])
def test_the_workers_end_with_their_parent_and_print_nothing(kill, ending):
    code = """if True:
        import os, signal, time
        from bearingtwin.parallel import in_parallel
        os.sched_getaffinity = lambda _: {0, 1}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            for _ in in_parallel(time.sleep, [0.1] * 4 + [60] * 4):
                print(flush=True)
        except KeyboardInterrupt:
            pass
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as parent:
        for _ in range(4):
            parent.stdout.readline()
        kill(parent.pid, ending)
        # The pipes close only when the last worker has gone.
        assert parent.communicate(timeout=20)[1] == b""
