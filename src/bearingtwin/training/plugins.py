"""A user's own network or method, named as `FILE.py:Class` or `package.module:Class`.

Only `load_class` runs the user's code. Checking a name and hashing its source only read it.
"""

import ast
import inspect
import re
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from pydantic import create_model

from bearingtwin.code_hashes import bare_tree, code_hash, imported_modules
from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import Settings, unknown
from bearingtwin.seeding import digest

T = TypeVar("T")
IN_A_FILE = re.compile(r".+\.py:[^\W\d]\w*")
_IN_A_MODULE = re.compile(r"[^\W\d][\w.]*:[^\W\d]\w*")


def is_plugin(name: str) -> bool:
    """Tell whether a name is that of a user's own class, and not of a built-in one."""
    return ":" in name


def short_name(name: str) -> str:
    """Return what tables and file names call a method. A user's own goes by the name of its class."""
    return name.rpartition(":")[2]


def without_folder(name: str) -> str:
    """Return a network's name for a model file, which must not depend on where the work was done."""
    return Path(name).name if IN_A_FILE.fullmatch(name) else name


def checked_plugin(name: str) -> str:
    """Raise ValueError unless `name` leads to a source file that binds its class."""
    tree, wanted = _tree(source_file(name)), short_name(name)
    bound = [each for node in ast.walk(tree) for each in _bound_by(node)]
    if wanted not in bound and "*" not in bound and "__getattr__" not in bound:
        classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef)]
        raise ValueError(f"{name}: {unknown('class', wanted, classes) if classes else 'it defines no class'}")
    return name


def source_hash(name: str) -> str:
    """Hash a class, what it uses of its file, and all that this imports of the user's code and ours.

    So an edit of one class leaves the hash of another in the same file as it was.
    """
    source, module = source_file(name), name.rpartition(":")[0]
    in_file = IN_A_FILE.fullmatch(name)
    tree = _tree(source)
    hashed = {module if not in_file else "": [ast.unparse(node) for node in _used_by(short_name(name), tree)]}
    pending, ours = [("" if in_file else module, source, tree)], set()
    while pending:
        importer, path, tree = pending.pop()
        package = importer if path.name == "__init__.py" else importer.rpartition(".")[0]
        for imported in imported_modules(tree):
            if imported.startswith(".") and not package:
                continue
            each = resolve_name(imported, package)
            if each.partition(".")[0] == "bearingtwin":
                ours.add(each)
                continue
            own = in_file or each.partition(".")[0] == module.partition(".")[0]
            if (
                own
                and each not in hashed
                and (found := _module_file(each, source.parent if in_file else None))
            ):
                pending.append((each, found, other := _tree(found)))
                hashed[each] = [ast.unparse(other)]
    return digest(hashed, code_hash(*sorted(ours)))


def load_class(name: str, base: type[T]) -> type[T]:
    """Import the class that `name` gives, which must derive from `base`."""
    place, _, wanted = name.rpartition(":")
    try:
        source = source_file(checked_plugin(name))
    except ValueError as error:
        raise BearingtwinError(str(error)) from None
    module = (
        _executed(source.resolve(), source.read_bytes())
        if IN_A_FILE.fullmatch(name)
        else import_module(place)
    )
    found = getattr(module, wanted, None)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise BearingtwinError(f"{name} must be a subclass of {base.__name__}")
    return found


def built(kind: type[T], settings: Mapping[str, object], *arguments: object, **offered: object) -> T:
    """Return a `kind` with `settings` as keyword arguments, and those of `offered` that it takes."""
    signature = inspect.signature(kind)
    named = {name: value for name, value in offered.items() if name in signature.parameters}
    keywords = {**named, **settings}
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        takes = ", ".join(list(signature.parameters)[len(arguments) :]) or "none"
        raise BearingtwinError(
            f"the settings of {kind.__name__} do not fit: {error}. It takes: {takes}"
        ) from None
    if kind.__init__.__module__.startswith("bearingtwin."):  # whose annotations state each setting's limits
        types: dict[str, Any] = {name: signature.parameters[name].annotation for name in settings}
        limits = create_model(kind.__name__, __base__=Settings, **types)
        keywords |= dict(limits.checked(dict(settings), f"the settings of {kind.__name__}"))
    return kind(*arguments, **keywords)


@cache
def _executed(path: Path, source: bytes) -> ModuleType:
    """From the source itself: Python's cache of compiled files can miss a quick edit."""
    module = ModuleType(f"{path.stem}_{digest(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))  # for the files beside it, as for a script
    exec(compile(source, path, "exec"), vars(module))
    return module


def source_file(name: str) -> Path:
    place = name.rpartition(":")[0]
    if IN_A_FILE.fullmatch(name):
        if not Path(place).is_file():
            raise ValueError(f"{name}: there is no file {place}")
        return Path(place)
    if not _IN_A_MODULE.fullmatch(name):
        raise ValueError(f"{name!r} is neither FILE.py:Class nor package.module:Class")
    if not (found := _module_file(place, None)):
        raise ValueError(
            f"{name}: no module {place} is installed; a file is named as {place}.py:{short_name(name)}"
        )
    return found


def _module_file(module: str, folder: Path | None) -> Path | None:
    """In `folder`, or else among the installed packages. It imports none of the packages on the way."""
    first, *rest = module.split(".")
    spec = PathFinder.find_spec(first, [str(folder.resolve())]) if folder else find_spec(first)
    for part in rest:
        places = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(places)) if places else None
    return Path(spec.origin) if spec and spec.origin and spec.origin.endswith(".py") else None


def _tree(path: Path) -> ast.Module:
    try:
        return bare_tree(path)
    except SyntaxError as error:
        raise BearingtwinError(f"{path}, line {error.lineno}: {error.msg}") from None


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        yield node.name
    elif isinstance(node, ast.Import | ast.ImportFrom):
        yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.Assign):
        yield from (target.id for target in node.targets if isinstance(target, ast.Name))


def _used_by(name: str, tree: ast.Module) -> list[ast.stmt]:
    """The statements that `name` reaches, with all that may have an effect of their own."""

    def only_binds(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            plain = all(isinstance(target, ast.Name) for target in node.targets)
            return plain and not any(isinstance(each, ast.Call) for each in ast.walk(node))
        names = set(_bound_by(node))
        return bool(names) and "*" not in names and not getattr(node, "decorator_list", None)

    names, kept = {name}, list[ast.stmt]()
    while True:
        reached = [node for node in tree.body if not only_binds(node) or names & set(_bound_by(node))]
        if len(reached) == len(kept):
            return kept
        kept = reached
        names |= {each.id for node in kept for each in ast.walk(node) if isinstance(each, ast.Name)}
