"""When a result was made, and with which commit of bearingtwin."""

import json
import subprocess
from datetime import UTC, datetime
from importlib.metadata import Distribution, version
from pathlib import Path
from typing import NotRequired, TypedDict
from urllib.parse import urlsplit

from bearingtwin.files import PACKAGE, WORKFLOW

# What a checkout must not have changed for its commit to describe a run.
_PRODUCT = ("src", "Snakefile", "rules", "scripts", "modelica", "envs", "config.yaml")


class Commit(TypedDict):
    """The state of the code in git."""

    commit: str | None  # None where it is not known, as in a wheel
    uncommitted_changes: NotRequired[bool]  # of a checkout
    repository: NotRequired[str]  # that pip installed from


class Origin(Commit):
    """The commit, with the date and the release."""

    date: str
    release: str


def origin() -> Origin:
    """Return the present time in UTC, and the release and commit of the running code."""
    found = (
        commit_of_checkout(WORKFLOW) if (WORKFLOW / ".git").exists() else commit_of_install(PACKAGE.parent)
    )
    return {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "release": version("bearingtwin"),
        **found,
    }


def commit_of_checkout(root: Path) -> Commit:
    """Ask git. Without git, or without its permission, the commit is not known."""

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(root), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    try:
        changes = git("status", "--porcelain", "--untracked-files=normal", "--", *_PRODUCT)
        return {"commit": git("rev-parse", "HEAD"), "uncommitted_changes": bool(changes)}
    except (OSError, subprocess.CalledProcessError):
        return {"commit": None}


def commit_of_install(site: Path) -> Commit:
    """Read what pip recorded in `site` of an install from a git URL (PEP 610).

    A local URL is left out, and so are a user's name and password in another.
    """
    installed = next(iter(Distribution.discover(name="bearingtwin", path=[str(site)])), None)
    record = json.loads((installed.read_text("direct_url.json") if installed else None) or "{}")
    found: Commit = {"commit": record.get("vcs_info", {}).get("commit_id")}
    if found["commit"] and (url := urlsplit(record["url"])).scheme != "file":
        found["repository"] = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
    return found
