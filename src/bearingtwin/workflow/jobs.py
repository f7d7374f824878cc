"""One job: the library functions that it calls, their arguments, and all else that its result depends on."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, ParamSpec

from bearingtwin.code_hashes import code_hash
from bearingtwin.seeding import digest

P = ParamSpec("P")


class Call(NamedTuple):
    module: str
    function: str
    arguments: tuple[object, ...]
    keywords: Mapping[str, object]

    def run(self) -> None:
        getattr(import_module(self.module), self.function)(*self.arguments, **self.keywords)


def call(function: Callable[P, object], /, *arguments: P.args, **keywords: P.kwargs) -> Call:
    """A call of one of `workflow.library`'s functions, to be made later. mypy checks its arguments."""
    return Call(function.__module__, function.__name__, arguments, keywords)


class Job(NamedTuple):
    """Snakemake runs a job again when an input is newer than its output, or when its `repr` has changed."""

    calls: tuple[Call, ...]
    inputs: tuple[Path, ...]
    modules: tuple[str, ...]  # all of the library that it needs, whether called or imported by name
    versions: tuple[str, ...]  # hashes of what else it reads, such as a raw file or a user's code
    signature: str

    def run(self) -> None:
        for each in self.calls:
            each.run()

    @property
    def code(self) -> str:
        """A hash of all that it runs and reads, apart from its arguments and inputs."""
        return digest(code_hash(*self.modules), self.versions)

    def __repr__(self) -> str:
        return f"{', '.join(each.function for each in self.calls)}: {self.signature}"


def job(
    *calls: Call, inputs: Iterable[Path] = (), modules: Iterable[str] = (), versions: Iterable[str] = ()
) -> Job:
    """`modules` are those that the calls import by name, which a look at their source does not show."""
    needed, hashes = (*(each.module for each in calls), *modules), tuple(versions)
    signature = digest(repr(calls), code_hash(*needed), hashes)
    return Job(calls, tuple(dict.fromkeys(inputs)), needed, hashes, signature)
