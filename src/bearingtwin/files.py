"""Where the product's own files are, and how outputs are written."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bearingtwin.seeding import digest

PACKAGE = Path(__file__).resolve().parent

# Holds Snakefile, rules/, scripts/, modelica/ and config.yaml: inside an installed wheel, or the checkout.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]


def sha256(path: Path) -> str:
    """Return the SHA-256 of a file's content, in hex digits."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def slug(text: str) -> str:
    """Return a safe file name for any text. Different texts get different names."""
    safe = re.sub(r"[^\w.+-]|^[.-]", "_", text, flags=re.ASCII)[:120]
    return safe if safe == text else f"{safe}-{digest(text)[:8]}"
