"""Keeps this machine's folders out of pages that are sent to others. They often hold a user's name."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import takewhile

_WORD_START = r"""(?<![^\s("'“])"""


def folder_remover(paths: Iterable[str]) -> Callable[[str], str]:
    """Return a function that shortens every absolute path in a text.

    The `paths` lose only the folder that they share, so that they can still be told apart. Any other path
    loses all its folders that exist.
    """
    parents = {path.rpartition("/")[0] or "/" for path in paths if path.startswith("/")}
    shared = os.path.commonpath(parents).rstrip("/") if parents else ""

    def without_folders(text: str) -> str:
        if shared:
            text = re.sub(f"{_WORD_START}{re.escape(shared)}/", "", text)
        start, *rest = re.split(f"{_WORD_START}(?=/[^/ ])", text)
        return start + "".join(map(_without_existing, rest))

    return without_folders


def _without_existing(text: str) -> str:
    """A folder's name may hold spaces, so only the file system can tell where the folders end."""
    ends = (slash.end() for slash in re.finditer("(?<=.)/", text))
    return text[max(takewhile(lambda end: os.path.isdir(text[:end]), ends), default=0) :]  # noqa: PTH112 (Path raises for a long name)
