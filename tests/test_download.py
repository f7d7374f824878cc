"""Downloads, against a server on this machine."""

import hashlib
import random
import threading
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bearingtwin.datasets import download
from bearingtwin.datasets.catalogue import catalogue
from bearingtwin.datasets.download import content_hash, fetch
from bearingtwin.errors import BearingtwinError

CONTENT = random.Random(0).randbytes(25_600)


@dataclass
class Server:
    """How the server behaves, and the first byte that each request asked for."""

    content: bytes = CONTENT
    cuts: list = field(default_factory=list)  # the bytes that each answer in turn gives; None for an error
    ranges: bool = True
    lengths: bool = True
    starts: list = field(default_factory=list)


@pytest.fixture
def served(monkeypatch):
    """CWRU's 105.mat, at the address of a server of ours."""
    state = Server()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.starts.append(int(self.headers.get("Range", "bytes=0-")[6:-1]))
            start, size = state.starts[-1] * state.ranges, len(state.content)
            most = state.cuts.pop(0) if state.cuts else size
            if most is None or start >= size:
                self.send_error(503 if most is None else 416)
                return
            self.send_response(206 if start else 200)
            if start:
                self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
            if state.lengths:
                self.send_header("Content-Length", str(size - start))
            self.end_headers()
            self.wfile.write(state.content[start:][:most])

    monkeypatch.delenv("BEARINGTWIN_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download.time, "sleep", lambda seconds: None)
    public = next(each for each in catalogue("cwru").values() if each.file == "105.mat")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/105.mat"
        yield replace(public, url=url, sha256=hashlib.sha256(CONTENT).hexdigest()), state
        server.shutdown()


def test_a_file_is_downloaded_once_with_progress(served, tmp_path, capsys):
    public, server = served
    assert fetch(public, tmp_path) == fetch(public, tmp_path) == tmp_path / "cwru" / "105.mat"
    assert [path.read_bytes() for path in (tmp_path / "cwru").iterdir()] == [CONTENT]
    assert server.starts == [0]
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("lengths", [True, False])
def test_cut_transfers_resume_for_as_long_as_bytes_arrive(served, tmp_path, lengths):
    public, server = served
    server.cuts, server.lengths = [1000, None, None, None] * 26, lengths
    assert fetch(public, tmp_path).read_bytes() == CONTENT
    assert sorted(set(server.starts)) == list(range(0, len(CONTENT), 1000))
    assert server.starts == sorted(server.starts)


def test_the_next_run_goes_on_where_the_last_one_stopped(served, tmp_path):
    public, server = served
    server.cuts = [9000, *[None] * download.IDLE_TRIES]
    with pytest.raises(BearingtwinError, match="503"):
        fetch(public, tmp_path)
    assert not (tmp_path / "cwru" / "105.mat").exists()
    server.starts.clear()
    assert fetch(public, tmp_path).read_bytes() == CONTENT
    assert server.starts == [9000]


def test_a_server_that_ignores_ranges_gives_the_right_file(served, tmp_path):
    public, server = served
    server.cuts, server.ranges = [9000, 500, 20_000], False
    assert fetch(public, tmp_path).read_bytes() == CONTENT


def test_a_damaged_part_is_fetched_anew(served, tmp_path):
    public, server = served
    server.content, server.cuts = CONTENT[::-1], [9000, *[None] * download.IDLE_TRIES]
    with pytest.raises(BearingtwinError):
        fetch(public, tmp_path)
    server.content = CONTENT
    assert fetch(public, tmp_path).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ({"cuts": [None] * 99}, "503"),
        ({"content": CONTENT[::-1]}, "checksum"),
        ({"content": CONTENT[::-1], "ranges": False}, "checksum"),
        ({"cuts": [9000] * 99, "ranges": False}, "Connection broken"),
    ],
)
def test_a_failure_says_which_file_to_put_where(served, tmp_path, behaviour, cause):
    public, server = served
    vars(server).update(behaviour)
    with pytest.raises(BearingtwinError, match=cause) as caught:
        fetch(public, tmp_path)
    path = tmp_path / "cwru" / "105.mat"
    assert f"save {public.url} as {path}" in str(caught.value)
    assert len(server.starts) <= 1 + download.IDLE_TRIES
    assert not path.exists()
    path.write_bytes(CONTENT)
    assert fetch(public, tmp_path) == path


def test_a_file_of_the_users_is_never_replaced(served, tmp_path):
    public, server = served
    (own := tmp_path / "cwru" / "105.mat").parent.mkdir()
    own.write_bytes(CONTENT[:999])  # even one that looks like a cut download
    beside = fetch(public, tmp_path)
    assert (beside.read_bytes(), fetch(public, tmp_path), server.starts) == (CONTENT, beside, [0])
    beside.write_bytes(b"mine too")
    with pytest.raises(BearingtwinError, match="move it elsewhere"):
        fetch(public, tmp_path)
    assert (own.read_bytes(), beside.read_bytes()) == (CONTENT[:999], b"mine too")


def test_a_local_folder_is_used_as_it_is_and_never_completed(served, tmp_path, monkeypatch):
    public, _ = served
    monkeypatch.setenv("BEARINGTWIN_DATA", str(tmp_path))
    with pytest.raises(BearingtwinError, match=r"105\.mat is missing"):
        fetch(public, tmp_path / "downloads")
    (tmp_path / "cwru").mkdir()
    (tmp_path / "cwru" / "105.mat").write_bytes(b"saved again")
    assert fetch(public, tmp_path / "downloads") == tmp_path / "cwru" / "105.mat"
    assert content_hash(public) == hashlib.sha256(b"saved again").hexdigest()
