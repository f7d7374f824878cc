"""Imports that type checkers and editors see, but that Python makes only when a name is used."""

import ast
from pathlib import Path


def declared_imports(file: str) -> dict[str, str]:
    """Return the module of each name that `file` imports under a top-level `if TYPE_CHECKING:`."""
    blocks = (node for node in ast.parse(Path(file).read_bytes()).body if isinstance(node, ast.If))
    return {
        alias.name: node.module
        for block in blocks
        for node in block.body
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }
