"""Hashes of the library code that a job runs. Snakemake itself does not look past a rule's script."""

import ast
from functools import cache

from bearingtwin.files import PACKAGE
from bearingtwin.seeding import digest

# Holds names alone. A line added there for a new method must not make the others' runs stale.
UNHASHED = "bearingtwin.training.registry"


@cache
def code_hash(*modules: str) -> str:
    """Covers `modules` and all of the library that they import, but not comments, docstrings or layout."""
    sources: dict[str, str] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) not in sources and (parsed := _parse(module)):
            sources[module], imports = parsed
            pending += imports
    return digest(sources)


@cache
def _parse(module: str) -> tuple[str, list[str]] | None:
    """A module's hash and what it imports, or None if the library has no such module."""
    path = PACKAGE.parent / f"{module.replace('.', '/')}.py"
    if not module.startswith("bearingtwin.") or module == UNHASHED or not path.is_file():
        return None
    tree = ast.parse(path.read_bytes())
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return digest(ast.unparse(tree)), imports
