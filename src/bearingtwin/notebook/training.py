"""Trains one run, exactly as the `cross_rig` study would."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import nn

from bearingtwin.errors import BearingtwinError
from bearingtwin.notebook.windows import Windows
from bearingtwin.segments.leaks import refuse_leaks
from bearingtwin.studies.cross_rig.training import Recipe, TaskData
from bearingtwin.training.device import restored_settings, use_device
from bearingtwin.training.domains import kind_of, lowest_of
from bearingtwin.training.engine.loop import Labelled
from bearingtwin.training.method import Method
from bearingtwin.training.model import Model
from bearingtwin.training.plugins import load_class
from bearingtwin.training.registry import method_class, network_class
from bearingtwin.workflow.config import load_config


def train(
    source: Windows,
    target: Windows | None = None,
    *,
    method: str | type[Method] = "source_only",
    network: str | type[nn.Module] | None = None,
    seed: int = 0,
    method_settings: Mapping[str, Any] | None = None,
    target_has_every_class: bool | None = None,
    config: str | Path | None = None,
    **training: Any,
) -> Model:
    """Train one run, and return its last model. With equal settings it is the pipeline's, bit for bit.

    Args:
        source: labelled windows.
        target: windows to adapt to. Their labels, if they have any, are not used.
        method: a built-in method's name, a subclass of `Method`, or `FILE.py:Class`.
        network: a built-in network's name, a subclass of `nn.Module`, or `FILE.py:Class`.
        seed: of the weights, the batches and any dropout.
        method_settings: the method's keyword arguments.
        target_has_every_class: says so of a target with unlabelled recordings. Otherwise a model that adapts
            to it names no class for such recordings, since it would find faults in a sound machine.
        config: a config file. Its section `cross_rig` gives the default of every setting.
        training: `steps`, `batch_size`, `learning_rate`, `hidden_units`, or `network_settings` with the
            network's keyword arguments.

    Raises:
        BearingtwinError: if the source and the target share a stretch of a recording, among other causes.
    """
    training |= {"input": source.input} | ({"network": network} if isinstance(network, str) else {})
    settings = load_config([Path(config)] if config else [], {"cross_rig": {"training": training}}).settings
    section = settings.cross_rig
    try:
        kind = load_class(method_class(method), Method) if isinstance(method, str) else method
    except ValueError as error:
        raise BearingtwinError(str(error)) from None
    if not (isinstance(kind, type) and issubclass(kind, Method)):
        raise BearingtwinError(f"method must be a name or a subclass of Method, not {method!r:.80}")
    if isinstance(network, type):
        named_network = f"{network.__module__}:{network.__name__}"
    else:
        network = load_class(network_class(named_network := section.training.network), nn.Module)
    method_name = method if isinstance(method, str) else f"{kind.__module__}:{kind.__name__}"
    recipe = Recipe(
        method_name,
        kind,
        section.settings_of(method_name) | dict(method_settings or {}),
        network,
        section.training.model_copy(update={"network": named_network}),
        source.classes,
        seed,
    )
    if (source.labels < 0).any():
        raise BearingtwinError("the source must have a label for each window; load it with the role source")
    if kind.uses_target and target is None:
        raise BearingtwinError(f"{kind.__name__} adapts to a target, so give one")
    if target is not None:
        refuse_mismatch(source, target)

    used = [source, *([target] if target is not None and kind.uses_target else [])]
    declared = section.target_has_every_class if target_has_every_class is None else target_has_every_class
    task = TaskData(
        task_name(source, target),
        Labelled(source.inputs, source.labels),
        used[1].inputs if len(used) > 1 else None,
        source.cut.windowing,
        kind_of(each.trace for each in used),
        has_every_class=declared or all(each.label for each in used[-1].cut.recordings),
        lowest_rate_hz=lowest_of(each.lowest_rate_hz for each in used),
    )
    with restored_settings(), torch.enable_grad():
        return next(recipe.train([task], use_device(settings.device)))[0]


def task_name(source: Windows, target: Windows | None) -> str:
    return source.selection.name + (f"_to_{target.selection.name}" if target is not None else "")


def refuse_mismatch(first: Windows, second: Windows) -> None:
    """Raise unless the two hold the same kind of input, and share no instant."""
    kinds = [
        f"{each.input} of shape {tuple(each.inputs.shape[1:])} for {', '.join(each.classes)}"
        for each in (first, second)
    ]
    if kinds[0] != kinds[1]:
        raise BearingtwinError(f"{first!r} holds {kinds[0]}, but {second!r} holds {kinds[1]}")
    names = f"the windows of {first.selection.name}", f"those of {second.selection.name}"
    refuse_leaks(dict(zip(names, (first.cut, second.cut), strict=True)), [names])
