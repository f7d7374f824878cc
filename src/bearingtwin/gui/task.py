"""What the page asks of the server, and the form of the answer."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# An action yields a `stage` whenever it begins one, and last its result.
Messages = Iterator[dict[str, Any]]


class Task(NamedTuple):
    """One press of a button."""

    action: str
    typed: dict[str, str]  # the text of each field in use, by the field's name
    files: list[Path]  # the uploads, each under its own name in a numbered folder
    scratch: Path  # holds the uploads and all temporary files, and is deleted when the task ends
    omc: str | None

    def without_folders(self, text: str) -> str:
        """Return a message in which each upload has just the name that the user knows it by."""
        return re.sub(rf"{re.escape(str(self.scratch))}/\d+/", "", text)
