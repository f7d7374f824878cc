"""Turns settings that are lists, and named variants, into one plain set of settings for each combination."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any, get_args, get_origin

from bearingtwin.overlay import overlay
from bearingtwin.schema import Settings
from bearingtwin.training.registry import METHODS, WINDOW_NETWORKS

MAX_POINTS = 200
NOT_SWEPT = ("seeds", "methods", "tsne_tasks")  # each run has one of these anyway
Raw = Mapping[str, Any]
Place = tuple[str, ...]  # the keys that lead to a setting


def expanded(given: Raw, kind: type[Settings]) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Yield each combination's columns for runs.parquet, and its settings of the class `kind`."""
    shared = {key: value for key, value in given.items() if key != "variants"}
    variants, count = given.get("variants") or {None: {}}, 0
    if not (isinstance(variants, dict) and all(isinstance(each or {}, dict) for each in variants.values())):
        raise ValueError(
            "variants: give each a name and its settings, as in {short: {training: {steps: 50}}}"
        )
    for name, changes in variants.items():
        settings = overlay(shared, changes or {})
        axes = dict(_lists(settings, kind)) | _named(settings.pop("sweep", None) or {})
        for place, values in axes.items():
            if not values or any(values.count(each) > 1 for each in values):
                raise ValueError(f"{'.'.join(place)}: list one value or more, and none twice")
        if (count := count + math.prod(map(len, axes.values()))) > MAX_POINTS:
            raise ValueError(f"the lists and variants make more than the limit of {MAX_POINTS} combinations")
        for chosen in itertools.product(*axes.values()):
            columns: dict[str, Any] = {} if name is None else {"variant": str(name)}
            point = settings
            for place, value in zip(axes, chosen, strict=True):
                columns[column_of(place)] = _cell(value)
                point = _with(point, place, value)
            yield columns, point


def column_of(place: Place) -> str:
    """Such as `learning_rate`, `windows_samples`, `network_filters` or `dann_trade_off`."""
    kept = (key.removesuffix("_settings") for key in place if key not in ("training", "method_settings"))
    return "_".join(kept) or place[0]


def _lists(given: Raw, kind: type[Settings], place: Place = ()) -> Iterator[tuple[Place, list[Any]]]:
    """A list where one value belongs, or a list of lists where a list does."""
    for key, value in given.items():
        if key not in kind.model_fields or key in NOT_SWEPT:
            continue
        holds = kind.model_fields[key].annotation
        if isinstance(value, list):
            takes_list = tuple in map(get_origin, (holds, *get_args(holds)))
            if not takes_list or _is_nested(value):
                yield (*place, key), value
        elif isinstance(value, dict):
            if isinstance(holds, type) and issubclass(holds, Settings):
                yield from _lists(value, holds, (*place, key))
            elif key == "method_settings":
                for method in (each for each in value if each in METHODS):
                    yield from _keyword_lists(value[method], (key, method))
            elif key == "network_settings" and str(given.get("network")) in WINDOW_NETWORKS:
                yield from _keyword_lists(value, (*place, key))


def _keyword_lists(keywords: object, place: Place) -> Iterator[tuple[Place, list[Any]]]:
    """Of a built-in class. The user's own may well take a list, so theirs are swept through `sweep` alone."""
    for key, value in keywords.items() if isinstance(keywords, dict) else ():
        if isinstance(value, list) and (key != "bandwidths" or _is_nested(value)):
            yield (*place, key), value


def _is_nested(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(each, list) for each in values)


def _named(sweep: object) -> dict[Place, list[Any]]:
    if not (isinstance(sweep, dict) and all(isinstance(each, list) for each in sweep.values())):
        raise ValueError("sweep: give each setting a list, as in {method_settings.Mine.depth: [2, 3]}")
    return {tuple(str(name).split(".")): values for name, values in sweep.items()}


def _with(settings: Raw, place: Place, value: object) -> dict[str, Any]:
    key, *rest = place
    inner = settings.get(key)
    return {
        **settings,
        key: _with(inner if isinstance(inner, dict) else {}, (*rest,), value) if rest else value,
    }


def _cell(value: object) -> object:
    if value is None:  # an empty cell says that a setting does not reach a method
        return "none"
    if isinstance(value, dict):
        return ", ".join(f"{key} {_cell(each)}" for key, each in value.items())
    return ", ".join(str(_cell(each)) for each in value) if isinstance(value, list) else value
