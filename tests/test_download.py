"""Downloads, against a server on this machine."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bearingtwin.datasets.catalogue import PublicFile
from bearingtwin.datasets.download import content_hash, fetch
from bearingtwin.errors import BearingtwinError

CONTENT = bytes(range(256)) * 100


@pytest.fixture
def served(monkeypatch):
    """A public file, and the list of answers that its server will give in turn."""
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answers.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(body)

    monkeypatch.delenv("BEARINGTWIN_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/97.mat"
        yield (
            PublicFile("rig", "97.mat", url, hashlib.sha256(CONTENT).hexdigest(), 12000, None, None),
            answers,
        )
        server.shutdown()


def test_a_file_is_downloaded_once_with_progress(served, tmp_path, capsys):
    public, answers = served
    answers.append((200, CONTENT))
    assert fetch(public, tmp_path) == fetch(public, tmp_path) == tmp_path / "rig" / "97.mat"
    assert (tmp_path / "rig" / "97.mat").read_bytes() == CONTENT
    assert "100%" in capsys.readouterr().err


def test_errors_cut_transfers_and_wrong_content_are_tried_again(served, tmp_path):
    public, answers = served
    answers += [(503, CONTENT), (200, CONTENT[:999]), (200, CONTENT[::-1]), (200, CONTENT)]
    assert fetch(public, tmp_path).read_bytes() == CONTENT
    assert not answers


@pytest.mark.parametrize(("answer", "cause"), [((404, CONTENT), "404"), ((200, CONTENT[::-1]), "checksum")])
def test_a_failure_says_which_file_to_put_where(served, tmp_path, answer, cause):
    public, answers = served
    answers += [answer] * 4
    with pytest.raises(BearingtwinError, match=cause) as caught:
        fetch(public, tmp_path)
    path = tmp_path / "rig" / "97.mat"
    assert f"Save {public.url} as {path}" in str(caught.value)
    assert not list(path.parent.iterdir())
    path.write_bytes(CONTENT)
    assert fetch(public, tmp_path) == path


def test_a_local_folder_is_used_as_it_is_and_never_completed(served, tmp_path, monkeypatch):
    public, _ = served
    monkeypatch.setenv("BEARINGTWIN_DATA", str(tmp_path))
    with pytest.raises(BearingtwinError, match=r"97\.mat is missing"):
        fetch(public, tmp_path / "downloads")
    (tmp_path / "rig").mkdir()
    (tmp_path / "rig" / "97.mat").write_bytes(b"saved again")
    assert fetch(public, tmp_path / "downloads") == tmp_path / "rig" / "97.mat"
    assert content_hash(public) == hashlib.sha256(b"saved again").hexdigest()
