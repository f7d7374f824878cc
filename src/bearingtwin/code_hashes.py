"""Hashes of the library code that a job runs. Snakemake itself does not look past a rule's own lines."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from bearingtwin.deferred import declared_imports
from bearingtwin.files import PACKAGE
from bearingtwin.seeding import digest

# Holds names alone. A line added there for a new method must not make the others' runs stale.
UNHASHED = "bearingtwin.training.registry"


@cache
def code_hash(*modules: str) -> str:
    """Hash `modules` and all of the library that they import, without comments, docstrings or layout."""
    sources: dict[str, str] = {}
    pending = list(modules)
    while pending:
        if (module := pending.pop()) not in sources and (parsed := _parse(module)):
            sources[module], imports = parsed
            pending += imports
    return digest(sources)


def bare_tree(path: Path) -> ast.Module:
    """Return the syntax tree of a Python file, without its docstrings."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return tree


def imported_modules(tree: ast.Module) -> Iterator[str]:
    """Yield every name that an import in `tree` may take for a module. Relative ones keep their dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (module := "." * node.level + (node.module or ""))
            yield from (f"{module}{'.' * bool(node.module)}{alias.name}" for alias in node.names)


@cache
def _parse(module: str) -> tuple[str, list[str]] | None:
    """A module's hash and what it imports, or None if the library has no such module."""
    package, _, name = module.partition(".")
    if package != PACKAGE.name or module == UNHASHED:
        return None
    if not (path := PACKAGE / f"{name.replace('.', '/')}.py").is_file():
        home = _public_names().get(name)
        return ("", [home]) if home else None
    tree = bare_tree(path)
    return digest(ast.unparse(tree)), list(imported_modules(tree))


@cache
def _public_names() -> dict[str, str]:
    return declared_imports(str(PACKAGE / "__init__.py"))
