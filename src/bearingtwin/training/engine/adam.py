"""torch's fused Adam, without `torch.optim.Adam`, whose first use imports the compiler and takes seconds."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.optim.adam import adam


class Adam:
    """Adam with torch's default settings, and as much of `torch.optim`'s interface as a method uses."""

    def __init__(self, parameters: Iterable[Tensor], learning_rate: float) -> None:
        self.param_groups: list[dict[str, Any]] = [{"params": list(parameters), "lr": learning_rate}]
        self._states: dict[Tensor, tuple[Tensor, Tensor, Tensor]] = {}

    def zero_grad(self) -> None:
        """Clear every parameter's gradient."""
        for parameter in self.param_groups[0]["params"]:
            parameter.grad = None

    @torch.no_grad()
    def step(self) -> None:
        """Move each parameter that has a gradient by one step."""
        gradients = {each: each.grad for each in self.param_groups[0]["params"] if each.grad is not None}
        if not gradients:
            return
        for each in gradients:
            if each not in self._states:
                self._states[each] = torch.zeros_like(each), torch.zeros_like(each), each.new_zeros(())
        first, second, counts = map(list, zip(*(self._states[each] for each in gradients), strict=True))
        adam(
            list(gradients),
            list(gradients.values()),
            first,
            second,
            [],
            counts,
            fused=True,
            capturable=first[0].is_cuda,
            amsgrad=False,
            maximize=False,
            weight_decay=0,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            lr=self.param_groups[0]["lr"],
        )
