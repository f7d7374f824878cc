"""Follows a tutorial as its reader would, taking every file and command from the page itself.

| A fenced block | Is |
|---|---|
| after a paragraph that ends in ``as `NAME`:`` | saved under that name |
| of the language `sh` | run, and must succeed |
| of the language `text` | what the last `sh` block printed, in this order. `…` stands for any text |

Output is compared without its spacing. Measured values (decimal numbers, per cent and r/min) depend on the
processor, so only their places are checked. Words and counts must be the same. Any other block is an error,
so that none goes untested.
"""

import re
import subprocess
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt


@dataclass
class Block:
    language: str
    text: str
    file: str | None
    line: int


def blocks_of(page):
    tokens = [each for each in MarkdownIt().parse(page.read_text()) if each.type in ("inline", "fence")]
    for before, token in pairwise(tokens):
        if token.type == "fence":
            named = re.search(r"as\s`([\w.]+)`:$", before.content) if before.type == "inline" else None
            yield Block(token.info, token.content, named and named[1], token.map[0] + 1)


def _plain(text):
    """Without spacing, rules, the bold of a best number, and the digits of measured values."""
    return re.sub(r"\*\*|:?-{3,}|\s", "", re.sub(r"-?\d+\.\d+|\d+(?= ?%| r/min)", "#", text))


def shows(shown, printed):
    """Whether `printed` holds each line of `shown`, and each piece between two `…`, in order."""
    rest = _plain(printed)
    for piece in filter(None, map(_plain, re.split(r"[…\n]", shown))):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True


def follow(page, folder, environment):
    """Carry out the page in `folder`. Return all that its commands printed."""
    printed = []
    for block in blocks_of(page):
        where = f"{page.name}, line {block.line}"
        if block.file:
            (folder / block.file).write_text(block.text)
        elif block.language == "sh":
            command = ["bash", "-e", "-o", "pipefail", "-c", block.text]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, f"{where} failed:\n{done.stdout}{done.stderr}"
            printed.append(done.stdout)
        else:
            assert block.language == "text", f"{where} is no file, command or output"
            assert shows(block.text, printed[-1]), (
                f"{where} shows\n{block.text}\nbut it printed\n{printed[-1]}"
            )
    return "".join(printed)
