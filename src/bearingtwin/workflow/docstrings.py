"""What the code of a method, network or input says of itself. It is read, and not run."""

import ast
from collections.abc import Iterable
from pathlib import Path

from bearingtwin.files import PACKAGE
from bearingtwin.reporting.names import spaced
from bearingtwin.training.plugins import is_plugin, short_name, source_file
from bearingtwin.training.registry import input_module, method_class, network_class

NO_DOCSTRING = "Its class has no docstring."


def explained(
    methods: Iterable[str], networks: Iterable[str], inputs: Iterable[str]
) -> dict[str, dict[str, str]]:
    """Return the docstring of each by its kind and its name in tables."""
    return {
        "method": {short_name(name): _of(name, method_class(name)) for name in methods},
        "network": {short_name(name): _of(name, network_class(name)) for name in networks},
        "input": {spaced(name): _of(name, input_module(name)) for name in inputs},
    }


def _of(name: str, place: str) -> str:
    """A built-in one has a module to itself. A user's class may share its file with others."""
    if not is_plugin(name):
        module = Path(*place.partition(":")[0].split(".")).with_suffix(".py")
        return _prose(ast.get_docstring(ast.parse((PACKAGE.parent / module).read_bytes())) or "")
    nodes = ast.walk(ast.parse(source_file(name).read_bytes()))
    own = (node for node in nodes if isinstance(node, ast.ClassDef) and node.name == short_name(name))
    return _prose(next(map(ast.get_docstring, own), None) or "") or NO_DOCSTRING


def _prose(docstring: str) -> str:
    """The paragraphs before any that is a diagram or a list of arguments."""
    kept = []
    for paragraph in docstring.split("\n\n"):
        if paragraph.startswith(" ") or paragraph.partition("\n")[0].endswith(":"):
            break
        kept += paragraph.replace("`", "").split()
    return " ".join(kept)
